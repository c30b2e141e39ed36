import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { PeerList } from "../../src/protocol/admission.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import type { EventType } from "../../src/protocol/listen.ts";
import type { TreeHead } from "../../src/protocol/merkle.ts";
import type { Tally } from "../../src/protocol/tally.ts";
import type { State, TaskRole, Trust } from "../../src/protocol/task-state.ts";
import { bytes } from "../runtime/statements.ts";
import type { Invocation } from "./invoke/schema.ts";
import type { Meter, Purchase, Sale } from "./payments/schema.ts";

export * from "../runtime/schema.ts";
export * from "./console/schema.ts";
export * from "./files/schema.ts";
export * from "./market/schema.ts";
export * from "./messaging/schema.ts";
export * from "./negotiation/schema.ts";
export * from "./payments/schema.ts";
export * from "./social/schema.ts";
export * from "./wallet/schema.ts";

export const evidence = sqliteTable("evidence", {
  seq: integer().primaryKey(),
  /** The roots of the subtrees that this record completes, in hex, by height; the first is its id. */
  roots: text().notNull(),
  line: text().notNull(),
});

/** Peers that are on a list, or whose address or rotated keys are pinned. */
export const peers = sqliteTable(
  "peers",
  {
    /** An AID, `guest:<name>`, or a stock agent's URL. */
    id: text().primaryKey(),
    list: text().$type<PeerList>(),
    listedAt: integer("listed_at"),
    name: text(),
    url: text(),
    /** The date of the card by which `url` last moved. */
    cardAt: integer("card_at"),
    keys: text(),
    /** A stock agent's bearer token, sealed. */
    token: text(),
  },
  (table) => [uniqueIndex("peers_by_name").on(table.name).where(sql`name IS NOT NULL`)],
);

export const tokens = sqliteTable(
  "tokens",
  {
    hash: text().primaryKey(),
    role: text().$type<"agent" | "guest">().notNull(),
    name: text().notNull(),
    /** The most that one call may cost a guest. */
    cap: integer().notNull().default(0),
    createdAt: integer("created_at").notNull(),
  },
  (table) => [uniqueIndex("tokens_by_name").on(table.role, table.name)],
);

export const tallies = sqliteTable("tallies", {
  key: text().primaryKey(),
  tally: text({ mode: "json" }).$type<Tally>().notNull(),
});

/**
 * What an open task waits for: a service's first answer, its callback or a retry, the operator's
 * approval, the agent (in the notify queue), the hold on its attention fee, or another party.
 */
export type Phase = "running" | "slow" | "held" | "notified" | "funding" | "open";

/** What the node keeps about a task for its own use. */
export interface TaskNotes {
  /** The node's origin when the task began, or when its provider was last told where to push. */
  origin: string;
  /** The salted commitment to the opening message. */
  request: string;
  /** The nonce of the request that made the task, kept here to save a row. */
  nonce?: string;
  /** What the opening message took of the strangers' bytes for the day, if it came from one. */
  countedBytes?: number;
  /** False while it waits to be let in. Once it has been, its follow-ups are not held again. */
  approved?: boolean;
  /** The agent has read it from the notify queue. */
  pulled?: boolean;
  /** How long a notification's sender lets it wait. */
  ttlHours?: number;
  /** How often a push config was added or changed. */
  pushConfigs?: number;
  /** How often an idempotent call has been tried, once it has been retried. */
  tries?: number;
  lateResult?: boolean;
  /** What the service did, once the call has ended with an outcome. */
  upstream?: { status?: number; ms?: number };
  /** Files were stored for its service, and go when it ends. */
  callFiles?: boolean;
  sale?: Sale;
  meter?: Meter;
  /** The job that the task is a seat of. */
  job?: string;
  /** How many replies `auto_reply` has been asked for, where they are capped. */
  autoReplies?: number;
  /** What a listener's handler asked to get back with the task's next message. */
  memo?: string;
  /** The rest is the requester's. Where the provider is, unless it is on this node. */
  url?: string;
  /** The operator sent it to their own identity. */
  ownCall?: boolean;
  /** How many of the provider's key events were pinned when the task began. */
  knownKeyEvents?: number;
  /** The provider's ids for the task, once it has it, and the latest that was seen of its copy. */
  remote?: { id: string; contextId?: string; seq: number; state: State; statusAt?: string };
  /** How many attempts at the message now being sent are known not to have arrived. */
  unsent?: number;
  /** Whether the provider pushes changes; unset until it has been asked to. */
  pushed?: boolean;
  purchase?: Purchase;
  invocation?: Invocation;
  /** It is one of many, so each request that it causes waits for a batch of the alarm's. */
  inBulk?: boolean;
}

