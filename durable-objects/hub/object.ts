import { DurableObject } from "cloudflare:workers";
import migrations from "../../migrations/hub/migrations.js";
import type { OperationOf } from "../../src/operations/index.ts";
import { type Envelope, nodeWideCaller } from "../runtime/caller.ts";
import type { Definition } from "../runtime/definition.ts";
import type { Env } from "../runtime/env.ts";
import { endHold } from "../runtime/holds.ts";
import { Host } from "../runtime/host.ts";
import type { Hub, HubJobs } from "./context.ts";
import { hubsHandlers, markOfficial } from "./hubs.ts";
import { foundIdentity, identityHandlers } from "./identities.ts";
import { joiningHandlers, tellStanding } from "./joining.ts";
import { objectHandlers, releaseUnclaimed, resumeHub } from "./objects.ts";
import { keepUp } from "./upkeep.ts";
import { usageHandlers } from "./usage.ts";
import { syncVendor, vendorListHandlers } from "./vendors.ts";

const hub: Definition<Hub, OperationOf<"hub">, HubJobs> = {
  migrations,
  inUseOnce: "identities",
  open: (runtime) => runtime,
  authenticate: (_hub, credential) => nodeWideCaller(credential),
  restored: resumeHub,
  reconcile: releaseUnclaimed,
  handlers: {
    ...objectHandlers,
    ...identityHandlers,
    ...joiningHandlers,
    ...hubsHandlers,
    ...usageHandlers,
    ...vendorListHandlers,
  },
  jobs: { found: foundIdentity, tell: tellStanding, mark: markOfficial, upkeep: keepUp, syncVendor, endHold },
};

/** One for each node: its identities, its invites, and the hubs that its directory follows. */
export class HubObject extends DurableObject<Env> {
  readonly #host = new Host(this.ctx, this.env, hub);

  run(operation: OperationOf<"hub">, envelope: Envelope, input: unknown) {
    return this.#host.run(operation, envelope, input);
  }

  override alarm() {
    return this.#host.alarm();
  }
}
