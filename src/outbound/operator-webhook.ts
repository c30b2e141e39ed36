// Standard Webhooks (standardwebhooks.com), so that any of its libraries can check what the node sends.
import { Webhook } from "standardwebhooks";
import type { Reach } from "../protocol/url-guard.ts";
import { type Posted, post } from "./push.ts";

/** Each attempt is signed afresh, since a receiver refuses an old timestamp; `id` is the same in all. */
export function postAnnouncement(
  { url, secret }: { url: string; secret: string },
  id: string,
  body: string,
  reach: Reach,
): Promise<Posted> {
  const now = new Date();
  const headers = {
    "Content-Type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Webhook(secret).sign(id, now, body),
  };
  return post(url, headers, body, reach);
}
