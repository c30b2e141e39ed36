// Every change of who is in passes through here, and with it the index, the children and the harness.
import { eq, or, type SQL } from "drizzle-orm";
import { inDirectory } from "../../src/directory/database.ts";
import { writeEntries } from "../../src/directory/market.ts";
import { admissionEntry, subnetEntry } from "../../src/directory/market-entries.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import {
  hasPlace,
  MAX_MEMBERS,
  MAX_REQUESTS,
  type Move,
  NO_PLACE,
  placeAfter,
} from "../../src/protocol/subnet.ts";
import { isInSubnet, type Notice } from "../runtime/notices.ts";
import type { Settle } from "../runtime/outbox.ts";
import { changeCharter, type Group, type GroupJobs } from "./context.ts";
import { tellHarness } from "./harness.ts";
import { type AdmissionRow, admissions } from "./schema.ts";
import { countWhere, IS_MEMBER, rowOf, rowsWhere } from "./view.ts";

const notify = ({ outbox }: Group, notice: Notice): void =>
  outbox.add(`notify:${notice.input.id}`, "notify", notice);

export function saveRow(group: Group, row: AdmissionRow): AdmissionRow {
  const { store, outbox } = group;
  const { parent, children } = group.charter.get();
  const { aid, state } = row;
  const was = rowOf(group, aid).state;
  const saved = state === was ? row : { ...row, since: store.now() };
  if (!hasPlace(row)) store.db.delete(admissions).where(eq(admissions.aid, aid)).run();
  else
    store.db
      .insert(admissions)
      .values(saved)
      .onConflictDoUpdate({ target: admissions.aid, set: saved })
      .run();
  if (state === was) return saved;

  outbox.add("index", "index", { aid });
  if (state === "requested") tellHarness(group, "member.requested", { aid });
  if (state === "member") {
    tellHarness(group, "member.joined", { aid });
    // It may have left the parent since it was let in here.
    if (parent) outbox.add(`recheck:${aid}`, "recheck", { aid });
  } else if (was === "member") {
    tellHarness(group, state === "evicted" ? "member.evicted" : "member.left", { aid });
    for (const id of children) notify(group, { operation: "subnet.recheck", input: { id, aid } });
  }
  return saved;
}

function checkRoom(group: Group, where: SQL, most: number, what: string): void {
  if (countWhere(group, where) >= most)
    throw new Refusal("conflict", `The subnet has ${most} ${what}, which is its limit.`);
}

export function makeMove(
  group: Group,
  move: Move,
  aid: string,
  given: { note?: string; url?: string | null },
) {
  const { owner, join_policy, id } = group.charter.get();
  if (aid === owner && (move === "leave" || move === "evict"))
    throw new Refusal(
      "conflict",
      `The owner stays for as long as the subnet does: postern subnet delete ${id}`,
    );
  const before = rowOf(group, aid);
  const after = { ...before, ...placeAfter(move, before, join_policy) };
  const enters = (state: AdmissionRow["state"]) => after.state === state && before.state !== state;
  if (enters("member")) checkRoom(group, IS_MEMBER, MAX_MEMBERS, "members");
  if (enters("requested")) checkRoom(group, eq(admissions.state, "requested"), MAX_REQUESTS, "open requests");
  if (enters("invited")) checkRoom(group, eq(admissions.state, "invited"), MAX_MEMBERS, "open invitations");
  if (after.allowed && !before.allowed)
    checkRoom(group, eq(admissions.allowed, true), MAX_MEMBERS, "on its allowlist");
  const note = given.note ?? (after.state === before.state ? before.note : null);
  return saveRow(group, { ...after, note, url: given.url ?? before.url });
}

export function dissolve(group: Group): void {
  const { id, parent, children } = group.charter.get();
  tellHarness(group, "subnet.dissolved", {});
  changeCharter(group, { stage: "dissolved", children: [], name: "", description: "" });
  group.outbox.add("index", "index", {});
  for (const child of children)
    notify(group, { operation: "subnet.dissolve", input: { id: child, ended: id } });
  if (parent) notify(group, { operation: "subnet.disown", input: { id: parent, child: id } });
}

export async function recheck(group: Group, { aid }: GroupJobs["recheck"]): Promise<Settle> {
  const { parent, owner } = group.charter.get();
  const stays = !parent || (await isInSubnet(group.env, parent, { id: aid }));
  return () => {
    const row = rowOf(group, aid);
    if (stays || group.charter.get().stage !== "live") return;
    if (aid === owner) dissolve(group);
    else if (row.state === "member" || row.state === "requested") saveRow(group, { ...row, ...NO_PLACE });
  };
}

/** Sends the entries as they stand now. */
export async function indexSubnet(group: Group, { aid }: GroupJobs["index"]): Promise<Settle> {
  const charter = group.charter.get();
  const rows = aid ? [rowOf(group, aid)] : rowsWhere(group, or(IS_MEMBER, eq(admissions.state, "invited")));
  const entries = [
    ...(aid ? [] : [subnetEntry(charter)]),
    ...rows.map((row) => admissionEntry(charter, row)),
  ];
  const isGone = charter.stage === "dissolved";
  await inDirectory(group.env, (db) =>
    writeEntries(db, isGone ? entries.map((entry) => ({ ...entry, terms: [] })) : entries),
  );
  return () => {
    if (isGone && !aid) group.store.db.delete(admissions).run();
  };
}
