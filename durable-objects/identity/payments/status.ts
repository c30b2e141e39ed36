import type { JsonObject } from "../../../src/protocol/json.ts";
import { X402 } from "../../../src/protocol/x402.ts";
import type { Change } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { noticeOn } from "../tasks/view.ts";

const SHOWN = [X402.status, X402.required, X402.error, X402.receipts];

/** What stops being true once a quote no longer waits for an answer. */
export const NOT_WAITING = {
  [X402.required]: undefined,
  [X402.error]: undefined,
  "anet.effect_status": undefined,
  "anet.reason": undefined,
  "anet.spend_refusal": undefined,
};

/** The change with a status message that repeats the x402 keys, since that is where x402 clients look. */
export function withStatusMessage(
  task: Pick<StoredTask, "id" | "contextId" | "facts">,
  change: Change,
  text: string,
) {
  const facts = { ...task.facts, ...change.facts };
  const metadata: JsonObject = {};
  for (const key of SHOWN) if (facts[key] !== undefined) metadata[key] = facts[key];
  return { ...change, notice: { ...(change.notice ?? noticeOn(task, text)), metadata } } satisfies Change;
}
