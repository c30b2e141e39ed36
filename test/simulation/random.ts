import { createCipheriv, hash } from "node:crypto";

/** A stream of chance that its seed fixes. */
export class Random {
  readonly #stream;

  constructor(seed: string) {
    this.#stream = createCipheriv("aes-256-ctr", hash("sha256", seed, "buffer"), new Uint8Array(16));
  }

  bytes(count: number): Buffer {
    return this.#stream.update(new Uint8Array(count));
  }

  /** From 0 to `limit` - 1. */
  below(limit: number): number {
    return this.bytes(6).readUIntBE(0, 6) % limit;
  }

  chance(probability: number): boolean {
    return this.below(1e6) < probability * 1e6;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }
}
