// From cards and queries to the terms of the full-text table. Splitting text here means that nothing a
// user types is ever FTS5 syntax, and that skills, tags and presence are terms too, so they filter before paging.
import type { AgentCard } from "../protocol/card.ts";
import { sha256 } from "../protocol/crypto.ts";

/** The first character of a term says what it is. */
export const KIND = { every: "0", headline: "1", word: "2", skill: "3", tag: "4", onlineHour: "5" } as const;

const MAX_TERMS = 8000;
const MAX_TEXT_LENGTH = 64_000;
const MAX_WORD_LENGTH = 32;

/** Scripts in which spaces do not mark the words. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{scx=${script}}`)
  .join("");
const LETTER = "[\\p{L}\\p{N}\\p{M}]";
/** A trailing + or # belongs to its word, as in c++ and c#. */
const WORD = new RegExp(
  `([${LETTER}&&[${UNSPACED}]]+)|[${LETTER}--[${UNSPACED}]]+(?:[+#]+(?![+#]|${LETTER}))?`,
  "gv",
);

const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();

/** Unspaced text is found by its pairs of characters; a card also offers each character alone. */
function wordsOf(text: string, use: "card" | "query"): string[] {
  return [...fold(text.slice(0, MAX_TEXT_LENGTH)).matchAll(WORD)].flatMap(([word, unspaced]) => {
    const characters = [...word];
    if (!unspaced) return characters.slice(0, MAX_WORD_LENGTH).join("");
    const pairs = characters.slice(1).map((second, index) => characters[index] + second);
    return use === "card" || pairs.length === 0 ? [...characters, ...pairs] : pairs;
  });
}

export const queryWords = (text: string): string[] => [...new Set(wordsOf(text, "query"))];

/** A whole skill id or tag as one term. */
export const exactTerm = (kind: "skill" | "tag", text: string): string =>
  KIND[kind] + sha256(fold(text)).slice(0, 16);

export function termsOf({ name, description, skills }: AgentCard, ownTags: string[]): string {
  const tags = [...new Set([...ownTags, ...skills.flatMap((skill) => skill.tags ?? [])])].slice(0, MAX_TERMS);
  const ids = skills.slice(0, MAX_TERMS).map(({ id }) => id);
  const headline = wordsOf([name, ...ids, ...tags, ...skills.map((skill) => skill.name)].join(" "), "card");
  const prose = wordsOf([description, ...skills.map((skill) => skill.description)].join(" "), "card");
  const terms = new Set([
    KIND.every,
    ...ids.map((id) => exactTerm("skill", id)),
    ...tags.map((tag) => exactTerm("tag", tag)),
    ...headline.flatMap((word) => [KIND.headline + word, KIND.word + word]),
    ...prose.map((word) => KIND.word + word),
  ]);
  return [...terms].slice(0, MAX_TERMS).join(" ");
}
