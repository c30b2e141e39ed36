import { count, eq, type SQL } from "drizzle-orm";
import { Refusal } from "../../src/protocol/refusal.ts";
import {
  type Admission,
  hasPlace,
  NO_PLACE,
  noSuchSubnet,
  type Subnet,
  seesPrivate,
} from "../../src/protocol/subnet.ts";
import { isoTime } from "../../src/protocol/time.ts";
import type { Call } from "../runtime/caller.ts";
import type { Group } from "./context.ts";
import { webhookOf } from "./harness.ts";
import { type AdmissionRow, admissions } from "./schema.ts";

export const rowOf = ({ store }: Group, aid: string): AdmissionRow =>
  store.db.select().from(admissions).where(eq(admissions.aid, aid)).get() ?? {
    ...NO_PLACE,
    aid,
    note: null,
    url: null,
    since: store.now(),
  };

export const rowsWhere = ({ store }: Group, where?: SQL): AdmissionRow[] =>
  store.db.select().from(admissions).where(where).orderBy(admissions.since).all();

export const countWhere = ({ store }: Group, where: SQL): number =>
  store.db.select({ count: count() }).from(admissions).where(where).get()?.count ?? 0;

export const IS_MEMBER = eq(admissions.state, "member");

export const admissionOf = ({ aid, state, allowed, note, since }: AdmissionRow): Admission => ({
  aid,
  state,
  allowed,
  note: note ?? undefined,
  since: isoTime(since),
});

/** Precedes every other refusal, so that none of them tells an outsider that a private subnet exists. */
export function callersRow(group: Group, { caller }: Call): AdmissionRow {
  const row = rowOf(group, caller.id);
  if (group.charter.get().private && !seesPrivate(row)) throw noSuchSubnet();
  return row;
}

export function checkMember(group: Group, call: Call): void {
  if (callersRow(group, call).state !== "member")
    throw new Refusal("forbidden", `That is for members: postern subnet join ${group.charter.get().id}`);
}

export function checkOwner(group: Group, call: Call): void {
  if (callersRow(group, call).aid !== group.charter.get().owner)
    throw new Refusal("forbidden", "Only the subnet's owner may do that.");
}

export function viewOf(group: Group, viewer: string): Subnet {
  const {
    id,
    name,
    description,
    owner,
    join_policy,
    parent,
    job,
    created_at,
    private: hidden,
  } = group.charter.get();
  const row = rowOf(group, viewer);
  const webhook = viewer === owner ? webhookOf(group) : undefined;
  return {
    ...{ id, name, description, owner, private: hidden, join_policy, parent, job, created_at },
    lifecycle: job ? "task_scoped" : "persistent",
    members: countWhere(group, IS_MEMBER),
    admission: hasPlace(row) ? admissionOf(row) : undefined,
    harness: webhook && new URL(webhook.url).origin,
  };
}
