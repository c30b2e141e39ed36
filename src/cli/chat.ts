// `session chat`: standard input goes to the other side while its lines come to standard output.
import { createInterface, type Interface } from "node:readline";
import { followSession } from "../client/sessions.ts";
import { type Task, textOf } from "../protocol/a2a.ts";
import { sessionStatusOf } from "../protocol/post.ts";
import { Refusal } from "../protocol/refusal.ts";
import { noted } from "../protocol/task-state.ts";
import { globals } from "./arguments.ts";
import { hint, oneLine, quoted, say, shellWord } from "./output.ts";
import type { IdentitySession } from "./session.ts";

async function speak(me: IdentitySession, id: string, input: Interface): Promise<void> {
  for await (const text of input) if (text) await me.run("task.message", { id, text, history: 0 });
}

function announce(me: IdentitySession, session: Task): void {
  const status = sessionStatusOf(session);
  if (status === "live") hint(`The session is live until ${noted(session, "session_ends_at")}.`);
  else if (status === "closed") hint(`The session is closed (${noted(session, "reason")}).`);
  else if (status === "declined")
    throw new Refusal(
      "task_ended",
      oneLine(`There was no session. ${textOf(session.status.message?.parts ?? [])}`),
    );
  else if (noted(session, "role") === "requester") hint("Waiting for the other side to accept.");
  else
    throw new Refusal(
      "conflict",
      `Accept it first: ${me.command(`session accept ${shellWord(session.id)}`)}`,
    );
}

export async function chat(me: IdentitySession, id: string, { close }: { close?: boolean }): Promise<void> {
  const stop = new AbortController();
  let input: Interface | undefined;
  let speaking: Promise<unknown> | undefined;
  let status: string | undefined;
  try {
    for await (const { session, lines } of followSession(me, id, stop.signal)) {
      if (noted(session, "kind") !== "session")
        throw new Refusal("task_not_found", `${id} is not a session.`);
      const from = noted(session, "peer_aid");
      for (const { text } of lines.filter(({ mine }) => !mine))
        say(globals.json || !process.stdout.isTTY ? JSON.stringify({ from, text }) : quoted(text));
      if (status !== sessionStatusOf(session)) announce(me, session);
      status = sessionStatusOf(session);
      if (status !== "live" || input) continue;
      input = createInterface({ input: process.stdin, terminal: false });
      speaking = speak(me, id, input)
        .then(() => (close ? me.run("session.close", { id, wait_ms: 0 }) : undefined))
        .catch((error) => stop.abort(error));
    }
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    input?.close();
    process.stdin.destroy();
  }
  await speaking;
  // A line that could not be sent says why.
  stop.signal.throwIfAborted();
}
