// Bad input: junk, and good input with a few things wrong, which gets much further into a parser.
import { crc32 } from "node:zlib";
import * as fc from "fast-check";
import { isObject } from "../../src/protocol/json.ts";

/** `FUZZ_SEED=7 FUZZ_TIMES=20 npx vitest run test/inputs` looks elsewhere, and for longer. */
export const runs = (count: number, name = "") => ({
  seed: Number(process.env.FUZZ_SEED ?? 1) + crc32(name),
  numRuns: count * Number(process.env.FUZZ_TIMES ?? 1),
});

const KEYS = ["__proto__", "constructor", "toString", "toJSON", "length", "then", "", "0"];

/** Well-formed, so that JSON which holds one is not refused at the door. */
export const ODD_TEXTS = [
  ...KEYS,
  ...[" ", "\0", "a\r\nb: c", "%", "%E0%A4%A", "\\", '"', "' OR 1=1 --", "a* NEAR(", "../..", "<b>", "$&"],
  ...["\uFEFF", "\u202e", "é", "😀".repeat(40), `a${"😀".repeat(150)}`, "İß", "a".repeat(5000)],
  ...["-1", "1.5", "1e999", "9".repeat(30), "9.9999999999999999", "999999999999999.999999999999999"],
  ...["0000-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59", "2027-02-30", "null", "[]", "{}"],
  ...["http://", "https://[", "mailto:a", "data:,", "unix:///a", "https://a:b@far.example/"],
  ...[
    "https://.well-known/agent-card.json",
    "https://far.example",
    "https://far.example/%",
    "https://far.example/é?a#b",
    "https://far.example/a.json",
  ],
];

export const ODD_NUMBERS = [0, -1, 1, 0.5, 2 ** 31, 2 ** 32, 1e12, 8.64e15 + 1, 2 ** 53 - 1, 1e308, 5e-324];

const nested = (depth: number): unknown => (depth === 0 ? 1 : [nested(depth - 1)]);

export const oddValue: fc.Arbitrary<unknown> = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...ODD_TEXTS) },
  { weight: 2, arbitrary: fc.constantFrom(...ODD_NUMBERS) },
  { weight: 3, arbitrary: fc.constantFrom<unknown>(null, true, [], {}, [null], [[]], { toString: 1 }) },
  fc.constantFrom(nested(55), nested(60), nested(200), "\ud800", Number.POSITIVE_INFINITY),
  fc.jsonValue({ maxDepth: 2 }),
);

const OUT_OF_RANGE = "\u0001out of range";

/** As `JSON.stringify`, which cannot write a number that is out of range. */
export const jsonText = (value: unknown): string =>
  (JSON.stringify(value, (_, field) => (field === Infinity ? OUT_OF_RANGE : field)) ?? "").replaceAll(
    JSON.stringify(OUT_OF_RANGE),
    "1e999",
  );

type Drawn<From> = From extends fc.Arbitrary<infer Value> ? Value : never;

const textEdit = fc.record({
  at: fc.noBias(fc.nat()),
  cut: fc.constantFrom(0, 1, 1, 5, Infinity),
  put: fc.oneof(fc.constantFrom("", "0", "A", "\n", "\ud800"), fc.constantFrom(...ODD_TEXTS)),
});
type TextEdit = Drawn<typeof textEdit>;

function editText(text: string, { at, cut, put }: TextEdit): string {
  const start = at % (text.length + 1);
  return text.slice(0, start) + put + text.slice(start + cut);
}

const edit = fc.record({
  place: fc.noBias(fc.nat()),
  how: fc.constantFrom("replace", "replace", "remove", "add", "respell"),
  key: fc.constantFrom(...KEYS),
  value: oddValue,
  spelling: textEdit,
});
type Edit = Drawn<typeof edit>;

const childrenOf = (value: unknown) => (typeof value === "object" && value ? Object.entries(value) : []);

const pathsIn = (value: unknown): string[][] => [
  [],
  ...childrenOf(value).flatMap(([key, child]) => pathsIn(child).map((path) => [key, ...path])),
];

function editAt(target: unknown, [step, ...path]: string[], change: Edit): unknown {
  if (step !== undefined) {
    const children = childrenOf(target)
      .map(([key, child]) => [key, key === step ? editAt(child, path, change) : child])
      .filter(([, child]) => child !== undefined);
    return Array.isArray(target) ? children.map(([, child]) => child) : Object.fromEntries(children);
  }
  const { how, key, value, spelling } = change;
  if (how === "remove") return undefined;
  if (how === "add" && Array.isArray(target)) return [...target, ...target, value];
  if (how === "add" && isObject(target)) return { ...target, [key]: value };
  return how === "respell" && typeof target === "string" ? editText(target, spelling) : value;
}

/** Changes any JSON value in one or two places. */
export const mutation: fc.Arbitrary<(valid: unknown) => unknown> = fc
  .array(edit, { minLength: 1, maxLength: 2 })
  .map((edits) =>
    Object.assign(
      (valid: unknown) =>
        edits.reduce((value, change) => {
          const paths = pathsIn(value);
          return editAt(value, paths[change.place % paths.length] ?? [], change);
        }, valid),
      { [fc.toStringMethod]: () => fc.stringify(edits) },
    ),
  );

export const mutated = (...valid: unknown[]): fc.Arbitrary<unknown> =>
  fc.tuple(fc.constantFrom(...valid), mutation).map(([value, mutate]) => mutate(value));

export const mutatedText = (...valid: string[]): fc.Arbitrary<string> =>
  fc.oneof(
    {
      weight: 6,
      arbitrary: fc
        .tuple(fc.constantFrom(...valid), fc.array(textEdit, { minLength: 1, maxLength: 2 }))
        .map(([text, edits]) => edits.reduce(editText, text)),
    },
    fc.constantFrom(...ODD_TEXTS),
    fc.string({ unit: "binary" }),
  );

/** Mostly JSON of the wrong shape, and sometimes text that is no longer JSON. */
export const mutatedJson = (...valid: unknown[]): fc.Arbitrary<string> =>
  fc.oneof({ weight: 8, arbitrary: mutated(...valid).map(jsonText) }, mutatedText(...valid.map(jsonText)));
