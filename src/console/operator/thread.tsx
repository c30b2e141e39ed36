/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import type { Task } from "../../protocol/a2a.ts";
import { credits } from "../../protocol/authorization.ts";
import { observedState } from "../../protocol/capability-call.ts";
import { randomId } from "../../protocol/crypto.ts";
import type { Reply } from "../../protocol/reply.ts";
import { isSealed } from "../../protocol/sealed.ts";
import { isTerminal, noted, ownRoleIn, stateOf, stateSeqOf } from "../../protocol/task-state.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { counted } from "../../protocol/wording.ts";
import { progressIn, X402 } from "../../protocol/x402.ts";
import type { AppContext } from "../../routes/request.ts";
import { href } from "../format.ts";
import { Badge, Card, Choice, Command, Facts, Heading, Time } from "../parts.tsx";
import { commandFor, Decide, Form, type Page, Peer } from "./frame.tsx";
import { Content, keyOf, openQuote, peerOf, StateBadge, taskKeyIn, taskPath } from "./task-parts.tsx";
import { submissionOf, type Visit } from "./visit.ts";

const MESSAGES_SHOWN = 30;
/** Shared among the messages shown, so that a page stays small however long they are. */
const THREAD_BYTES = 60_000;
const RESULT_BYTES = 20_000;
const HOLD_MS = 25 * SECOND_MS;

const AFTER_SENDING = {
  "": "Leave it as it is",
  "input-required": "Wait for their answer",
  completed: "End it as completed",
  failed: "End it as failed",
};

function Thread({ visit, task }: { visit: Visit; task: Task }) {
  const { history = [], status } = task;
  const isNew = status.message && !history.some(({ messageId }) => messageId === status.message?.messageId);
  const messages = isNew && status.message ? [...history, status.message] : history;
  const ownRole = ownRoleIn(task);
  const omitted = Number(noted(task, "history_omitted") ?? 0);
  const reply = observedState(task);
  const result =
    reply === undefined ? (task.artifacts ?? []).flatMap(({ parts }) => parts) : [{ text: reply }];
  return (
    <ol class="thread">
      {noted(task, "content_deleted") && (
        <li class="aside">Retention has deleted the content. The evidence stays.</li>
      )}
      {omitted > 0 && <li class="aside">The download has {counted(omitted, "earlier message")}.</li>}
      {messages.map((message) => (
        <li class={message.role === ownRole ? "own" : ""}>
          <span class="muted">
            {message === status.message && isNew ? (
              "Status"
            ) : message.role === ownRole ? (
              "You"
            ) : (
              <Peer visit={visit} id={peerOf(task)} />
            )}
          </span>
          <Content parts={message.parts} bytes={Math.floor(THREAD_BYTES / messages.length)} />
        </li>
      ))}
      {result.length > 0 && (
        <li class="result">
          <span class="muted">Result</span>
          <Content parts={result} bytes={RESULT_BYTES} />
        </li>
      )}
    </ol>
  );
}

function Actions({ task }: { task: Task }) {
  const [key, quote] = [keyOf(task), openQuote(task)];
  const isHeld = key.role === "provider" && noted(task, "held");
  return (
    <>
      <a class="button" href={href("/console/download/task", key)}>
        {noted(task, "receipt") ? "Download with receipt" : "Download"}
      </a>
      {!isTerminal(stateOf(task)) && !quote && !isHeld && (
        <Decide to="cancel" with={key}>
          Cancel task
        </Decide>
      )}
      {quote && (
        <Decide to="decline" with={{ id: task.id }}>
          Decline
        </Decide>
      )}
      {quote && (
        <Decide to="pay" with={{ id: task.id }} primary>
          Pay {credits(quote.amount)}
        </Decide>
      )}
    </>
  );
}

const ReplyForm = ({ visit, task }: { visit: Visit; task: Task }) => (
  <Form
    visit={visit}
    action="/console/task"
    hidden={{ ...keyOf(task), message_id: randomId() }}
    class="reply"
  >
    <label>
      Reply
      <textarea name="text" rows={3} required />
    </label>
    <div class="fields">
      {noted(task, "role") === "provider" && <Choice name="state" label="Then" options={AFTER_SENDING} />}
      <button type="submit" class="primary">
        Send
      </button>
    </div>
  </Form>
);

/** A reply typed here would reach the node in the clear. */
const SealedReply = ({ visit, task }: { visit: Visit; task: Task }) => (
  <div class="reply">
    <p class="muted">This task is sealed, so reply where your sealing key is:</p>
    <Command>{commandFor(visit, `message ${task.id} TEXT`)}</Command>
  </div>
);

export async function threadPage(visit: Visit): Promise<Page> {
  const { run, query } = visit;
  const asked = taskKeyIn(query);
  if (query.after)
    await run("task.wait", { ...asked, after_seq: Number(query.after), history: 0, wait_ms: HOLD_MS });
  // Read anew, so that a session revoked during the wait sees nothing more.
  const task = await run("task.get", { ...asked, history: MESSAGES_SHOWN });
  const [key, isOpen, skill] = [keyOf(task), !isTerminal(stateOf(task)), noted(task, "skill")];
  const verdict = noted(task, "receipt_verified");
  const facts = {
    State: <StateBadge task={task} />,
    [key.role === "provider" ? "From" : "To"]: <Peer visit={visit} id={peerOf(task)} whole />,
    Effect: noted(task, "effect_status"),
    Reason: noted(task, "reason")?.slice(0, 200),
    Payment: progressIn(task.metadata)?.[X402.status].replace("payment-", ""),
    Delivery: noted(task, "delivery_error")?.slice(0, 500) ?? noted(task, "delivery"),
    Receipt: verdict && <Badge tone={verdict === "verified" ? "good" : "warn"}>{verdict}</Badge>,
    Changed: <Time at={task.status.timestamp} />,
  };
  const body = (
    <>
      <div id="summary" class="stack" data-region>
        <Heading title={skill ?? "Text task"} lead={<code>{task.id}</code>}>
          <Actions task={task} />
        </Heading>
        <Card>
          <Facts of={facts} />
        </Card>
      </div>
      <Card
        title="Thread"
        aside={
          <span id="pulse" data-region>
            {isOpen && <span class="live">Live</span>}
          </span>
        }
      >
        <div id="thread" data-region aria-live="polite">
          <Thread visit={visit} task={task} />
        </div>
        {isOpen &&
          !skill &&
          !noted(task, "held") &&
          (task.history?.some(isSealed) ? (
            <SealedReply visit={visit} task={task} />
          ) : (
            <ReplyForm visit={visit} task={task} />
          ))}
      </Card>
    </>
  );
  const live = { next: taskPath({ ...key, after: String(stateSeqOf(task)) }), everyMs: 250 };
  return { section: "Tasks", title: "Task", live: isOpen ? live : undefined, body };
}

export async function sendReply(context: AppContext) {
  const { visit, form } = await submissionOf(context);
  const task = await visit.run("task.message", {
    ...taskKeyIn(form),
    // A browser sends each line break as CRLF.
    text: form.text?.replaceAll("\r\n", "\n"),
    state: (form.state || undefined) as Reply["state"],
    message_id: form.message_id,
    history: 0,
  });
  return context.redirect(taskPath(keyOf(task)), 303);
}
