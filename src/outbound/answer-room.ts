// An isolate has 128 MB for all its objects, and an answer takes several times its size to parse.
// So large answers take turns: the rest of one waits in its socket until there is room for it.
import { KIB, MIB, readAtMost } from "../protocol/bytes.ts";
import { TooLarge } from "./guarded-fetch.ts";

/** A seat lapses, because an object that is reset never gives it back. */
interface Seat {
  until: number;
}

/** An answer needs a seat in each room whose size it passes. All take them in one order, so none deadlock. */
const ROOMS = [
  { fromBytes: 64 * KIB, seats: 8, taken: new Set<Seat>() },
  { fromBytes: 2 * MIB, seats: 1, taken: new Set<Seat>() },
];

/** Waiters poll, since one object's request must not be resumed by another's. */
const LOOK_EVERY_MS = 20;

async function enter({ seats, taken }: (typeof ROOMS)[number], seat: Seat): Promise<void> {
  while (Date.now() < seat.until) {
    for (const other of taken) if (other.until <= Date.now()) taken.delete(other);
    if (taken.size < seats) return void taken.add(seat);
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
  }
  throw new Error("There was no room for the answer in time.");
}

/** `readBody`, for answers that may be large and many. `until` is when the exchange times out. */
export async function readInTurn(response: Response, maxBytes: number, until: number): Promise<Uint8Array> {
  const seat = { until };
  try {
    const body = await readAtMost(response, maxBytes, async (size) => {
      for (const room of ROOMS) if (size > room.fromBytes && !room.taken.has(seat)) await enter(room, seat);
    });
    if (!body) throw new TooLarge();
    return body;
  } finally {
    for (const { taken } of ROOMS) taken.delete(seat);
  }
}
