// The manual as data: its pages, their code and their links.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { marked, type Token, type Tokens } from "marked";
import { PACKAGE_ROOT } from "../../src/local/package.ts";

export const PAGES = globSync(["*.md", "docs/*.md", "skills/*/*.md"], { cwd: PACKAGE_ROOT }).sort();

export const sourceOf = (page: string): string => readFileSync(join(PACKAGE_ROOT, page), "utf8");

interface Kinds {
  code: Tokens.Code;
  codespan: Tokens.Codespan;
  heading: Tokens.Heading;
  image: Tokens.Image;
  link: Tokens.Link;
}

/** Those in tables, lists and links too, in the order of the page. */
export function tokensIn<Kind extends keyof Kinds>(markdown: string, ...kinds: Kind[]): Kinds[Kind][] {
  const found: Token[] = [];
  void marked.walkTokens(marked.lexer(markdown), (token) => void found.push(token));
  return found.filter((token): token is Kinds[Kind] => kinds.some((kind) => kind === token.type));
}

export interface Step {
  script: string;
  /** Lines that the script prints in this order, where `…` stands for anything. */
  shown: string[];
}

/** Each shell block, with the text block that follows it as its output. */
export function stepsIn(markdown: string): Step[] {
  const blocks = tokensIn(markdown, "code");
  return blocks.flatMap(({ lang, text }, index) => {
    const next = blocks[index + 1];
    return lang === "sh" ? { script: text, shown: next?.lang === "text" ? next.text.split("\n") : [] } : [];
  });
}
