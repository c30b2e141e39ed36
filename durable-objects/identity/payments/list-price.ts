import { ledgerOnCard } from "../../../src/protocol/card.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { askAsPeer, isInconclusive } from "../as-peer.ts";
import type { Identity } from "../context.ts";
import { placeOf, signedCardOf } from "../signed-cards.ts";
import type { StoredTask } from "../tasks/task-table.ts";

/**
 * What the provider's signed card asks for the task's skill on that ledger; undefined if it gives no
 * such price. Throws `unavailable` if the provider did not answer.
 */
export async function listPriceOf(identity: Identity, task: StoredTask, ledger: string) {
  const { url, origin: ownOrigin } = task.notes;
  try {
    const card = await askAsPeer(identity, placeOf({ id: task.peer, url }, ownOrigin), "a2a.card", {});
    const signed =
      ledgerOnCard(card) === ledger ? signedCardOf(identity, task.peer, card, ownOrigin) : undefined;
    return signed?.signer.skills.find(({ id }) => id === task.skill)?.price;
  } catch (error) {
    if (isInconclusive(error))
      throw new Refusal("unavailable", `The card of ${task.peer} could not be read; nothing was paid.`);
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
