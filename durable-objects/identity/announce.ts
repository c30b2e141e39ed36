// Telling the operator, by webhook, that something needs a person.
import { randomId } from "../../src/protocol/crypto.ts";
import { isoTime } from "../../src/protocol/time.ts";
import { operatorReach } from "../runtime/env.ts";
import type { Settle } from "../runtime/outbox.ts";
import { sendEvent } from "../runtime/webhook-events.ts";
import type { Identity, IdentityJobs } from "./context.ts";

/**
 * In the commit that causes it; does nothing if no webhook is set. `data` is for ids, amounts, times and
 * the command to run. It must hold no words of another party: it ends up in chat rooms and prompts.
 */
export function announce(
  { settings, outbox, self, store }: Identity,
  type: `${string}.${string}`,
  data: Record<string, string | number | undefined>,
): void {
  if (!settings.get().config.operator_webhook) return;
  const id = `msg_${randomId()}`;
  const event = { type, timestamp: isoTime(store.now()), data: { aid: self.get().aid, ...data } };
  outbox.add(`announce:${id}`, "announce", { id, body: JSON.stringify(event) });
}

export function sendAnnouncement(
  { settings, env }: Identity,
  event: IdentityJobs["announce"],
  attempt: number,
): Promise<Settle> {
  const { config, tokens } = settings.get();
  const webhook = config.operator_webhook;
  const secret = webhook && tokens[webhook.secret_file];
  return sendEvent(secret ? { url: webhook.url, secret } : undefined, event, attempt, operatorReach(env));
}
