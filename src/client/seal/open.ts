// From what a node gives to what its agent reads.
import type { Artifact, Message, Part, Task } from "../../protocol/a2a.ts";
import { canonicalJson, type JsonObject } from "../../protocol/json.ts";
import type { Keyring } from "./keyring.ts";
import { Reader, threadOf } from "./reader.ts";

/** `faults` has an entry for each message of the history. */
export async function readTask(keyring: Keyring, task: Task) {
  const { history, artifacts, status, metadata = {} } = task;
  const reader = new Reader(keyring, threadOf(task), metadata["anet.skill"] !== undefined);
  const [messages, results]: [Message[], Artifact[]] = [[], []];
  const faults: (string | undefined)[] = [];
  for (const each of history ?? []) {
    messages.push(await reader.message(each, Boolean(metadata["anet.history_omitted"])));
    faults.push(reader.fault);
  }
  for (const each of artifacts ?? []) results.push(await reader.artifact(each));

  const latest = status.message;
  const saidBefore = latest && canonicalJson([latest.role, latest.parts]);
  const index = history?.findLastIndex(({ role, parts }) => canonicalJson([role, parts]) === saidBefore);
  const message = latest && (messages[index ?? -1] ?? (await reader.status(task, latest)));
  const opened: Task = {
    ...task,
    history: history && messages,
    artifacts: artifacts && results,
    status: { ...status, message },
    metadata: reader.close(metadata),
  };
  return { opened, faults };
}

export const openTask = async (keyring: Keyring, task: Task): Promise<Task> =>
  (await readTask(keyring, task)).opened;

/** The one message of a post that has arrived. */
export async function openPost(
  keyring: Keyring,
  kind: string,
  { id, from, parts, metadata }: { id: string; from: string; parts: Part[]; metadata?: JsonObject },
) {
  const reader = new Reader(keyring, { id, kind, peer: from, ownRole: "ROLE_AGENT" });
  const opened = await reader.message({ messageId: id, role: "ROLE_USER", parts, metadata });
  return { parts: opened.parts, metadata: reader.close(opened.metadata) };
}
