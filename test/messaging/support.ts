import { expect } from "vitest";
import { outcomeOf, stateOf, type Task } from "../../src/client/index.ts";
import type { TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";

export const withPolicy = (policy: string, more: object = {}) => ({ inbound: { policy, ...more } });

/** A refusal's reason, or else the outcome. */
export const fateOf = (sent: Task) => sent.metadata?.["anet.reason"] ?? outcomeOf(sent);

export const unreadTexts = async (who: TestIdentity) =>
  (await who.run("inbox.list", { limit: 200 })).messages.map(({ text }) => text);

export async function endOf(who: TestIdentity, id: string) {
  await expect
    .poll(async () => stateOf(await who.run("task.get", { id })), PATIENTLY)
    .toMatch(/completed|rejected|canceled/);
  return who.run("task.get", { id });
}

/** Makes the identity's deadlines due, and its alarm ring, as if their time had come. */
export async function expireAll(node: TestNode, who: TestIdentity): Promise<void> {
  await node.sql(who.aid, "UPDATE jobs SET due_at = 1 WHERE kind = 'expire'");
  await who.run("broadcast.send", { to: [`aid_${"0".repeat(64)}`], text: "This starts from the alarm." });
}
