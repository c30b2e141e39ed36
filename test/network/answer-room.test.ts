import { expect, test } from "vitest";
import { readInTurn } from "../../src/outbound/answer-room.ts";
import { MIB } from "../../src/protocol/bytes.ts";

const soon = () => Date.now() + 30_000;

/** An answer of `mibs` MiB that stalls before its last one until `finish`, and counts what was read of it. */
function stalling(mibs: number) {
  const { promise: finished, resolve: finish } = Promise.withResolvers<void>();
  const progress = { mibs: 0 };
  async function* chunks() {
    while (progress.mibs < mibs) {
      if (progress.mibs === mibs - 1) await finished;
      progress.mibs += 1;
      yield new Uint8Array(MIB);
    }
  }
  return { response: new Response(ReadableStream.from(chunks())), progress, finish };
}

test("of many large answers only one is read far at a time, and small ones pass them", async () => {
  const answers = Array.from({ length: 12 }, () => stalling(6));
  const reads = answers.map(({ response }) => readInTurn(response, 17 * MIB, soon()));
  const readSoFar = () => answers.map(({ progress }) => progress.mibs).sort();
  await expect.poll(readSoFar).toEqual([1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3, 5]);
  expect(await readInTurn(new Response("{}"), MIB, soon())).toHaveLength(2);
  for (const { finish } of answers) finish();
  expect((await Promise.all(reads)).map(({ length }) => length)).toEqual(answers.map(() => 6 * MIB));
});

test("a waiter gives up at its own deadline, and a seat that is never given back lapses", async () => {
  const large = () => new Response(new Uint8Array(3 * MIB));
  const stuck = stalling(4);
  void readInTurn(stuck.response, 17 * MIB, Date.now() + 2000);
  await expect.poll(() => stuck.progress.mibs).toBe(3);
  await expect(readInTurn(large(), 17 * MIB, Date.now() + 1)).rejects.toThrow("no room");
  expect(await readInTurn(large(), 17 * MIB, soon())).toHaveLength(3 * MIB);
});
