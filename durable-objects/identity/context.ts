import type { OperationOf } from "../../src/operations/index.ts";
import type { Destination } from "../../src/protocol/admission.ts";
import type { Handlers, Runtime } from "../runtime/definition.ts";
import type { HoldEnding } from "../runtime/holds.ts";
import type { Notice } from "../runtime/notices.ts";
import { Cached } from "../runtime/store.ts";
import { type Alerts, loadAlerts } from "./alerts.ts";
import { Chain } from "./chain.ts";
import { type Hosting, loadHosting } from "./hosting.ts";
import { loadSelf, type Self } from "./keys.ts";
import { EventLog } from "./listen/event-log.ts";
import { ListenerMemory } from "./listen/listeners.ts";
import { PeerBook } from "./peer-book.ts";
import { Inflight } from "./provider/inflight.ts";
import { ServiceStats } from "./provider/service-stats.ts";
import { Tallies } from "./provider/tallies.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { ContentStore } from "./tasks/content-store.ts";
import { TaskTable } from "./tasks/task-table.ts";
import { recoverRowCount } from "./usage.ts";

/** Each kind of job and its payload. `task` is a task's row number. */
export interface IdentityJobs {
  list: Record<string, never>;
  depart: { aid: string; origin: string; wasListed: boolean };
  retry: { task: number };
  expire: { task: number };
  answer: { task: number; messageId: string };
  push: { task: number; id: string };
  deliver: { task: number; messageId: string; giveUpAt: number };
  /** `sent` counts the attempts at the message that the cancel cut short. */
  cancel: { task: number; sent: number; giveUpAt: number };
  sync: { task: number; heardAt: number };
  /** For a peer, or with no `aid` a ledger; with no `origin`, on this node. */
  keys: { origin?: string; aid?: string };
  moved: { origin: string; aid: string };
  /** With no `origin`, a job or a subnet is on this node. */
  news: { kind: "job" | "subnet" | "followed"; id: string; origin?: string };
  windUp: Notice;
  locate: { task: number; at: "card" | "directory" };
  announce: { id: string; body: string };
  lapse: { task: number };
  resume: { task: number; tries: number; mayHaveRun: boolean };
  endHold: HoldEnding;
  fee: { task: number; destination: Destination };
  pay: { task: number };
  overdue: { task: number };
  copyFile: { id: string; origin: string };
  dropFile: { id: string };
  /** Hands a seat's work to its job, or gives the seat up. */
  seat: { task: number; seq: number; leave: boolean };
  seatWatch: { task: number; heardAt: number };
  dropEarly: { id: string };
  relistFounded: { origin: string; after: number };
  eraseLog: { vendor: string; session: string; buyer: string };
  purge: Record<string, never>;
  listen: Record<string, never>;
}

/** What an identity's features share. */
export interface Identity extends Runtime<IdentityJobs> {
  self: Cached<Self>;
  settings: Cached<Settings>;
  hosting: Cached<Hosting>;
  chain: Chain;
  peers: PeerBook;
  tasks: TaskTable;
  content: ContentStore;
  tallies: Tallies;
  stats: ServiceStats;
  alerts: Cached<Alerts>;
  inflight: Inflight;
  events: EventLog;
  listening: ListenerMemory;
  /** When the next purge of old content is due. */
  purge: Cached<{ dueAt: number | undefined }>;
}

export type IdentityHandlers = Partial<Handlers<Identity, OperationOf<"identity">>>;

export const PURGE_LANE = "purge";

export function openIdentity(runtime: Runtime<IdentityJobs>): Identity {
  const { store, env, outbox } = runtime;
  const self = new Cached(store, () => loadSelf(runtime));
  const tasks = new TaskTable(store);
  const hosting = new Cached(store, () => loadHosting(store));
  recoverRowCount(store);
  return {
    ...runtime,
    // Once a local node is published, an invited operator is elsewhere, and its loopback is not theirs to call.
    get env() {
      return env.POSTERN_PUBLIC_ORIGIN && hosting.get().invited ? { ...env, POSTERN_LOCAL: undefined } : env;
    },
    self,
    settings: new Cached(store, () => loadSettings(store, self.get().vault)),
    hosting,
    chain: new Chain(store),
    peers: new PeerBook(store),
    tasks,
    content: new ContentStore(store, self),
    tallies: new Tallies(store),
    stats: new ServiceStats(store, tasks),
    alerts: new Cached(store, () => loadAlerts(store)),
    inflight: new Inflight(store),
    events: new EventLog(store),
    listening: new ListenerMemory(),
    purge: new Cached(store, () => ({ dueAt: outbox.dueAt(PURGE_LANE) })),
  };
}
