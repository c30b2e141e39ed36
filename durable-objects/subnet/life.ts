// A subnet's founding and end, and its ties to a parent, to children and to a job.

import { agentUrl } from "../../src/protocol/ids.ts";
import { agreeOn } from "../../src/protocol/json.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { noSuchSubnet } from "../../src/protocol/subnet.ts";
import { isoTime, MINUTE_MS } from "../../src/protocol/time.ts";
import { callObject, THE_NODE } from "../runtime/call-object.ts";
import { fromNode } from "../runtime/caller.ts";
import { dissolve, saveRow } from "./changes.ts";
import {
  type Charter,
  changeCharter,
  type Group,
  type GroupHandlers,
  saveCharter,
  storedCharter,
} from "./context.ts";
import { tellHarness } from "./harness.ts";
import { checkOwner, rowOf, viewOf } from "./view.ts";

const MAX_CHILDREN = 100;

/** A founding that has taken this long was cut off, and its id is free. */
const FOUNDING_MS = MINUTE_MS;

async function attach(
  { env }: Group,
  { id, owner, job, parent, origin, private: hidden }: Charter,
): Promise<void> {
  if (job) await callObject(env, THE_NODE, "job.attach", fromNode(origin), { id: job, subnet: id, owner });
  if (parent)
    await callObject(env, THE_NODE, "subnet.adopt", fromNode(origin), {
      id: parent,
      child: id,
      owner,
      private: hidden,
    });
}

async function finishFounding(group: Group, charter: Charter) {
  const { owner, origin, created_at } = charter;
  const isAt = (stage: Charter["stage"]) => {
    const stored = storedCharter(group);
    return stored?.stage === stage && stored.created_at === created_at;
  };
  await attach(group, charter).catch(async (error) => {
    await group.store.commit(() => isAt("founding") && saveCharter(group, false));
    throw error;
  });
  return group.store.commit(() => {
    if (isAt("live")) return viewOf(group, owner);
    if (!isAt("founding")) throw new Refusal("conflict", "The subnet's job or parent has just ended.");
    changeCharter(group, { stage: "live" });
    saveRow(group, { ...rowOf(group, owner), state: "member", url: agentUrl(origin, owner) });
    group.outbox.add("index", "index", {});
    return viewOf(group, owner);
  });
}

/** An id that is in use is refused, except to a retry of the request that took it, which finishes its work. */
function repeatFounding(group: Group, earlier: Charter, wanted: Charter) {
  const terms = ["owner", "name", "description", "private", "join_policy", "parent", "job"] as const;
  if (earlier.stage === "dissolved" || !agreeOn(terms, earlier, wanted))
    throw new Refusal("conflict", `The id ${wanted.id} is taken on this node. Choose another with --slug.`);
  return earlier.stage === "founding" ? () => finishFounding(group, earlier) : viewOf(group, earlier.owner);
}

export const lifeHandlers = {
  "subnet.found": (group, { join_policy, ...given }, { origin }) => {
    const [earlier, now] = [storedCharter(group), group.store.now()];
    if (given.private && join_policy === "open")
      throw new Refusal("bad_request", "A private subnet cannot be open to all; leave out the join policy.");
    const charter: Charter = {
      ...given,
      origin,
      join_policy: join_policy ?? (given.private ? "approval" : "open"),
      created_at: isoTime(now),
      stage: "founding",
      children: [],
    };
    if (earlier && (earlier.stage !== "founding" || Date.parse(earlier.created_at) + FOUNDING_MS > now))
      return repeatFounding(group, earlier, charter);
    saveCharter(group, charter);
    return () => finishFounding(group, charter);
  },

  "subnet.adopt": (group, { child, owner, private: hidden }) => {
    const { id, parent, children, private: isPrivate } = group.charter.get();
    if (rowOf(group, owner).state !== "member")
      throw isPrivate
        ? noSuchSubnet()
        : new Refusal("forbidden", `Join the parent first: postern subnet join ${id}`);
    if (parent) throw new Refusal("conflict", `${id} is a child itself, and subnets nest one level deep.`);
    if (isPrivate && !hidden)
      throw new Refusal("conflict", "The child of a private subnet needs --private too.");
    if (children.length >= MAX_CHILDREN)
      throw new Refusal("conflict", `${id} has ${MAX_CHILDREN} children already.`);
    changeCharter(group, { children: [...new Set([...children, child])] });
    return {};
  },

  "subnet.disown": (group, { child }) => {
    changeCharter(group, { children: group.charter.get().children.filter((id) => id !== child) });
    return {};
  },

  "subnet.recheck": ({ outbox }, { aid }) => {
    outbox.add(`recheck:${aid}`, "recheck", { aid });
    return {};
  },

  "subnet.dissolve": (group, { ended }) => {
    const { stage, parent, job, owner } = group.charter.get();
    if (stage !== "dissolved" && [parent, job, owner].includes(ended)) dissolve(group);
    return {};
  },

  "subnet.relist": ({ outbox }) => {
    outbox.add("index", "index", {});
    return {};
  },

  "subnet.event": (group, { event, type, data }) => {
    tellHarness(group, type, data, event);
    return {};
  },

  "subnet.promote": (group, _key, call) => {
    checkOwner(group, call);
    changeCharter(group, { job: undefined });
    return viewOf(group, call.caller.id);
  },

  "subnet.delete": (group, { id }, call) => {
    checkOwner(group, call);
    dissolve(group);
    return { id, deleted: true };
  },
} satisfies GroupHandlers;
