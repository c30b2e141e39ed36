// What can be checked of the manual without running it. walkthrough.test.ts runs it.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import GithubSlugger from "github-slugger";
import { describe, expect, it } from "vitest";
import { PACKAGE_ROOT } from "../../src/local/package.ts";
import { config } from "../../src/protocol/config.ts";
import { wrongCommands } from "./command-lines.ts";
import { PAGES, sourceOf, tokensIn } from "./pages.ts";

/** The rest of the command reference is generated from the command tree. */
const written = (page: string) => sourceOf(page).split("<!-- The rest is written by")[0] ?? "";

function anchorsOf(page: string): string[] {
  const slugger = new GithubSlugger();
  return tokensIn(sourceOf(page), "heading").map(({ text }) => slugger.slug(text));
}

const linksIn = (page: string, markdown: string) =>
  tokensIn(markdown, "link", "image")
    .filter(({ href }) => !URL.canParse(href))
    .map(({ href }) => {
      const [path, anchor] = href.split("#");
      return { href, anchor, target: path ? join(dirname(page), path) : page };
    });

const brokenLinks = (page: string, markdown: string): string[] =>
  linksIn(page, markdown).flatMap(({ href, target, anchor }) =>
    existsSync(join(PACKAGE_ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : href,
  );

const wrongConfigs = (markdown: string) =>
  tokensIn(markdown, "code")
    .flatMap(({ lang, text }) => (lang === "json" ? JSON.parse(text) : []))
    .filter((json) => Object.keys(json).some((key) => key in config.shape))
    .flatMap((json) => config.safeParse(json).error?.issues ?? []);

describe.each(PAGES)("%s", (page) => {
  it("has only commands and flags that exist", async () => {
    expect(await wrongCommands(written(page))).toEqual([]);
  });
  it("has only links that resolve", () => expect(brokenLinks(page, sourceOf(page))).toEqual([]));
  it("has only configs that the node takes", () => expect(wrongConfigs(sourceOf(page))).toEqual([]));
});

it("the README's table leads to every page", () => {
  const table = sourceOf("README.md").split("## Manual")[1] ?? "";
  const linked = linksIn("README.md", table).map(({ target }) => target);
  expect(PAGES.filter((page) => page.startsWith("docs/") && !linked.includes(page))).toEqual([]);
});

describe("the checks themselves", () => {
  it.each([
    ["```sh\nX=$(npx postern task lst | cat)\n```", "unknown command 'lst'"],
    ["```sh\nA=b postern task get   # which?\n```", "missing required argument"],
    ["| a |\n|-|\n| `postern jobs create --prize N` |", "unknown option '--prize'"],
    ["Run `task list --limit N --state done`.", "'done' is invalid"],
  ])("catch %j", async (markdown, objection) => {
    expect(await wrongCommands(markdown)).toEqual([expect.stringContaining(objection)]);
  });

  it("catch a missing page, a missing heading and an unknown config key", () => {
    const links = "[a](nowhere.md) [b](cli.md#nowhere) [c](cli.md#the-home)";
    expect(brokenLinks("docs/api.md", links)).toEqual(["nowhere.md", "cli.md#nowhere"]);
    expect(wrongConfigs('```json\n{"inbound": {"polcy": "open"}}\n```')).toHaveLength(1);
  });
});
