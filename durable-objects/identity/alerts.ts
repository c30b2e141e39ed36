// Announcing trouble, once an episode. Each alert follows work that was admitted, never a refusal.

import { taskReference } from "../../src/protocol/ids.ts";
import { FREE_ROWS_PER_DAY } from "../../src/protocol/platform-limits.ts";
import { dayWaitMs } from "../../src/protocol/tally.ts";
import { DAY_MS, HOUR_MS, isoTime, utcDay } from "../../src/protocol/time.ts";
import type { JobRow } from "../runtime/job-table.ts";
import { STUCK_ATTEMPTS } from "../runtime/outbox.ts";
import type { Store } from "../runtime/store.ts";
import { announce } from "./announce.ts";
import type { Identity, IdentityJobs } from "./context.ts";
import { callOf } from "./provider/service-stats.ts";
import { tallyKey } from "./provider/tallies.ts";
import type { StoredTask } from "./tasks/task-table.ts";
import { taskIn } from "./usage.ts";

const ALERTS = "alerts";
const FAILURES_IN_A_ROW = 5;
const NEAR_THE_LIMIT = 0.8;

/** Not `push`, whose address any caller can choose, nor `announce` itself. */
const DELIVERIES: readonly string[] = [
  "deliver",
  "cancel",
  "sync",
  "keys",
  "endHold",
] satisfies (keyof IdentityJobs)[];

/** What has been announced. */
export interface Alerts {
  /** By capability: when it was last announced as failing, and whether it has recovered since. */
  failing: { id: string; at: number; recovered: boolean }[];
  /** The UTC day on which each daily limit was last announced. */
  days: Record<string, number>;
  /** The lane of the last delivery that got stuck. */
  stuckLane?: string;
}

export const loadAlerts = (store: Store): Alerts => store.read<Alerts>(ALERTS) ?? { failing: [], days: {} };

function remember({ store, alerts }: Identity, change: Partial<Alerts>): void {
  store.write(ALERTS, Object.assign(alerts.edit(), change));
}

const isHeard = ({ settings }: Identity): boolean => Boolean(settings.get().config.operator_webhook);

/** Follows each call that ended. A service that keeps failing and recovering is announced once an hour. */
export function watchService(identity: Identity, task: StoredTask, id: string): void {
  if (!isHeard(identity)) return;
  const { failing } = identity.alerts.get();
  const last = failing.find((episode) => episode.id === id);
  const { streak } = identity.stats.of(id);
  const { effect, status, at } = callOf(task);
  const isOpen = last?.recovered === false;
  const begins = !isOpen && streak >= FAILURES_IN_A_ROW && at - (last?.at ?? 0) >= HOUR_MS;
  if (begins) {
    announce(identity, "capability.failing", {
      capability: id,
      failures_in_a_row: streak,
      effect_status: effect,
      status,
      task: taskReference(task.id, task.peer),
      command: `postern capability calls ${id} --failed`,
    });
  } else if (isOpen && effect === "OK") {
    announce(identity, "capability.recovered", { capability: id, announced_at: isoTime(last.at) });
  } else return;
  const episode = { id, at: isOpen ? last.at : at, recovered: isOpen };
  remember(identity, { failing: [...failing.filter((other) => other !== last), episode] });
}

function announceDaily(identity: Identity, type: `limit.${string}`, limit: string, value: number): void {
  if (!isHeard(identity)) return;
  const [{ days }, day] = [identity.alerts.get(), utcDay(identity.store.now())];
  if (days[limit] === day) return;
  remember(identity, { days: { ...days, [limit]: day } });
  announce(identity, type, { limit, value, resets_at: isoTime((day + 1) * DAY_MS) });
}

/** Follows each count against a limit of the config's. */
export function watchDailyLimit(identity: Identity, key: string, limit: string, value: number): void {
  if (dayWaitMs(identity.tallies.get(key), value, identity.store.now()) > 0)
    announceDaily(identity, "limit.reached", limit, value);
}

export function watchStrangers(identity: Identity): void {
  const { strangers_per_day } = identity.settings.get().inbound;
  watchDailyLimit(identity, tallyKey.strangers, "inbound.strangers_per_day", strangers_per_day);
}

/** Once the platform's quota is used up no announcement can be stored, so this one comes early. */
export function watchRows(identity: Identity): void {
  if (identity.store.meter.today() >= NEAR_THE_LIMIT * FREE_ROWS_PER_DAY)
    announceDaily(identity, "limit.near", "rows_written_per_day", FREE_ROWS_PER_DAY);
}

/** Follows each job that is put off. The episode lasts while deliveries stay stuck. */
export function watchDelivery(identity: Identity, job: JobRow): void {
  if (job.attempts !== STUCK_ATTEMPTS || !DELIVERIES.includes(job.kind) || !isHeard(identity)) return;
  const { stuckLane } = identity.alerts.get();
  const goesOn = stuckLane && stuckLane !== job.lane && identity.outbox.attempts(stuckLane) >= STUCK_ATTEMPTS;
  remember(identity, { stuckLane: job.lane });
  if (!goesOn)
    announce(identity, "delivery.stuck", {
      kind: job.kind,
      task: taskIn(identity, job.payload),
      attempts: job.attempts,
      command: "postern status",
    });
}
