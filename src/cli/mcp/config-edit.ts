// Adds one server to another program's config as an edit of its text, so that the rest stays byte for byte.
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as toml from "smol-toml";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Assistant } from "./assistants.ts";

const NAME = "postern";

export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

const unusable = (why: string): Refusal => new Refusal("bad_request", `${why} It was left as it is.`);

function serversIn(config: unknown, key: string): JsonObject {
  const { [key]: servers = {} } = isObject(config) ? config : { [key]: null };
  if (!isObject(servers)) throw unusable(`is not a config in which "${key}" can name servers.`);
  return servers;
}

/** What the user has added to an earlier entry, such as a time limit, stays. An entry for a URL is replaced. */
function merged(earlier: unknown, launch: Launch): JsonObject {
  if (!isObject(earlier) || !earlier.command) return { ...launch };
  return { ...earlier, ...launch, env: { ...(isObject(earlier.env) && earlier.env), ...launch.env } };
}

function inJson(text: string, launch: Launch, eol: string): string {
  const errors: ParseError[] = [];
  const config: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw unusable(`is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line}).`);
  }
  const entry = {
    type: "stdio",
    ...merged(serversIn(config === undefined ? {} : config, "mcpServers")[NAME], launch),
  };
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { eol, insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  return applyEdits(text, modify(text, ["mcpServers", NAME], entry, { formattingOptions }));
}

/** Plain objects, whatever the parser makes, so that two configs can be compared. */
function parseToml(text: string): JsonObject {
  try {
    return structuredClone(toml.parse(text, { integersAsBigInt: true }));
  } catch (error) {
    if (!(error instanceof toml.TomlError)) throw error;
    throw unusable(`is not valid TOML (line ${error.line}).`);
  }
}

const TABLE_HEADER = /^\s*\[/;
const OWN_HEADER = new RegExp(String.raw`^\s*\[\s*["']?mcp_servers["']?\s*\.\s*["']?${NAME}["']?\s*[.\]]`);
const COMMENT_OR_BLANK = /^\s*(#|$)/;

function withoutOwnTables(text: string): string {
  let inOwn = false;
  const kept = text.split(/(?<=\n)/).filter((line) => {
    if (TABLE_HEADER.test(line)) inOwn = OWN_HEADER.test(line);
    return !inOwn || COMMENT_OR_BLANK.test(line);
  });
  return kept.join("");
}

function inToml(text: string, launch: Launch, eol: string): string {
  const config = parseToml(text);
  const servers = serversIn(config, "mcp_servers");
  const entry = merged(servers[NAME], launch);
  if (isDeepStrictEqual(entry, servers[NAME])) return text;

  const tables = toml.stringify({ mcp_servers: { [NAME]: entry } }, { numbersAsFloat: true }).trim();
  const rest = withoutOwnTables(text).trimEnd();
  const edited = `${rest}${rest && eol + eol}${tables.replaceAll("\n", eol)}${eol}`;
  // TOML has other ways to write a table, which an edit by lines would get wrong.
  const expected = { ...config, mcp_servers: { ...servers, [NAME]: entry } };
  try {
    if (isDeepStrictEqual(parseToml(edited), expected)) return edited;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  throw unusable("names its servers inline. Give each a table of its own, such as [mcp_servers.NAME].");
}

export function withServer(format: Assistant["format"], saved: string, launch: Launch): string {
  if (saved.includes("\0")) throw unusable("is not UTF-8 text. Was it saved as UTF-16?");
  const mark = saved.startsWith("\ufeff") ? "\ufeff" : "";
  const eol = saved.includes("\r\n") ? "\r\n" : "\n";
  return mark + (format === "json" ? inJson : inToml)(saved.slice(mark.length), launch, eol);
}
