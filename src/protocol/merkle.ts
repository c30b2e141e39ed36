// RFC 6962 trees over hex digests.
import { sha256, sha256OfHex } from "./crypto.ts";

export interface TreeHead {
  size: number;
  root: string;
}

export const leafHash = (line: string): string => sha256(`\0${line}`);

export const nodeHash = (left: string, right: string): string => sha256OfHex(`01${left}${right}`);

/** A complete subtree, named as the log stores it: by its last leaf and its height. */
export interface Subtree {
  last: number;
  height: number;
}

/** The complete subtrees that cover the leaves from `start` up to `end`, largest first. */
export function subtreesCovering(start: number, end: number): Subtree[] {
  const subtrees: Subtree[] = [];
  for (let next = start; next < end; ) {
    const height = Math.floor(Math.log2(end - next));
    next += 2 ** height;
    subtrees.push({ last: next - 1, height });
  }
  return subtrees;
}

export const foldRoots = (roots: readonly string[]): string =>
  roots.length === 0 ? sha256("") : roots.reduceRight((right, left) => nodeHash(left, right));

/** The right edge of a tree: all that appending a leaf or computing the root needs. */
export class Frontier {
  #size: number;
  readonly #roots: string[];

  /** `roots` are those of `subtreesCovering(0, size)`. */
  constructor(size = 0, roots: string[] = []) {
    this.#size = size;
    this.#roots = roots;
  }

  get size(): number {
    return this.#size;
  }

  /** Returns the roots of the subtrees that this leaf completes, by height, itself first. */
  append(leaf: string): string[] {
    const completed = [leaf];
    let root = leaf;
    for (let count = this.#size; count % 2 === 1; count = (count - 1) / 2) {
      root = nodeHash(this.#roots.pop() as string, root);
      completed.push(root);
    }
    this.#roots.push(root);
    this.#size += 1;
    return completed;
  }

  head(): TreeHead {
    return { size: this.#size, root: foldRoots(this.#roots) };
  }
}