/**
 * A call that ended with its first change, or still may. It lasts no longer than its timeout, so such
 * calls end almost in the order of their rows, and need no index by age.
 */
export const isBrief = sql`(public_call AND state_seq <= 2)`;

/** A query must say this to use the index by age. */
export const isIndexedByAge = sql`kept_since IS NOT NULL AND NOT ${isBrief}`;

// Each index entry costs a row written, so all but the first index are partial, and none of those
// holds a running call.
export const tasks = sqliteTable(
  "tasks",
  {
    n: integer().primaryKey(),
    id: text().notNull(),
    role: text().$type<TaskRole>().notNull(),
    peer: text().notNull(),
    /** Whose quota it used, where that is not the peer's: an anonymous caller's network, blinded. */
    countedAs: text("counted_as"),
    /** Null for the task's own context. */
    contextId: text("context_id"),
    skill: text(),
    trust: text().$type<Trust>(),
    createdAt: integer("created_at").notNull(),
    state: text().$type<State>().notNull(),
    stateSeq: integer("state_seq").notNull(),
    statusAt: integer("status_at").notNull(),
    /** Null once the task has ended. */
    phase: text().$type<Phase>(),
    /** `statusAt`, for tasks that their caller can list. */
    listedAt: integer("listed_at"),
    /** `statusAt`, for ended tasks that still have content. */
    keptSince: integer("kept_since"),
    publicCall: integer("public_call", { mode: "boolean" }).notNull(),
    contentBytes: integer("content_bytes").notNull(),
    /** Whether any of its content is in `entries`. */
    spilled: integer({ mode: "boolean" }).notNull(),
    notes: text({ mode: "json" }).$type<TaskNotes>().notNull(),
    /** Metadata that holds no content: the reason, the effect, another identity's receipt. */
    facts: text({ mode: "json" }).$type<JsonObject>().notNull(),
    /** What the identity's own receipt holds beyond its evidence record, which is record `size - 1`. */
    signed: text({ mode: "json" }).$type<TreeHead & { keyEvents: number; signature: string }>(),
    /** The first and last entries, sealed, unless they are large. */
    opening: bytes(),
    closing: bytes(),
  },
  (table) => [
    uniqueIndex("tasks_by_id").on(table.id, table.role),
    index("tasks_by_caller")
      .on(table.peer, table.state, table.listedAt, table.n)
      .where(sql`listed_at IS NOT NULL`),
    index("tasks_by_context").on(table.contextId).where(sql`context_id IS NOT NULL AND peer <> 'anonymous'`),
    index("tasks_open").on(table.n).where(sql`phase <> 'running'`),
    index("tasks_waiting")
      .on(table.phase, table.peer)
      .where(sql`phase = 'held' OR phase = 'slow' OR phase = 'notified' OR phase = 'funding'`),
    index("tasks_by_age").on(table.publicCall, table.keptSince).where(isIndexedByAge),
  ],
);

/** Sealed entries that are not in their task's row, cut into pieces that fit a row. */
export const entries = sqliteTable(
  "entries",
  {
    id: integer().primaryKey(),
    task: integer().notNull(),
    seq: integer().notNull(),
    sealed: bytes().notNull(),
  },
  (table) => [index("entries_by_task").on(table.task, table.seq)],
);

/** The text tasks that wait for the identity's own agent. A task's latest message gives it its `seq`. */
export const arrivals = sqliteTable("arrivals", {
  seq: integer().primaryKey(),
  task: integer().notNull().unique(),
});

/** What listeners have yet to handle. An id is never used again, so a late acknowledgement hits nothing. */
export const events = sqliteTable(
  "events",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    type: text().$type<EventType>().notNull(),
    thread: text().notNull(),
    sender: text().notNull(),
    messageId: text("message_id").notNull(),
    createdAt: integer("created_at").notNull(),
    failures: integer().notNull().default(0),
    retryAt: integer("retry_at").notNull().default(0),
  },
  (table) => [
    index("events_by_thread").on(table.thread),
    index("events_by_retry_time").on(table.retryAt).where(sql`retry_at > 0`),
  ],
);

export const pushes = sqliteTable(
  "pushes",
  {
    task: integer().notNull(),
    id: text().notNull(),
    sentSeq: integer("sent_seq").notNull(),
    sealed: bytes().notNull(),
  },
  (table) => [primaryKey({ columns: [table.task, table.id] })],
);
