/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import type { Request } from "../../operations/index.ts";
import { type Task, textOf } from "../../protocol/a2a.ts";
import { noted } from "../../protocol/task-state.ts";
import { href, number } from "../format.ts";
import { Links } from "../layout.tsx";
import { Card, Empty, Heading, More, Table, Time, Words } from "../parts.tsx";
import { numeric, SCAN } from "../run.ts";
import { type Page, Peer, polled, SECTIONS } from "./frame.tsx";
import { keyOf, peerOf, StateBadge, taskPath } from "./task-parts.tsx";
import type { Visit } from "./visit.ts";

const VIEWS = new Map<string, Request<"task.list">>([
  ["All", {}],
  ["Open", { open: true }],
  ["Received", { role: "provider" }],
  ["Sent", { role: "requester" }],
  ["Failed", { state: "failed" }],
]);

function Subject({ task }: { task: Task }) {
  const skill = noted(task, "skill");
  if (skill) return <span class="mono">{skill}</span>;
  return <Words text={textOf(task.history?.at(-1)?.parts ?? []) || "A task without text"} most={70} />;
}

export async function tasksPage(visit: Visit): Promise<Page> {
  const { view = "All", peer, capability, before } = visit.query;
  const filter = { ...VIEWS.get(view), peer, capability, before: numeric(before) };
  const { tasks, next } = await visit.run("task.list", {
    ...filter,
    history: 1,
    limit: 25,
    scan: filter.open ? undefined : SCAN,
  });
  const here = (more: Record<string, string | number>) =>
    href(SECTIONS.Tasks, { view, peer, capability, ...more });
  const rows = tasks.map((task) => ({
    Task: (
      <a href={taskPath(keyOf(task))}>
        <Subject task={task} />
      </a>
    ),
    State: <StateBadge task={task} />,
    Peer: (
      <span class="id">
        <span class="muted">{noted(task, "role") === "provider" ? "from" : "to"}</span>{" "}
        <Peer visit={visit} id={peerOf(task)} />
      </span>
    ),
    Changed: <Time at={task.status.timestamp} />,
  }));
  const narrowed = peer ?? capability;
  const lead = narrowed ? (
    <>
      Only those of <code>{narrowed}</code>. <a href={SECTIONS.Tasks}>Show all</a>
    </>
  ) : (
    "What this identity has sent and received, newest first."
  );
  const body = (
    <>
      <Heading title="Tasks" lead={lead} />
      <Links
        label="Views"
        class="tabs"
        current={view}
        links={Object.fromEntries([...VIEWS.keys()].map((name) => [name, here({ view: name })]))}
      />
      <div id="tasks" class="stack" data-region>
        {rows.length > 0 ? (
          <Card>
            <Table rows={rows} />
          </Card>
        ) : next !== undefined ? (
          <Empty title={`None among these ${number(SCAN)} tasks`} />
        ) : (
          <Empty title="No task here yet" command='postern delegate AGENT "What can you do?"'>
            <p>
              Tasks appear as they arrive. To send one, pick an agent from <a href="/">the directory</a> and
              run:
            </p>
          </Empty>
        )}
        {next !== undefined && <More href={here({ before: next })}>Older tasks</More>}
      </div>
    </>
  );
  // A filter that few tasks match reads many rows, so only the plain lists refresh themselves.
  const isPlain = !narrowed && !before && (view === "All" || view === "Open");
  return { section: "Tasks", live: isPlain ? polled(visit) : undefined, body };
}
