// Any endpoint that speaks OpenAI's chat completions.

import * as z from "zod";
import type { AutoReply } from "../protocol/config.ts";
import type { Turn } from "../protocol/conversation.ts";
import { parseJson } from "../protocol/json.ts";
import { type Outcome, outcomeOfFailure } from "../protocol/outcome.ts";
import { Refusal } from "../protocol/refusal.ts";
import { validate } from "../protocol/validate.ts";
import { usageIn } from "../protocol/wallet.ts";
import { guardedFetch } from "./guarded-fetch.ts";
import type { WebhookAnswer } from "./reply-webhook.ts";
import { readServiceAnswer, type ServiceCall } from "./service.ts";

const PATH = "/chat/completions";
const BAD_REPLY: Outcome = { effect: "UNVERIFIED", reason: "bad_reply" };

const completion = z.object({
  choices: z.tuple([z.object({ message: z.object({ content: z.string().min(1) }) })], z.unknown()),
});

/** Providers publish a base URL such as `https://host/v1`; the full one is taken too. */
function completionsUrl(given: string): string {
  const url = new URL(given);
  const base = url.pathname.replace(/\/$/, "");
  url.pathname = base.endsWith(PATH) ? base : base + PATH;
  return url.href;
}

/** The endpoint is a third party's, so it gets the words alone: no caller, task id or callback token. */
export async function askChatModel(
  { url, token, timeoutMs, reach }: ServiceCall,
  { model, system_prompt, parameters, reply_state = "completed" }: AutoReply,
  conversation: Turn[],
): Promise<WebhookAnswer> {
  const messages = system_prompt
    ? [{ role: "system", content: system_prompt }, ...conversation]
    : conversation;
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const body = JSON.stringify({ ...parameters, model, messages, stream: false });
  const request = { url: completionsUrl(url), headers, body, timeoutMs, reach };
  const fetched = await guardedFetch(request, readServiceAnswer);
  if ("failure" in fetched) return outcomeOfFailure(fetched.failure);
  if (fetched.value === "accepted") return BAD_REPLY;
  if (fetched.value.body === undefined) return fetched.value;
  try {
    const answer = parseJson(fetched.value.body);
    const [{ message }] = validate(completion, answer).choices;
    // Priced under the operator's name for the model, since endpoints answer with a dated one.
    const used = usageIn(answer);
    return { reply: { text: message.content, state: reply_state, usage: used && { ...used, model } } };
  } catch (error) {
    if (error instanceof Refusal) return BAD_REPLY;
    throw error;
  }
}
