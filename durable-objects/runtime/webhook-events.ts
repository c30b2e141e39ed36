import { postAnnouncement } from "../../src/outbound/operator-webhook.ts";
import type { Reach } from "../../src/protocol/url-guard.ts";
import { logFault } from "./log.ts";
import { backoffMs, type Settle } from "./outbox.ts";

/** With doubling waits of an hour at most, about a day. */
const ATTEMPTS = 36;

/** One attempt of the job that posts an event. It ends at once if the webhook has been taken away. */
export async function sendEvent(
  webhook: { url: string; secret: string } | undefined,
  { id, body }: { id: string; body: string },
  attempt: number,
  reach: Reach,
): Promise<Settle> {
  const posted = webhook ? await postAnnouncement(webhook, id, body, reach) : "taken";
  return () => {
    if (posted === "taken") return;
    // A refusal is retried too: the operator may yet mend the URL or the secret.
    if (attempt < ATTEMPTS) return { retryInMs: backoffMs(attempt) };
    logFault("announcement_dropped", undefined, { id, attempt });
  };
}
