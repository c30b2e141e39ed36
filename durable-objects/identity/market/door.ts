// The subnets that the operator has allowed. Each is asked when a stranger writes, so an eviction counts at once.
import type { Message } from "../../../src/protocol/a2a.ts";
import { readCall } from "../../../src/protocol/capability-call.ts";
import { Refusal, unlessAbsent } from "../../../src/protocol/refusal.ts";
import { Call } from "../../runtime/caller.ts";
import type { Later } from "../../runtime/definition.ts";
import { askAsPeer } from "../as-peer.ts";
import type { Identity } from "../context.ts";
import { nodeAt } from "../payments/ledgers.ts";

function dependsOnSubnets({ settings, peers, tasks }: Identity, message: Message, { caller }: Call): boolean {
  const { subnets, policy } = settings.get().inbound;
  if (subnets.length === 0 || policy === "open" || caller.role !== "peer" || peers.get(caller.id).list)
    return false;
  if (!message.taskId) return !readCall(message);
  const task = tasks.find("provider", message.taskId);
  return task?.peer === caller.id && !task.skill && !task.notes.approved && !task.notes.job;
}

/** A subnet that does not answer lets nobody in. */
async function sharesSubnet(identity: Identity, { caller, origin }: Call): Promise<boolean> {
  const asked = identity.settings.get().inbound.subnets.map(async ({ id, at }) => {
    const where = { origin: nodeAt(identity, at, origin) };
    const sender = { id, aid: caller.id, keys: caller.history?.encoded };
    if (!(await askAsPeer(identity, where, "subnet.has", sender)).member) throw new Error("No member");
  });
  return Promise.any(asked).then(
    () => true,
    () => false,
  );
}

/** Runs `receive`, once the fact that admission needs of this sender is known. */
export function knowingSubnets<Value extends object>(
  identity: Identity,
  message: Message,
  call: Call,
  receive: (call: Call) => Value | Later<Value>,
): Value | Later<Value> {
  if (!dependsOnSubnets(identity, message, call)) return receive(call);
  // Text that is let in is known again by its message id, so a replay adds nothing.
  call.leaveNoTrace();
  return async () => {
    const caller = { ...call.caller, inAllowedSubnet: await sharesSubnet(identity, call) };
    const known = new Call(caller, call.origin, call.nonce);
    const outcome = await identity.store.commit(() => {
      const received = receive(known);
      if (known.trace !== "none" && caller.history) identity.peers.pin(caller.history);
      return received;
    });
    return typeof outcome === "function" ? outcome() : outcome;
  };
}

const opensDoor = (id: string) =>
  new Refusal(
    "forbidden",
    `${id} opens this identity's door, so only the operator lets agents into it or prolongs it.`,
  );

/** Whoever fills an allowed subnet, or makes it last, widens the door. */
export function checkMayWiden({ settings }: Identity, id: string, { caller }: Call): void {
  if (caller.role !== "operator" && settings.get().inbound.subnets.some((allowed) => allowed.id === id))
    throw opensDoor(id);
}

/** The same for a subnet that exists, and so may be the way into an allowed child. */
export async function checkMayWidenChildren(identity: Identity, id: string, call: Call): Promise<void> {
  checkMayWiden(identity, id, call);
  if (call.caller.role === "operator") return;
  const local = identity.settings
    .get()
    .inbound.subnets.filter(({ at }) => !nodeAt(identity, at, call.origin));
  const allowed = await Promise.all(
    local.map((child) => askAsPeer(identity, {}, "subnet.get", { id: child.id }).catch(unlessAbsent)),
  );
  if (allowed.some((child) => child?.parent === id)) throw opensDoor(id);
}
