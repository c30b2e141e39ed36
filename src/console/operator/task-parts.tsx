/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import type { Request } from "../../operations/index.ts";
import type { Part, Task } from "../../protocol/a2a.ts";
import { noted, type State, stateOf, type TaskRole } from "../../protocol/task-state.ts";
import { quoteOf } from "../../protocol/x402.ts";
import { fitting, href, number } from "../format.ts";
import { Badge, type Tone } from "../parts.tsx";
import type { Fields } from "./visit.ts";

/** The operation checks both. */
export const taskKeyIn = ({ id = "", role }: Fields): Pick<Request<"task.get">, "id" | "role"> => ({
  id,
  role: role as TaskRole | undefined,
});

export const keyOf = (task: Task) => ({ id: task.id, role: noted(task, "role") });

export const taskPath = (key: Fields): string => href("/console/task", key);

export const peerOf = (task: Task): string => noted(task, "peer_aid") ?? "";

/** The quote that this identity has yet to answer. */
export const openQuote = (task: Task) =>
  noted(task, "role") === "requester" && stateOf(task) === "input-required" ? quoteOf(task) : undefined;

const TONES: Partial<Record<State, Tone>> = {
  submitted: "info",
  working: "info",
  "input-required": "warn",
  "auth-required": "warn",
  completed: "good",
  failed: "bad",
  rejected: "bad",
};

export const StateBadge = ({ task }: { task: Task }) =>
  noted(task, "held") ? (
    <Badge tone="warn">held</Badge>
  ) : (
    <Badge tone={TONES[stateOf(task)]}>{stateOf(task)}</Badge>
  );

function textOfPart({ text, data, url, filename }: Part): string {
  if (text !== undefined) return text;
  return data === undefined ? `[file ${filename ?? url ?? "without a name"}]` : JSON.stringify(data, null, 2);
}

/** Text that is cut says so, and by how much. */
export function Content({ parts, bytes }: { parts: Part[]; bytes: number }) {
  const text = parts.map(textOfPart).join("\n");
  const shown = fitting(text, bytes);
  return (
    <>
      <div dir="auto" class={parts.some(({ data }) => data !== undefined) ? "said mono" : "said"}>
        {shown}
      </div>
      {text.length > shown.length && (
        <p class="muted">{number(text.length - shown.length)} more characters are in the task's download.</p>
      )}
    </>
  );
}
