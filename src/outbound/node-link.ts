import { normalize, type StreamEvent, sendResponse, task } from "../protocol/a2a.ts";
import { KIB } from "../protocol/bytes.ts";
import { ORIGIN_HEADER } from "../protocol/ids.ts";
import type { JsonObject } from "../protocol/json.ts";
import { refusalOfRpcError } from "../protocol/json-rpc.ts";
import { Refusal } from "../protocol/refusal.ts";
import { type SigningIdentity, signRequest } from "../protocol/signed-request.ts";
import type { Reach } from "../protocol/url-guard.ts";
import { validate } from "../protocol/validate.ts";
import { exchange, type Link, readAnswer, refusalOfStatus } from "./link.ts";
import { PUSH_TIMEOUT_MS } from "./push.ts";

/**
 * A Postern identity on another node: plain A2A, signed. `pushUrl` is absent if it cannot reach this node.
 * `onMoved` runs when an answer says that the other node goes by another origin now.
 */
export function nodeLink(
  url: string,
  who: SigningIdentity,
  reach: Reach,
  pushUrl: string | undefined,
  onMoved: () => Promise<void>,
): Link {
  async function rpc(method: string, params: JsonObject): Promise<unknown> {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const headers = {
      "Content-Type": "application/json",
      "A2A-Version": "1.0",
      ...signRequest(who, { method: "POST", url, body }),
    };
    const { status, headers: answered, body: received } = await exchange({ url, headers, body, reach });
    const { origin } = new URL(url);
    if ((answered.get(ORIGIN_HEADER) ?? origin) !== origin) await onMoved();
    const answer = readAnswer(received);
    if (answer?.jsonrpc === "2.0" && answer.error) throw refusalOfRpcError(answer.error);
    if (status >= 400) throw refusalOfStatus(status, url);
    if (!answer) throw new Refusal("bad_answer", "The other node's answer is not JSON-RPC.");
    return normalize(answer.result);
  }
  return {
    send: async (message, waitForResult) =>
      validate(
        sendResponse,
        await rpc("SendMessage", { message, configuration: sendOptions(waitForResult) }),
        "bad_answer",
      ),
    get: async (id, historyLength) =>
      validate(task, await rpc("GetTask", { id, historyLength }), "bad_answer"),
    cancel: async (id) => validate(task, await rpc("CancelTask", { id }), "bad_answer"),
    subscribe: pushUrl
      ? (taskId, afterSeq) =>
          rpc("CreateTaskPushNotificationConfig", { taskId, id: PEER_PUSH_ID, url: pushUrl, afterSeq })
      : undefined,
  };
}

/** Tells a requester's node that a task has changed. It reads the task itself. */
export async function sendNotice(url: string, who: SigningIdentity, event: StreamEvent, reach: Reach) {
  const body = JSON.stringify(event);
  const proof = signRequest(who, { method: "POST", url, body });
  const headers = { "Content-Type": "application/a2a+json", ...proof };
  const { status } = await exchange({ url, headers, body, reach, timeoutMs: PUSH_TIMEOUT_MS }, 64 * KIB);
  if (status >= 400) throw refusalOfStatus(status, url);
}

export const PEER_PUSH_ID = "requester";

/** How much history a requester asks for at first. It asks for all of it only if it finds a gap. */
export const RECENT_MESSAGES = 8;

/** A call's history is only its arguments, which the requester has. */
export const sendOptions = (waitForResult: boolean) => ({
  returnImmediately: !waitForResult,
  historyLength: waitForResult ? 0 : RECENT_MESSAGES,
});
