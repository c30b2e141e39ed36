import { parseSseStream } from "@a2a-js/sdk";
import { MIB, toText } from "../protocol/bytes.ts";
import { parseJson } from "../protocol/json.ts";
import { outcomeOfFailure } from "../protocol/outcome.ts";
import { Refusal } from "../protocol/refusal.ts";
import { type WebhookReply, webhookReply } from "../protocol/reply.ts";
import { validate } from "../protocol/validate.ts";
import { boundedBody, guardedFetch, readBody } from "./guarded-fetch.ts";
import {
  MAX_RESULT_BYTES,
  readServiceAnswer,
  type ServiceAnswer,
  type ServiceCall,
  serviceRequest,
} from "./service.ts";

export const MAX_STREAM_BYTES = 8 * MIB;

/** The SDK's parser gives this error no class of its own. */
const EVENT_TOO_LARGE = /SSE .* exceeded the maximum allowed size/;

/** The webhook's last word, or what kept it from giving one. */
export type WebhookAnswer = { reply: WebhookReply } | ServiceAnswer;

const readReply = (json: string | Uint8Array): WebhookReply => validate(webhookReply, parseJson(json));

/**
 * Posts a text task to its webhook. The events of a streamed answer go to `onEvent` as they arrive,
 * until it says that it has had the last.
 */
export async function callReplyWebhook(
  call: ServiceCall,
  onEvent: (reply: WebhookReply) => Promise<boolean>,
): Promise<WebhookAnswer> {
  const fetched = await guardedFetch(serviceRequest(call), async (response): Promise<WebhookAnswer> => {
    if (!response.ok || response.status === 202) return readServiceAnswer(response);
    const type = response.headers.get("content-type")?.toLowerCase() ?? "";
    try {
      if (type.startsWith("text/event-stream")) {
        const stream = new Response(boundedBody(response, MAX_STREAM_BYTES));
        const events = parseSseStream(stream, MAX_RESULT_BYTES);
        for await (const { data } of events) if (await onEvent(readReply(data))) break;
        return { reply: {} };
      }
      const body = await readBody(response, MAX_RESULT_BYTES);
      if (body.length === 0) return { reply: {} };
      return { reply: type.includes("json") ? readReply(body) : { text: toText(body) } };
    } catch (error) {
      if (EVENT_TOO_LARGE.test(String(error))) return outcomeOfFailure("result_too_large");
      if (!(error instanceof Refusal)) throw error;
      return { effect: "UNVERIFIED", reason: error.code === "too_large" ? "result_too_large" : "bad_reply" };
    }
  });
  return "failure" in fetched ? outcomeOfFailure(fetched.failure) : fetched.value;
}
