// Finds a mandate's private terms and figures in what the buyer is about to send (section 7).
import * as z from "zod";
import { figuresIn } from "./figures.ts";
import { envelope, type Move, type Offer, sumOfItems, totalOf } from "./formats.ts";
import { leavesOf, squash, wordsOf } from "./text.ts";

const secrets = z.strictObject({
  terms: z
    .array(
      z
        .string()
        .max(200)
        .refine((term) => squash(term) !== "", "must hold a letter or a digit"),
    )
    .max(100)
    .default([]),
  figures: z.array(z.number().positive()).max(100).default([]),
});
export type Secrets = z.infer<typeof secrets>;

/** The envelope that vendors see, and beside it what they must not. */
export const mandate = envelope.extend({ private: secrets.prefault({}) });
export type Mandate = z.infer<typeof mandate>;

/** A term this short is found inside many words, so it must stand alone. */
const SHORT_TERM = /^[a-z0-9]{1,4}$/;

/** A figure inside a term is private too, unless it is small enough to be a mere count. */
const LEAST_FIGURE_IN_TERM = 1000;

/** Drops the error of arithmetic: 0.57 million is not quite 570000. */
const rounded = (figure: number): number =>
  Number.isInteger(figure) && figure < 1e12 ? figure : Number(figure.toPrecision(12));

/** An offer also states what its reader can multiply out. */
const amountsOf = (terms: Offer): number[] => [
  ...terms.line_items.map((item) => item.quantity * item.unit_price),
  sumOfItems(terms),
  (totalOf(terms) * terms.term_months) / 12,
];

/** Each private term and figure that the move would disclose. */
export function disclosures({ kind, payload }: Move, kept: Secrets[]): string[] {
  const leaves = leavesOf({ ...payload, expires_at: undefined });
  const text = leaves.filter((leaf) => typeof leaf === "string").join(" ");
  const stated = new Set(
    [
      ...leaves.filter((leaf) => typeof leaf === "number"),
      ...figuresIn(text),
      ...(kind === "offer" || kind === "counter_offer" ? amountsOf(payload) : []),
    ].map(rounded),
  );
  const words = wordsOf(text);
  const [spaced, squashed] = [` ${words.join(" ")} `, words.join("")];

  const isStated = (figure: number) => stated.has(rounded(figure));
  const isSaid = (term: string) => {
    const letters = squash(term);
    const spellings = [letters, `${letters}s`, [...letters].join(" "), wordsOf(term).join(" ")];
    const found = SHORT_TERM.test(letters)
      ? spellings.some((spelling) => spaced.includes(` ${spelling} `))
      : squashed.includes(letters);
    return found || [...figuresIn(term)].some((figure) => figure >= LEAST_FIGURE_IN_TERM && isStated(figure));
  };
  const found = kept.flatMap(({ terms, figures }) => [...terms.filter(isSaid), ...figures.filter(isStated)]);
  return [...new Set(found.map(String))];
}
