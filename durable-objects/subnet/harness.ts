// The webhook through which an organisation's own system follows a subnet.
import { ANNOUNCEMENT_ATTEMPTS, postAnnouncement } from "../../src/outbound/operator-webhook.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import { isoTime } from "../../src/protocol/time.ts";
import { callerReach } from "../runtime/env.ts";
import { logFault } from "../runtime/log.ts";
import { backoffMs, type Settle } from "../runtime/outbox.ts";
import type { Group, GroupJobs } from "./context.ts";

export function webhookOf({ charter, vault }: Group): { url: string; secret: string } | undefined {
  const { id, webhook } = charter.get();
  return webhook ? vault.openText(`harness:${id}`, webhook) : undefined;
}

/** In the commit that causes it. `data` is for ids alone, never anyone's words. */
export function tellHarness(
  group: Group,
  type: string,
  data: Record<string, string>,
  id = `msg_${randomId()}`,
): void {
  const { id: subnet, webhook } = group.charter.get();
  if (!webhook) return;
  const event = { type, timestamp: isoTime(group.store.now()), data: { subnet, ...data } };
  group.outbox.add(`harness:${id}`, "harness", { id, body: JSON.stringify(event) });
}

export async function sendToHarness(
  group: Group,
  { id, body }: GroupJobs["harness"],
  attempt: number,
): Promise<Settle> {
  const webhook = webhookOf(group);
  const posted = webhook ? await postAnnouncement(webhook, id, body, callerReach(group.env)) : "taken";
  return () => {
    if (posted === "taken") return;
    if (attempt < ANNOUNCEMENT_ATTEMPTS) return { retryInMs: backoffMs(attempt) };
    logFault("announcement_dropped", undefined, { id, attempt });
  };
}
