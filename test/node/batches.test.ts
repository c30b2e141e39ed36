import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Batches } from "../../durable-objects/runtime/batches.ts";

/** Adds one piece of work at each turn of the event loop, and returns the batches in which they ran. */
async function trickle(batches: Batches, count: number): Promise<number[][]> {
  const ran: number[][] = [];
  let batch: number[] | undefined;
  const work = (index: number) => {
    if (!batch) {
      batch = [];
      ran.push(batch);
    }
    batch.push(index);
    queueMicrotask(() => {
      batch = undefined;
    });
  };
  for (let index = 0; index < count; index++) {
    batches.add(() => work(index));
    await sleep(0);
  }
  await expect.poll(() => ran.flat()).toEqual([...Array(count).keys()]);
  return ran;
}

test("work that comes alone runs at the next turn", async () => {
  expect(await trickle(new Batches(), 3)).toEqual([[0], [1], [2]]);
});

test("under load a batch waits for what is still arriving, but not for good", async () => {
  const batches = new Batches();
  await Promise.all([1, 2].map(() => new Promise<void>((resolve) => batches.add(resolve))));
  const sizes = (await trickle(batches, 50)).map(({ length }) => length);
  expect(sizes).toEqual([32, 18]);
});
