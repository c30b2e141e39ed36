// The handlers that pass an event on as JSON: to wake a runtime, or to have a reply made.

import * as z from "zod";
import { MAX_RESULT_BYTES } from "../../outbound/service.ts";
import { parts } from "../../protocol/a2a.ts";
import { readAtMost, toText } from "../../protocol/bytes.ts";
import { isObject, parseJson } from "../../protocol/json.ts";
import type { ListenEvent, Update } from "../../protocol/listen.ts";
import { type Reply, reply } from "../../protocol/reply.ts";
import { validate } from "../../protocol/validate.ts";
import { usageIn } from "../../protocol/wallet.ts";
import { escapeControls } from "../output.ts";
import { runCommand } from "./command.ts";
import { type Handler, HandlerError } from "./handler.ts";
import { localFetch } from "./http.ts";

export interface Target {
  url: string;
  headers: Record<string, string>;
}

/** These speak of the server or of how it was named, and would be the same for any event. */
const TRY_LATER = new Set([401, 403, 404, 405, 408, 429, 502, 503]);

/** Keys besides these and `usage` are ignored. */
const structured = z.object({
  content: z.unknown(),
  parts: parts.optional(),
  state: reply.shape.state,
  artifacts: reply.shape.artifacts,
});

function jsonIn(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** An object with `content` is a structured reply. Anything else, other JSON included, is the reply's text. */
export function replyIn(output: string): Reply {
  const text = output.replace(/^\uFEFF/, "").trimEnd();
  const json = jsonIn(text);
  if (!isObject(json) || !("content" in json)) return { text: text || undefined, state: "completed" };
  try {
    const { content, state = "completed", ...given } = validate(structured, json);
    const rest = { ...given, usage: usageIn(json) };
    if (typeof content === "string" || content === null)
      return { ...rest, text: content || undefined, state };
    return validate(reply, { ...rest, parts: [{ data: content }, ...(rest.parts ?? [])], state });
  } catch (error) {
    throw new HandlerError("bad_reply", `The reply cannot be used: ${(error as Error).message}.`);
  }
}

async function readReply(response: Response): Promise<string> {
  const output = await readAtMost(response, MAX_RESULT_BYTES);
  if (!output) throw new HandlerError("result_too_large", "A reply may take 1 MiB at most.");
  return toText(output);
}

export async function failUnlessOk(response: Response): Promise<Response> {
  if (response.ok) return response;
  await response.body?.cancel();
  const message = `The handler answered HTTP ${response.status}.`;
  throw TRY_LATER.has(response.status) ? new HandlerError("later", message) : new Error(message);
}

const lineOf = (event: ListenEvent): string => `${JSON.stringify(event)}\n`;

const post = ({ url, headers }: Target, event: ListenEvent, signal: AbortSignal): Promise<Response> =>
  localFetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: lineOf(event),
    signal,
  }).then(failUnlessOk);

export const wakeByHttp =
  (target: Target): Handler =>
  async (event, { signal }) => {
    await (await post(target, event, signal)).body?.cancel();
    return {};
  };

export const wakeByCommand =
  (line: string): Handler =>
  async (event, { signal }) => {
    await runCommand(line, lineOf(event), signal);
    return {};
  };

export const wakeByLog: Handler = (event) =>
  new Promise<Update>((resolve, reject) =>
    process.stdout.write(escapeControls(lineOf(event)), (error) => (error ? reject(error) : resolve({}))),
  );

const WORKING: Update = { reply: { state: "working" } };

export const replyByHttp =
  (target: Target): Handler =>
  async (event, { signal }) => ({
    reply: replyIn(await readReply(await post(target, event, signal))),
  });

export const replyByCommand =
  (line: string): Handler =>
  async (event, { signal, report }) => {
    if (event.attempt === 1) report(WORKING);
    const output = await runCommand(line, lineOf(event), signal, (stdout) => readReply(new Response(stdout)));
    return { reply: replyIn(output ?? "") };
  };
