import { verifyCard } from "../../../src/protocol/card.ts";
import { extendsHistory } from "../../../src/protocol/key-history.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { X402_EXTENSIONS } from "../../../src/protocol/x402.ts";
import type { Identity } from "../context.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { askAsPeer } from "./ledgers.ts";

/**
 * What the provider's signed card asks for the task's skill on that ledger; undefined if it gives no
 * such price. Throws `unavailable` if the provider did not answer.
 */
export async function listPriceOf(identity: Identity, task: StoredTask, ledger: string) {
  const { url, origin: ownOrigin } = task.notes;
  try {
    const provider = { origin: url && new URL(url).origin, aid: task.peer, ownOrigin };
    const card = await askAsPeer(identity, provider, "a2a.card", {});
    const signer = verifyCard(card);
    const pinned = identity.peers.keysOf(task.peer);
    if (signer?.aid !== task.peer || (pinned && !extendsHistory(signer.history, pinned))) return undefined;
    const x402 = card.capabilities?.extensions?.find(({ uri }) => uri === X402_EXTENSIONS[0]);
    return x402?.params?.network === ledger
      ? signer.skills.find(({ id }) => id === task.skill)?.price
      : undefined;
  } catch (error) {
    if (error instanceof Refusal && error.code !== "unavailable") return undefined;
    throw error;
  }
}
