import { verifyCheckpoint } from "./checkpoint.ts";
import { FIRST_PREV, type Manifest, readLink } from "./evidence.ts";
import type { KeyHistory } from "./key-history.ts";
import { Frontier, leafHash, type TreeHead } from "./merkle.ts";
import { notVerified } from "./refusal.ts";

export interface VerifiedChain extends TreeHead {
  aid: string;
  head_id: string;
  /** Where the head that the verifier asked for stands; later records may follow it. */
  expected_head_seq?: number;
}

function damageTo(line: string): string | undefined {
  if (line.endsWith("\r")) return "has CRLF line endings";
  if (line.startsWith("\uFEFF")) return "has a byte-order mark";
  return line === "" ? "has an empty line" : undefined;
}

/** Names what an editor or a transfer did to a file's line, which would otherwise look like tampering. */
export function checkUndamaged(line: string): void {
  const damage = damageTo(line);
  if (damage)
    throw notVerified(`${damage}, so it is not the file that was exported. Copy it again, unchanged.`);
}

/** Checks an export a line at a time, in flat memory. Each method throws at the first fault. */
export class ChainVerifier {
  readonly #manifest: Manifest;
  readonly #signed: TreeHead;
  readonly #expectedHead: string | undefined;
  readonly #rootsAtRotation: Map<number, string>;
  readonly #tree = new Frontier();
  #lastId = FIRST_PREV;
  #expectedHeadSeq: number | undefined;

  constructor(manifest: Manifest, history: KeyHistory, expectedHead?: string) {
    if (manifest.aid !== history.aid) {
      throw notVerified(`The manifest names ${manifest.aid}, but the key history is that of ${history.aid}.`);
    }
    this.#manifest = manifest;
    this.#signed = verifyCheckpoint(manifest.checkpoint, history);
    this.#expectedHead = expectedHead;
    this.#rootsAtRotation = new Map(
      history.events.flatMap(({ chain }) => (chain ? [[chain.size, chain.root]] : [])),
    );
  }

  /** `line` is a record without its newline. */
  add(line: string): void {
    const seq = this.#tree.size;
    const link = readLink(line);
    if (!link) throw notVerified(`Line ${seq + 1} (record ${seq}) is not an evidence record as exported.`);
    if (link.seq !== seq) {
      throw notVerified(
        `Broken link at record ${seq}: line ${seq + 1} holds record ${link.seq}. A record was dropped, moved or repeated.`,
      );
    }
    if (link.prev !== this.#lastId) {
      throw notVerified(
        `Broken link at record ${seq}: its "prev" is not the id of record ${seq - 1}. One of the two was altered.`,
      );
    }
    if (seq >= this.#signed.size) {
      throw notVerified(
        `Record ${seq} was appended: the signed checkpoint covers ${this.#signed.size} records.`,
      );
    }
    this.#lastId = leafHash(line);
    this.#tree.append(this.#lastId);
    if (this.#lastId === this.#expectedHead) this.#expectedHeadSeq = seq;

    const rootAtRotation = this.#rootsAtRotation.get(seq + 1);
    if (rootAtRotation && rootAtRotation !== this.#tree.head().root) {
      throw notVerified(
        `The first ${seq + 1} records are not those that the owner signed at a key rotation.`,
      );
    }
  }

  finish(): VerifiedChain {
    const { size, root } = this.#tree.head();
    if (size < this.#signed.size) {
      throw notVerified(
        `The chain is cut: it has ${size} of the ${this.#signed.size} records that were signed.`,
      );
    }
    if (root !== this.#signed.root) {
      throw notVerified(
        `The records do not match the signed checkpoint: record ${size - 1} was altered, or the chain was rewritten up to it.`,
      );
    }
    if (this.#manifest.length !== size || this.#manifest.head_id !== this.#lastId) {
      throw notVerified("The manifest's length or head_id does not describe these records.");
    }
    if (this.#expectedHead !== undefined && this.#expectedHeadSeq === undefined) {
      throw notVerified(
        `No record has the id ${this.#expectedHead}: the chain was cut before it, or is another chain.`,
      );
    }
    return {
      aid: this.#manifest.aid,
      size,
      root,
      head_id: this.#lastId,
      expected_head_seq: this.#expectedHeadSeq,
    };
  }
}
