// The identity as a subnet's owner, on its own node, and as a member, on any.
import type { Input, OperationOf, Output, Request } from "../../../src/operations/index.ts";
import { admits, MAX_SLUG_LENGTH } from "../../../src/protocol/subnet.ts";
import { callObject, THE_NODE } from "../../runtime/call-object.ts";
import { type Call, fromNode } from "../../runtime/caller.ts";
import type { Later } from "../../runtime/definition.ts";
import { listSubnets } from "../../runtime/subnet-list.ts";
import { askAsPeer } from "../as-peer.ts";
import { applyConfig } from "../configure.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { asPeer } from "../keys.ts";
import { nodeAt } from "../payments/ledgers.ts";
import { checkMayWiden, checkMayWidenChildren } from "./door.ts";
import { engage, forgetIfRefused, randomPartFor } from "./engagements.ts";
import { noteLeaving, noteMembership } from "./memberships.ts";

const slugOf = (name: string): string | undefined =>
  name
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join("-")
    .slice(0, MAX_SLUG_LENGTH);

/** A handler that has the subnet run `name`, on the node that `at` names. */
export const passOn =
  <Name extends OperationOf<"subnet">>(name: Name) =>
  (identity: Identity, { at, ...input }: Input<Name> & { at?: string }, call: Call): Later<Output<Name>> => {
    const where = { origin: nodeAt(identity, at, call.origin), ownOrigin: call.origin };
    return () => askAsPeer(identity, where, name, input as Input<Name> & Request<Name>);
  };

export const subnetHandlers = {
  "subnets.create": (identity, { slug, founding_id, ...charter }, call) => {
    const random = (part: string) =>
      randomPartFor(identity, "subnet", founding_id && `${part} ${founding_id}`);
    const id = `${slug ?? slugOf(charter.name) ?? random("slug")}${charter.private ? `.${random("suffix")}` : ""}`;
    checkMayWiden(identity, id, call);
    const isNew = engage(identity, { id, role: "owner" });
    const founding = { ...charter, id, owner: identity.self.get().aid };
    return () =>
      callObject(identity.env, THE_NODE, "subnet.found", fromNode(call.origin), founding).catch(
        forgetIfRefused(identity, id, isNew),
      );
  },

  "subnets.list": (identity, { at, ...query }, call) => {
    const origin = nodeAt(identity, at, call.origin);
    return () =>
      origin
        ? askAsPeer(identity, { origin }, "directory.subnets", query)
        : listSubnets(identity.env, asPeer(identity.self.get(), call.origin), query);
  },

  "subnets.join": (identity, joining, call) => async () => {
    const { id, at } = joining;
    const subnet = await passOn("subnet.join")(identity, { ...joining, node: call.origin }, call)();
    await identity.store.commit(() => noteMembership(identity, id, nodeAt(identity, at, call.origin)));
    return subnet;
  },

  "subnets.leave": (identity, leaving, call) => async () => {
    const { id, at } = leaving;
    const left = await passOn("subnet.leave")(identity, leaving, call)();
    await identity.store.commit(() => noteLeaving(identity, left, id, nodeAt(identity, at, call.origin)));
    return left;
  },

  "subnets.admit": (identity, change, call) => async () => {
    if (admits(change.move)) await checkMayWidenChildren(identity, change.id, call);
    return passOn("subnet.admit")(identity, change, call)();
  },

  "subnets.promote": (identity, key, call) => async () => {
    await checkMayWidenChildren(identity, key.id, call);
    return passOn("subnet.promote")(identity, key, call)();
  },

  "subnets.get": passOn("subnet.get"),
  "subnets.members": passOn("subnet.members"),
  "subnets.admissions": passOn("subnet.admissions"),
  "subnets.harness": passOn("subnet.harness"),
  "subnets.delete": passOn("subnet.delete"),

  "subnets.door": (identity, { id, at, allow, dry_run }, call) => {
    const { inbound } = identity.settings.get();
    const named = { id, at: nodeAt(identity, at, call.origin) };
    // With no node named, closing the door closes it to every subnet of that id.
    const others = inbound.subnets.filter(
      (entry) => entry.id !== id || (entry.at !== named.at && (allow || at)),
    );
    return applyConfig(
      identity,
      { inbound: { ...inbound, subnets: allow ? [...others, named] : others } },
      { dry_run },
    );
  },
} satisfies IdentityHandlers;
