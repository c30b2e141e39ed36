import type { Message, Part, StreamEvent, Task } from "../../../src/protocol/a2a.ts";
import { MIB } from "../../../src/protocol/bytes.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { ownContextId } from "../../../src/protocol/ids.ts";
import type { JsonObject } from "../../../src/protocol/json.ts";
import { type Entry, eventsOf, NO_CONTENT, statusOf } from "../../../src/protocol/task-content.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import type { Identity } from "../context.ts";
import { ownReceiptOf } from "../provider/receipts.ts";
import { isPurged } from "./content-store.ts";
import type { StoredTask } from "./task-table.ts";

const MAX_PAGE_BYTES = 8 * MIB;

type Addressed = Pick<StoredTask, "id" | "contextId">;

export const idsOf = ({ id, contextId }: Addressed) => ({
  taskId: id,
  contextId: contextId ?? ownContextId(id),
});

export const messageOn = (
  task: Addressed,
  role: Message["role"],
  parts: Part[],
  messageId = randomId(),
): Message => ({
  messageId,
  ...idsOf(task),
  role,
  parts,
});

/** The node's own words about a task. */
export const noticeOn = (task: Addressed, text: string): Message => messageOn(task, "ROLE_AGENT", [{ text }]);

export function metadataOf(identity: Identity, task: StoredTask, salts?: Record<string, string>): JsonObject {
  const metadata: JsonObject = {
    "anet.role": task.role,
    "anet.peer_aid": task.peer,
    "anet.state_seq": task.stateSeq,
  };
  if (task.skill) metadata["anet.skill"] = task.skill;
  if (task.trust) metadata["anet.trust"] = task.trust;
  if (task.phase === "held" || task.phase === "notified") metadata["anet.held"] = true;
  if (isPurged(task)) metadata["anet.content_deleted"] = true;
  if (salts && isTerminal(task.state)) metadata["anet.salts"] = salts;
  const receipt = ownReceiptOf(identity, task);
  if (receipt) metadata["anet.receipt"] = receipt;
  return Object.assign(metadata, task.facts);
}

export interface ViewOptions {
  /** Unset is the whole history, and N its latest N messages. */
  historyLength?: number;
  withoutArtifacts?: boolean;
  withoutContent?: boolean;
}

/** The task as A2A shows it. */
export function viewOf(identity: Identity, task: StoredTask, options: ViewOptions = {}): Task {
  const content = options.withoutContent ? NO_CONTENT : identity.content.of(task);
  const omitted = Math.max(0, content.history.length - (options.historyLength ?? Number.POSITIVE_INFINITY));
  const metadata = metadataOf(identity, task, content.salts);
  if (omitted > 0) metadata["anet.history_omitted"] = omitted;
  return {
    id: task.id,
    contextId: idsOf(task).contextId,
    ...(content.history.length > omitted && { history: content.history.slice(omitted) }),
    ...(content.artifacts.length > 0 && !options.withoutArtifacts && { artifacts: content.artifacts }),
    metadata,
    status: statusOf(task.state, task.statusAt, content.statusMessage),
  };
}

/** The events of some of a task's entries. Only the latest can speak for the task's present metadata. */
export function eventsFor(identity: Identity, task: StoredTask, entries: Entry[]): StreamEvent[] {
  const ends = isTerminal(task.state) && entries.at(-1)?.seq === task.stateSeq;
  const salts = ends ? identity.content.of(task).salts : undefined;
  return entries.flatMap((entry) =>
    eventsOf(
      entry,
      idsOf(task),
      entry.seq === task.stateSeq ? metadataOf(identity, task, salts) : { "anet.state_seq": entry.seq },
    ),
  );
}

/** As many of the tasks as fit a page: at most `limit`, fewer if they are large, never none. */
export function pageOf(candidates: StoredTask[], limit: number): StoredTask[] {
  let bytes = 0;
  return candidates.slice(0, limit).filter((task, index) => {
    bytes += task.contentBytes;
    return index === 0 || bytes <= MAX_PAGE_BYTES;
  });
}
