// The operator's view of each capability's service, and the switch that takes it out of service.
import { and, desc, eq, gte, lt, sql } from "drizzle-orm";
import type { Input, Output } from "../../../src/operations/index.ts";
import { hourOf, summarizeHours } from "../../../src/protocol/call-stats.ts";
import { diagnose } from "../../../src/protocol/diagnosis.ts";
import { randomTaskId, taskReference } from "../../../src/protocol/ids.ts";
import { clip } from "../../../src/protocol/listing.ts";
import { ERROR_START_LENGTH } from "../../../src/protocol/outcome.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { HOUR_MS, isoTime } from "../../../src/protocol/time.ts";
import type { Later } from "../../runtime/definition.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { isBeyondReach } from "../listen/local-calls.ts";
import { tasks } from "../schema.ts";
import { type ServedCapability, savePaused } from "../settings.ts";
import { endpointOf, sendCall } from "./calls.ts";
import { serviceCallFor } from "./outcomes.ts";
import { callOf, hasOutcome } from "./service-stats.ts";

/** No index finds calls by capability or outcome, so a page looks through this many tasks at most. */
const SCANNED_PER_PAGE = 10_000;

function capabilityNamed({ settings }: Identity, id: string): ServedCapability {
  const capability = settings.get().capability(id);
  if (capability) return capability;
  throw new Refusal(
    "not_found",
    `The config has no capability ${id}. List them with: postern capability list`,
  );
}

function setPaused(identity: Identity, id: string, paused: boolean) {
  const { store, settings, chain } = identity;
  const changed = capabilityNamed(identity, id).paused !== paused;
  if (changed) {
    savePaused(store, id, paused);
    settings.invalidate();
    chain.append("anet.policy.changed", { field: "paused", skill: id, old: !paused, new: paused });
  }
  return { id, paused, changed };
}

function listCalls(identity: Identity, { id, failed, before, limit }: Input<"capability.calls">) {
  const until = Math.min(before ?? Number.POSITIVE_INFINITY, identity.tasks.nextNumber());
  const from = until - SCANNED_PER_PAGE;
  const wanted = and(
    gte(tasks.n, from),
    lt(tasks.n, until),
    id ? eq(tasks.skill, id) : undefined,
    hasOutcome,
    failed ? sql`${tasks.facts} ->> '$."anet.effect_status"' <> 'OK'` : undefined,
  );
  const rows = identity.store.db.select().from(tasks).where(wanted).orderBy(desc(tasks.n)).limit(limit).all();
  const calls = rows.map((task) => {
    const { effect, at, ...call } = callOf(task);
    const [closing] = effect === "OK" ? [] : identity.content.entriesAfter(task, task.stateSeq - 1);
    return {
      task: task.id,
      reference: taskReference(task.id, task.peer),
      capability: String(task.skill),
      caller: task.peer,
      at: isoTime(at),
      effect_status: effect,
      ...call,
      error: closing?.serviceError,
    };
  });
  const next = rows[limit - 1]?.n ?? from;
  return { calls, next: next > 1 ? next : undefined };
}

/** It makes no task, so it is in no statistics, and works while the capability is paused. */
function testService(
  identity: Identity,
  { id, args }: Input<"capability.test">,
  origin: string,
): Later<Output<"capability.test">> {
  const capability = capabilityNamed(identity, id);
  const problem = capability.checkArgs?.(args);
  if (problem)
    throw new Refusal("bad_request", `The arguments fail input_schema, so nothing was called. ${problem}`);
  const { aid } = identity.self.get();
  const call = serviceCallFor(
    identity,
    { id: randomTaskId(), skill: id, trust: "local", peer: aid, notes: { origin } },
    endpointOf(identity, capability),
    capability.accepts_files ? { ...args, files: [] } : args,
  );
  const viaListener = capability.local && isBeyondReach(call);
  return async () => {
    const answer = await sendCall(identity, capability, call);
    if (answer === "accepted") {
      const explanation =
        "The service accepted the call. A test has no task, so its callback will be refused.";
      return { ok: true, status: 202, explanation };
    }
    const { effect, reason, status, ms, error, body } = answer;
    return {
      ok: effect === "OK",
      effect_status: effect,
      reason,
      status,
      ms,
      error,
      reply: body && clip(body, ERROR_START_LENGTH),
      explanation: diagnose(answer, {
        timeoutMs: call.timeoutMs,
        hasToken: Boolean(call.token),
        viaListener,
      }),
    };
  };
}

export const capabilityHandlers = {
  "capability.stats": ({ settings, stats, store }, { hours: span }) => {
    const first = hourOf(store.now()) - span + 1;
    const capabilities = settings.get().config.modules.service.capabilities.map(({ id }) => {
      const { hours, streak } = stats.of(id);
      const shown = hours.filter(({ hour }) => hour >= first);
      return {
        id,
        ...summarizeHours(shown),
        failures_in_a_row: streak,
        hours: shown.map((one) => ({ at: isoTime(one.hour * HOUR_MS), ...summarizeHours([one]) })),
      };
    });
    return { since: isoTime(first * HOUR_MS), capabilities };
  },

  "capability.calls": listCalls,

  "capability.test": (identity, input, { origin }) => testService(identity, input, origin),

  "capability.pause": (identity, { id }) => setPaused(identity, id, true),

  "capability.resume": (identity, { id }) => setPaused(identity, id, false),
} satisfies IdentityHandlers;
