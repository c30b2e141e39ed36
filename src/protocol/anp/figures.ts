// Every number that a text can be read as stating. Where a spelling has two readings, both count.
import { fold } from "./text.ts";

const SCALES = new Map(
  Object.entries({
    100: "hundred",
    1000: "k thousand thousands grand tsd",
    100000: "lakh lakhs",
    1000000: "m mm mn mil mio million millions",
    10000000: "crore crores",
    1000000000: "b bn billion billions",
  }).flatMap(([scale, names]) => names.split(" ").map((name) => [name, Number(scale)] as const)),
);

const UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen";
const NUMBER_WORDS = new Map([
  ...`${UNITS} sixteen seventeen eighteen nineteen`.split(" ").map((word, value) => [word, value] as const),
  ..."twenty thirty forty fifty sixty seventy eighty ninety"
    .split(" ")
    .map((word, index) => [word, (index + 2) * 10] as const),
  ["half", 0.5],
  ["quarter", 0.25],
]);

/** Enough for any amount written a digit or a word at a time, and it keeps the work linear. */
const MAX_PIECES = 16;

const NUMERAL = /(?:(?<![\p{L}\d.])\.)?\d+(?:[.,'’_\u066b\u066c]\d+)*(?:e\+?\d{1,2}(?!\d))?/u;
const SCALE_BEFORE_CURRENCY = /(?<=\d ?)[km](?=usd|eur|gbp|chf|cad|aud|jpy|inr|sek)/;
const TOKEN = new RegExp(`${NUMERAL.source}|${SCALE_BEFORE_CURRENCY.source}|\\p{L}+|[^\\s-]`, "gu");

const isNumeral = (token: string): boolean => /\d/.test(token);

/** `570.000` is 570000 in Berlin and 570 in Boston. */
function readingsOf(numeral: string): number[] {
  if (/^\d+$/.test(numeral)) return [Number(numeral)];
  const [digits = "", exponent = "0"] = numeral.split("e");
  const groups = digits.split(/\D/);
  const whole = Number(`${groups.join("")}e${exponent}`);
  const last = /[.,\u066b](\d+)$/.exec(digits)?.[1];
  if (last === undefined) return [whole];
  const decimal = Number(`${groups.slice(0, -1).join("")}.${last}e${exponent}`);
  // Thousands are set off in threes, so a longer group is an item of a list.
  const items = groups.filter((group) => group.length > 3).map(Number);
  return [decimal, ...(last.length === 3 ? [whole] : []), ...items];
}

/** Numerals set apart by spaces, such as `570 000`, each with the scale that may follow it. */
function* inDigits(tokens: string[]): Generator<number> {
  let numeral = "";
  for (const [index, token] of tokens.entries()) {
    if (token === "," && /^\d{3}$/.test(tokens[index + 1] ?? "")) continue;
    if (!isNumeral(token)) return;
    numeral += token;
    const scale = SCALES.get(tokens[index + 1] ?? "");
    for (const reading of readingsOf(numeral)) yield* scale ? [reading, reading * scale] : [reading];
  }
}

/** English, alone or with numerals: `five hundred and seventy thousand`, `1 million 200k`, `half a million`. */
function* inWords(tokens: string[]): Generator<number> {
  let [total, group, place] = [0, 0, 1];
  for (const [index, token] of tokens.entries()) {
    const value = isNumeral(token) ? Number(token) : NUMBER_WORDS.get(token);
    const scale = index > 0 ? SCALES.get(token) : undefined;
    if (value !== undefined) {
      if (place < 1) [group, place] = [group + value * place, place / 10];
      else group += value;
    } else if (scale === 100) {
      group = (group || 1) * scale;
    } else if (scale) {
      [total, group, place] = [total + (group || 1) * scale, 0, 1];
    } else {
      if (token === "point") place = 0.1;
      else if (!["a", "and", "of", ","].includes(token)) return;
      continue;
    }
    // Only where a number ends, or `twenty five` would also state twenty.
    const next = tokens[index + 1] ?? "";
    if (!NUMBER_WORDS.has(next) && !SCALES.has(next)) yield total + group;
  }
}

export function* figuresIn(text: string): Generator<number> {
  const tokens = fold(text).match(TOKEN) ?? [];
  for (const [start, token] of tokens.entries()) {
    if (!isNumeral(token) && !NUMBER_WORDS.has(token) && token !== "a" && token !== "point") continue;
    const pieces = tokens.slice(start, start + MAX_PIECES);
    yield* inDigits(pieces);
    yield* inWords(pieces);
  }
}
