/** @jsxRuntime automatic @jsxImportSource hono/jsx */
// The first screen: what waits for a person.
import type { Child } from "hono/jsx";
import type { Negotiation } from "../../operations/anp.ts";
import { credits } from "../../protocol/authorization.ts";
import { noted } from "../../protocol/task-state.ts";
import { counted } from "../../protocol/wording.ts";
import { Card, Empty, Figures, Heading, Time, Words } from "../parts.tsx";
import { Decide, type Page, Peer, polled } from "./frame.tsx";
import { annualTotal, awaitsAcceptance, gistOf, negotiationPath, offerIn } from "./offers.tsx";
import { keyOf, openQuote, peerOf, taskPath } from "./task-parts.tsx";
import type { Visit } from "./visit.ts";

const SHOWN = 10;
const MOST_READ = 200;

const Item = ({
  title,
  words,
  detail,
  children,
}: Record<"title" | "detail" | "children", Child> & { words?: string }) => (
  <li>
    <div>
      <p>{title}</p>
      {words && (
        <blockquote>
          <Words text={words} most={240} />
        </blockquote>
      )}
      <p class="muted">{detail}</p>
    </div>
    <div class="actions">{children}</div>
  </li>
);

async function offerItem({ run }: Visit, session: Negotiation) {
  const { events } = await run("anp.read", {
    session: session.id,
    after: (session.offer?.seq ?? 1) - 1,
    limit: 1,
  });
  const terms = offerIn(events[0]?.payload);
  return (
    <Item
      title={
        <>
          <b>
            <Words text={session.vendor.vendor_name} most={60} />
          </b>{" "}
          offers {terms && <b>{annualTotal(terms)}</b>}
        </>
      }
      detail={
        <>
          {terms && `${counted(terms.term_months, "month")} · `}expires{" "}
          <Time at={session.offer?.expires_at} />
        </>
      }
    >
      <a class="button primary" href={negotiationPath(session.id)}>
        Compare offers
      </a>
    </Item>
  );
}

export async function waitingPage(visit: Visit): Promise<Page> {
  const { run, me } = visit;
  const [{ pending }, { tasks }, { sessions }, { held }] = await Promise.all([
    run("inbound.list", {}),
    run("task.list", { role: "requester", state: "input-required", history: 0, limit: MOST_READ }),
    run("anp.sessions", { limit: MOST_READ }),
    run("anp.held", {}),
  ]);
  const quotes = tasks.flatMap((task) => {
    const quote = openQuote(task);
    return quote ? { task, quote } : [];
  });
  const offers = sessions.filter(awaitsAcceptance);

  const approvals = pending.slice(0, SHOWN).map(({ id, requester, preview, received_at, expires_at }) => (
    <Item
      title={
        <>
          <Peer visit={visit} id={requester} /> asks to be let in
        </>
      }
      words={preview}
      detail={
        <>
          Arrived <Time at={received_at} /> · expires <Time at={expires_at} />
        </>
      }
    >
      <Decide to="reject" with={{ id }}>
        Reject
      </Decide>
      <Decide to="approve" with={{ id }} primary>
        Approve
      </Decide>
    </Item>
  ));
  const payments = quotes.slice(0, SHOWN).map(({ task, quote }) => (
    <Item
      title={
        <>
          <Peer visit={visit} id={peerOf(task)} /> asks <b>{credits(quote.amount)}</b> for{" "}
          <a class="mono" href={taskPath(keyOf(task))}>
            {noted(task, "skill") ?? "a text task"}
          </a>
        </>
      }
      detail={
        <>
          Quoted <Time at={task.status.timestamp} /> · expires <Time at={quote.expires_at} />
        </>
      }
    >
      <Decide to="decline" with={{ id: task.id }}>
        Decline
      </Decide>
      <Decide to="pay" with={{ id: task.id }} primary>
        Pay
      </Decide>
    </Item>
  ));
  const payloads = held.slice(0, SHOWN).map(({ id, move, matches, held_at }) => (
    <Item
      title={
        matches?.length ? (
          <>
            Your agent would disclose{" "}
            <b>
              <Words text={matches.join(", ")} most={100} />
            </b>
          </>
        ) : (
          "This could not be screened"
        )
      }
      words={gistOf(move.payload)}
      detail={
        <>
          Held <Time at={held_at} />
        </>
      }
    >
      <Decide to="discard" with={{ id }}>
        Discard
      </Decide>
      <Decide to="release" with={{ id }} primary>
        Review
      </Decide>
    </Item>
  ));
  const queues = [
    { title: "Tasks to approve", count: pending.length, items: approvals },
    { title: "Quotes to pay", count: quotes.length, items: payments },
    {
      title: "Offers to accept",
      count: offers.length,
      items: await Promise.all(offers.slice(0, SHOWN).map((session) => offerItem(visit, session))),
    },
    { title: "Held payloads", count: held.length, items: payloads },
  ];
  const waiting = queues.filter(({ count }) => count > 0);

  const body = (
    <>
      <Heading title="Waiting for you" lead="What your agent may not decide by itself." />
      <div id="queues" class="stack" data-region>
        <Figures of={Object.fromEntries(queues.map(({ title, count }) => [title, count]))} />
        {waiting.map(({ title, count, items }) => (
          <Card title={title} aside={count > SHOWN && `${SHOWN} of ${count}; the rest follow as you decide`}>
            <ul class="queue">{items}</ul>
          </Card>
        ))}
        {waiting.length === 0 && (
          <Empty
            title="Nothing waits for you"
            command={me.policy === "approve" ? undefined : "postern inbound policy approve"}
          >
            <p>
              Quotes over your agent's limits, vendors' offers and held payloads appear here.{" "}
              {me.policy === "approve"
                ? "So do strangers' tasks."
                : "To decide on strangers' tasks here too, run:"}
            </p>
          </Empty>
        )}
      </div>
    </>
  );
  return { section: "Waiting", live: polled(visit), body };
}
