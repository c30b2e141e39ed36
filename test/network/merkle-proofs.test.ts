import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Frontier, leafHash, type Subtree } from "../../src/protocol/merkle.ts";
import {
  consistencyProof,
  inclusionProof,
  provesConsistency,
  provesInclusion,
} from "../../src/protocol/merkle-proofs.ts";

// The recursive definitions of RFC 6962, section 2.1, over another SHA-256 and none of the node's code.
const hash = (prefix: number, bytes: Uint8Array) =>
  bytesToHex(sha256(concatBytes(Uint8Array.of(prefix), bytes)));

function halves(lines: string[]): [string[], string[]] {
  const k = 1 << ((lines.length - 1).toString(2).length - 1);
  return [lines.slice(0, k), lines.slice(k)];
}

const mth = (lines: string[]): string =>
  lines.length === 1
    ? hash(0, utf8ToBytes(lines.join("")))
    : hash(1, hexToBytes(halves(lines).map(mth).join("")));

function path(m: number, lines: string[]): string[] {
  if (lines.length === 1) return [];
  const [left, right] = halves(lines);
  return m < left.length ? [...path(m, left), mth(right)] : [...path(m - left.length, right), mth(left)];
}

function subproof(m: number, lines: string[], whole: boolean): string[] {
  if (m === lines.length) return whole ? [] : [mth(lines)];
  const [left, right] = halves(lines);
  return m <= left.length
    ? [...subproof(m, left, whole), mth(right)]
    : [...subproof(m - left.length, right, false), mth(left)];
}

const SEEDED = { seed: 6962, numRuns: 300 };
const OTHER = "f".repeat(64);

/** A log as the node stores it, and a place in it. */
const logs = fc.tuple(fc.integer({ min: 1, max: 140 }), fc.nat()).map(([size, pick]) => {
  const lines = Array.from({ length: size }, (_, seq) => `record ${seq}`);
  const tree = new Frontier();
  const rows = lines.map((line) => tree.append(leafHash(line)));
  const rootOf = ({ last, height }: Subtree) => rows[last]?.[height] ?? "";
  return { lines, rootOf, index: pick % size, head: { size, root: mth(lines) } };
});

/** The proof with one hash changed, dropped or added. */
const damaged = (proof: string[]): string[][] => [
  ...proof.flatMap((_, at) => [proof.with(at, OTHER), proof.toSpliced(at, 1)]),
  [...proof, OTHER],
];

test("an inclusion proof is the RFC's, and holds for its own leaf and place only", () =>
  fc.assert(
    fc.property(logs, ({ lines, rootOf, index, head }) => {
      const proof = inclusionProof(index, head.size, rootOf);
      const leaf = mth(lines.slice(index, index + 1));
      expect(proof).toEqual(path(index, lines));
      expect(provesInclusion(proof, leaf, index, head)).toBe(true);
      expect([
        provesInclusion(proof, OTHER, index, head),
        ...[-1, index - 1, index + 1, head.size].map((other) => provesInclusion(proof, leaf, other, head)),
        ...damaged(proof).map((bad) => provesInclusion(bad, leaf, index, head)),
      ]).not.toContain(true);
    }),
    SEEDED,
  ));

test("a consistency proof is the RFC's, and holds for no other past or present", () =>
  fc.assert(
    fc.property(logs, fc.nat(), ({ lines, rootOf, index, head }, pick) => {
      const size = index + 1;
      const earlier = { size, root: mth(lines.slice(0, size)) };
      const proof = consistencyProof(size, head.size, rootOf);
      expect(proof).toEqual(subproof(size, lines, true));
      expect(provesConsistency(proof, earlier, head)).toBe(true);

      const rewritten = lines.with(pick % size, "forged");
      expect([
        provesConsistency(subproof(size, rewritten, true), earlier, { ...head, root: mth(rewritten) }),
        provesConsistency(proof, { size, root: OTHER }, head),
        provesConsistency(proof, earlier, { ...head, root: OTHER }),
        provesConsistency(proof, { ...earlier, size: head.size + 1 }, head),
        provesConsistency(proof, { ...earlier, size: 0 }, head),
        ...damaged(proof).map((bad) => provesConsistency(bad, earlier, head)),
      ]).not.toContain(true);
    }),
    SEEDED,
  ));
