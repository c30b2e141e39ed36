// The webhook through which an organisation's own system follows a subnet.
import { randomId } from "../../src/protocol/crypto.ts";
import { isoTime } from "../../src/protocol/time.ts";
import { callerReach } from "../runtime/env.ts";
import type { Settle } from "../runtime/outbox.ts";
import { sendEvent } from "../runtime/webhook-events.ts";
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

export const sendToHarness = (group: Group, event: GroupJobs["harness"], attempt: number): Promise<Settle> =>
  sendEvent(webhookOf(group), event, attempt, callerReach(group.env));
