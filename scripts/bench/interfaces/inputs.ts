// Inputs that differ on every run, so that nothing can be tuned to them.
import { randomInt } from "node:crypto";
import { randomId } from "../../../src/protocol/crypto.ts";

/** With all that has to be escaped or encoded somewhere on the way. */
const WORDS = [
  "the",
  "invoice",
  "for",
  "März",
  "请核对",
  "итог",
  "🙂",
  '"as agreed"',
  "<b>",
  "R&D",
  "a\\b",
  "42.5%",
  "\n",
];

export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** It starts with an id, by which it can be found in a page. */
export const prose = (words: number): string =>
  [randomId(), ...times(words, () => WORDS[randomInt(WORDS.length)]), "end"].join(" ");

export const markOf = (text: string): string => text.slice(0, 32);

export const rows = (count: number) => ({
  rows: times(count, (line) => ({
    line,
    amount: randomInt(1e6) / 100,
    note: prose(8),
    paid: line % 2 === 0,
  })),
});
