import { totalUsage } from "../../src/operations/usage.ts";
import { unlessUnknownAgent } from "../../src/protocol/refusal.ts";
import { callObject, THE_NODE } from "../runtime/call-object.ts";
import { fromNode } from "../runtime/caller.ts";
import { usageOf } from "../runtime/usage.ts";
import type { HubHandlers } from "./context.ts";
import { identitiesAfter } from "./upkeep.ts";

export const usageHandlers = {
  "node.usage": (hub, { after, limit }, call) => {
    const { store, outbox, env } = hub;
    // So that it still answers when nothing can be written.
    call.leaveNoTrace();
    const page = identitiesAfter(hub, after ?? "", limit);
    const own = after ? [] : [usageOf(store, { outbox: 0, stuck: outbox.stuck() })];
    const envelope = fromNode(call.origin);
    return async () => {
      const others = await Promise.all([
        ...(after ? [] : [callObject(env, THE_NODE, "ledger.meter", envelope, {})]),
        ...page.map((aid) => callObject(env, aid, "identity.meter", envelope, {}).catch(unlessUnknownAgent)),
      ]);
      return { ...totalUsage([...own, ...others.flatMap((usage) => usage ?? [])]), next: page[limit - 1] };
    };
  },
} satisfies HubHandlers;
