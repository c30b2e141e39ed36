import { barePeer, newPrivateKey, verifyTask } from "../../src/client/index.ts";
import type { TestNode } from "../../test/support/node.ts";
import { serving } from "../../test/support/service.ts";
import { type Load, ROOMY_LIMITS, SKILL } from "./load.ts";

/** A new identity that serves the echo capability, and how a stranger with a bare key calls it. */
export async function echoProvider(node: TestNode, echoUrl: string, price = 0) {
  const { inbound, modules } = serving(SKILL, echoUrl, { limits: ROOMY_LIMITS, capability: { price } });
  const provider = await node.identity("provider", {
    inbound: { ...inbound, strangers_per_day: 1e9, strangers_mib_per_day: 1e6 },
    modules,
  });
  const target: Pick<Load, "url" | "credentials" | "check"> = {
    url: provider.url,
    credentials: barePeer(newPrivateKey()).credentials,
    check: (task) => verifyTask(task),
  };
  return { provider, target };
}
