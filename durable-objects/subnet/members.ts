// What agents ask of a subnet that is there.
import { eq } from "drizzle-orm";
import { findJobs } from "../../src/directory/market.ts";
import { toText } from "../../src/protocol/bytes.ts";
import { randomBytes } from "../../src/protocol/crypto.ts";
import { verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { hasPlace, noSuchSubnet } from "../../src/protocol/subnet.ts";
import { isoTime } from "../../src/protocol/time.ts";
import { urlProblem } from "../../src/protocol/url-guard.ts";
import { readDirectory } from "../runtime/directory.ts";
import { callerReach } from "../runtime/env.ts";
import { isInSubnet } from "../runtime/notices.ts";
import { addressOf, isRetired, pinVisitor } from "../runtime/visitors.ts";
import { makeMove, saveRow } from "./changes.ts";
import { changeCharter, type GroupHandlers } from "./context.ts";
import { admissions } from "./schema.ts";
import {
  admissionOf,
  callersRow,
  checkMember,
  checkOwner,
  IS_MEMBER,
  rowOf,
  rowsWhere,
  viewOf,
} from "./view.ts";

const LISTS = {
  allowlist: eq(admissions.allowed, true),
  requests: eq(admissions.state, "requested"),
  invitations: eq(admissions.state, "invited"),
};

export const memberHandlers = {
  "subnet.get": (group, _key, call) => {
    if (!hasPlace(callersRow(group, call))) call.leaveNoTrace();
    return viewOf(group, call.caller.id);
  },

  "subnet.has": (group, { aid, keys }, call) => {
    if (call.caller.role !== "node") checkMember(group, call);
    // A door asks this for each stranger who knocks.
    call.leaveNoTrace();
    const isMember = rowOf(group, aid).state === "member";
    return { member: isMember && !(keys && isRetired(group.store, verifyKeyHistory(keys))) };
  },

  // The caller's keys are pinned after any request that leaves a trace.
  "subnet.announce": (group, { node }, call) => {
    const row = callersRow(group, call);
    if (hasPlace(row)) saveRow(group, { ...row, url: addressOf(group.env, call, node) ?? row.url });
    else call.leaveNoTrace();
    return {};
  },

  "subnet.members": (group, _key, call) => {
    checkMember(group, call);
    return {
      members: rowsWhere(group, IS_MEMBER).map(({ aid, url, since }) => ({
        aid,
        url,
        since: isoTime(since),
      })),
    };
  },

  "subnet.jobs": (group, { id, ...query }, call) => {
    checkMember(group, call);
    return () => readDirectory(group.env, (db) => findJobs(db, query, id));
  },

  "subnet.join": (group, { node, note }, call) => {
    const { aid } = callersRow(group, call);
    const { parent } = group.charter.get();
    const join = () => {
      makeMove(group, "join", aid, { note, url: addressOf(group.env, call, node) });
      return viewOf(group, aid);
    };
    if (!parent) return join();
    call.leaveNoTrace();
    return async () => {
      if (!(await isInSubnet(group.env, parent, call.caller)))
        throw new Refusal("forbidden", `Join its parent first: postern subnet join ${parent}`);
      return group.store.commit(() => {
        if (group.charter.get().stage !== "live") throw noSuchSubnet();
        callersRow(group, call);
        pinVisitor(group, call);
        return join();
      });
    };
  },

  "subnet.leave": (group, _key, call) => {
    const row = callersRow(group, call);
    if (!hasPlace(row)) call.leaveNoTrace();
    return admissionOf(makeMove(group, "leave", row.aid, {}));
  },

  "subnet.admit": (group, { aid, move, note }, call) => {
    checkOwner(group, call);
    return admissionOf(makeMove(group, move, aid, { note }));
  },

  "subnet.admissions": (group, { list }, call) => {
    checkOwner(group, call);
    return { admissions: rowsWhere(group, LISTS[list]).map(admissionOf) };
  },

  "subnet.harness": (group, { id, url, secret = `whsec_${toText(randomBytes(32), "base64")}` }, call) => {
    checkOwner(group, call);
    const problem = url !== null && urlProblem(url, callerReach(group.env));
    if (problem) throw new Refusal("bad_request", `The harness's URL ${problem}.`);
    changeCharter(group, {
      webhook: url ? group.vault.sealText(`harness:${id}`, { url, secret }) : undefined,
    });
    return { id, url, secret: url ? secret : undefined };
  },
} satisfies GroupHandlers;
