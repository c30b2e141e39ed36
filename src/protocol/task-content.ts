// A task's content is a log of entries, one for each change. Reading a task folds them.
import type { Artifact, Message, StreamEvent, TaskStatus } from "./a2a.ts";
import type { JsonObject } from "./json.ts";
import { type State, WIRE_STATE } from "./task-state.ts";
import { isoTime } from "./time.ts";

export type ArtifactChange = Artifact & { append?: boolean; lastChunk?: boolean };

export interface Entry {
  seq: number;
  at: number;
  /** Present if the status changed, even to the same state. */
  state?: State;
  messages?: Message[];
  /** A status message that is no part of the conversation, such as the node's reason for a failure. */
  notice?: Message;
  artifacts?: ArtifactChange[];
  /** These open the commitments in the evidence, so they live and die with the content. */
  salts?: Record<string, string>;
  /** The start of a failed call's error body. It is the operator's, so it is in no view and no event. */
  serviceError?: string;
}

export interface Content {
  history: Message[];
  artifacts: Artifact[];
  statusMessage?: Message;
  salts?: Record<string, string>;
}

export const NO_CONTENT: Content = { history: [], artifacts: [] };

const statusMessageOf = (entry: Entry): Message | undefined =>
  entry.notice ?? entry.messages?.findLast(({ role }) => role === "ROLE_AGENT");

/** `base` is left as it was. */
export function foldEntries(base: Content, entries: readonly Entry[]): Content {
  const content = { ...base, history: [...base.history] };
  const artifacts = new Map(
    base.artifacts.map((artifact) => [artifact.artifactId, { ...artifact, parts: [...artifact.parts] }]),
  );
  for (const entry of entries) {
    for (const message of entry.messages ?? []) content.history.push(message);
    if (entry.state) content.statusMessage = statusMessageOf(entry);
    if (entry.salts) content.salts = { ...content.salts, ...entry.salts };
    for (const { append, lastChunk: _, ...artifact } of entry.artifacts ?? []) {
      const earlier = append && artifacts.get(artifact.artifactId);
      if (earlier) for (const part of artifact.parts) earlier.parts.push(part);
      else artifacts.set(artifact.artifactId, { ...artifact, parts: [...artifact.parts] });
    }
  }
  return { ...content, artifacts: [...artifacts.values()] };
}

export const statusOf = (state: State, at: number, message: Message | undefined): TaskStatus => ({
  state: WIRE_STATE[state],
  ...(message && { message }),
  timestamp: isoTime(at),
});

/** What a subscriber or a push receiver is told of one entry: its artifacts, then its status. */
export function eventsOf(
  entry: Entry,
  ids: { taskId: string; contextId: string },
  metadata: JsonObject,
): StreamEvent[] {
  const events = (entry.artifacts ?? []).map(
    ({ append, lastChunk, ...artifact }): StreamEvent => ({
      artifactUpdate: { ...ids, artifact, append, lastChunk },
    }),
  );
  if (!entry.state) return events;
  return [
    ...events,
    { statusUpdate: { ...ids, status: statusOf(entry.state, entry.at, statusMessageOf(entry)), metadata } },
  ];
}

/** What the object sends the Worker that holds a stream or a wait: the news, and where the task now stands. */
export interface Frame {
  events: StreamEvent[];
  status: TaskStatus;
  metadata: JsonObject;
}
