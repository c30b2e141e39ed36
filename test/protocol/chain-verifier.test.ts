import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ChainVerifier } from "../../src/protocol/chain-verifier.ts";
import { signCheckpoint } from "../../src/protocol/checkpoint.ts";
import { createSigner, randomSecret } from "../../src/protocol/crypto.ts";
import { EXPORT_FORMAT, FIRST_PREV, recordLine } from "../../src/protocol/evidence.ts";
import { incept, rotate } from "../../src/protocol/key-history.ts";
import { Frontier, leafHash } from "../../src/protocol/merkle.ts";
import { Refusal } from "../../src/protocol/refusal.ts";

fc.configureGlobal({ seed: 2, numRuns: 100 });

const newSigner = () => createSigner(randomSecret());
const [owner, first, second] = [newSigner(), newSigner(), newSigner()];
const founded = incept(owner, first);

const lastId = (lines: string[]) => (lines.length > 0 ? leafHash(String(lines.at(-1))) : FIRST_PREV);

function grown(start: string[], length: number): string[] {
  const lines = [...start];
  while (lines.length < length) lines.push(recordLine(lines.length, lastId(lines), "anet.test", 0, { n: 1 }));
  return lines;
}

function headOf(lines: string[]) {
  const tree = new Frontier();
  for (const line of lines) tree.append(leafHash(line));
  return tree.head();
}

/** The manifest always fits `lines`, since anyone can rewrite it; only the checkpoint is `signed`. */
function verify(
  lines: string[],
  { signed = lines, signer = first, history = founded, head = undefined as string | undefined } = {},
) {
  const checkpoint = signCheckpoint(history.aid, signer, headOf(signed));
  const manifest = {
    format: EXPORT_FORMAT,
    aid: history.aid,
    length: lines.length,
    head_id: lastId(lines),
    checkpoint,
  } as const;
  const verifier = new ChainVerifier(manifest, history, head);
  for (const line of lines) verifier.add(line);
  return verifier.finish();
}

const chains = fc
  .tuple(fc.integer({ min: 2, max: 40 }), fc.nat())
  .map(([length, at]) => ({ signed: grown([], length), at: at % (length - 1) }));

test("a chain passes against any head in it, and fails against one that was cut off", async () => {
  await fc.assert(
    fc.property(chains, ({ signed, at }) => {
      const cut = signed.slice(0, at + 1);
      expect(verify(signed, { head: lastId(cut) })).toMatchObject({
        size: signed.length,
        expected_head_seq: at,
      });
      expect(() => verify(cut, { head: lastId(signed) })).toThrow("was cut");
    }),
  );
});

test("any changed character fails", async () => {
  await fc.assert(
    fc.property(chains, fc.nat(), fc.nat(), ({ signed }, record, position) => {
      const line = [...String(signed[record % signed.length])];
      const at = position % line.length;
      const altered = line.with(at, line[at] === "1" ? "2" : "1").join("");
      expect(() => verify(signed.with(record % signed.length, altered), { signed })).toThrow(Refusal);
    }),
  );
});

test.each<[string, (lines: string[], at: number) => [string[], string]]>([
  [
    "an edit",
    (lines, at) => [lines.with(at, String(lines[at]).replace('"n":1', '"n":2')), `link at record ${at + 1}:`],
  ],
  ["a drop", (lines, at) => [lines.toSpliced(at, 1), `link at record ${at}:`]],
  [
    "a swap",
    (lines, at) => [lines.toSpliced(at, 2, ...lines.slice(at, at + 2).reverse()), `link at record ${at}:`],
  ],
  ["an append", (lines) => [grown(lines, lines.length + 1), `Record ${lines.length} was appended`]],
  ["a cut", (lines, at) => [lines.slice(0, at + 1), "is cut"]],
  [
    "a rewrite with fresh links",
    (lines, at) => [grown(lines.slice(0, at), lines.length), "signed checkpoint"],
  ],
])("%s anywhere is named", async (_name, tamper) => {
  await fc.assert(
    fc.property(chains, ({ signed, at }) => {
      const [lines, cause] = tamper(signed, at);
      expect(() => verify(lines, { signed })).toThrow(cause);
    }),
  );
});

describe("after a rotation", () => {
  const before = grown([], 5);
  const history = rotate(founded, { owner, newSigning: second, chain: headOf(before) });

  test("each key vouches for its own time", () => {
    expect(verify(before.slice(0, 3), { history }).size).toBe(3);
    expect(verify(grown(before, 8), { history, signer: second }).size).toBe(8);
  });

  test("the retired key vouches for nothing later", () => {
    expect(() => verify(grown(before, 6), { history })).toThrow("retired at record 5");
  });

  test("the new key can neither rewrite nor drop what came before it", () => {
    expect(() => verify(grown([], 8), { history, signer: second })).toThrow("at a key rotation");
    expect(() => verify(grown([], 4), { history, signer: second })).toThrow("it had 5 records");
  });

  test("no key but the owner's makes one", () => {
    expect(() => rotate(founded, { owner: first, newSigning: second, chain: headOf(before) })).toThrow(
      "valid signature",
    );
  });
});
