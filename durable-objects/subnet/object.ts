import { DurableObject } from "cloudflare:workers";
import migrations from "../../migrations/subnet/migrations.js";
import type { OperationOf } from "../../src/operations/index.ts";
import { noSuchSubnet } from "../../src/protocol/subnet.ts";
import type { Envelope } from "../runtime/caller.ts";
import type { Definition } from "../runtime/definition.ts";
import type { Env } from "../runtime/env.ts";
import { Host } from "../runtime/host.ts";
import { sendNotice } from "../runtime/notices.ts";
import { identifyVisitor, pinVisitor } from "../runtime/visitors.ts";
import { indexSubnet, recheck } from "./changes.ts";
import { type Group, type GroupJobs, openGroup } from "./context.ts";
import { sendToHarness } from "./harness.ts";
import { lifeHandlers } from "./life.ts";
import { memberHandlers } from "./members.ts";

const subnet: Definition<Group, OperationOf<"subnet">, GroupJobs> = {
  migrations,
  founding: { operation: "subnet.found", absent: noSuchSubnet },
  open: openGroup,
  authenticate: ({ store, charter }, credential) =>
    identifyVisitor(store, credential, () => charter.get().owner),
  restrict({ charter }, operation) {
    if (operation !== "subnet.found" && operation !== "subnet.dissolve" && charter.get().stage !== "live")
      throw noSuchSubnet();
  },
  acted: pinVisitor,
  handlers: { ...lifeHandlers, ...memberHandlers },
  jobs: { index: indexSubnet, recheck, notify: sendNotice, harness: sendToHarness },
};

/** One for each subnet: who is in it, and who may come in. */
export class SubnetObject extends DurableObject<Env> {
  readonly #host = new Host(this.ctx, this.env, subnet);

  run(operation: OperationOf<"subnet">, envelope: Envelope, input: unknown) {
    return this.#host.run(operation, envelope, input);
  }

  override alarm() {
    return this.#host.alarm();
  }
}
