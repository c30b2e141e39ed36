/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import type { Child, PropsWithChildren } from "hono/jsx";
import { SECOND_MS } from "../../protocol/time.ts";
import { href, shortId } from "../format.ts";
import { Brand, Document, Links, type Live } from "../layout.tsx";
import { Time, Words } from "../parts.tsx";
import type { Fields, Visit } from "./visit.ts";

export const SECTIONS = {
  Waiting: "/console",
  Tasks: "/console/tasks",
  Capabilities: "/console/capabilities",
  Spending: "/console/spending",
  Peers: "/console/peers",
  Evidence: "/console/evidence",
  Negotiations: "/console/negotiations",
  Health: "/console/health",
};
export type Section = keyof typeof SECTIONS;

/** What each decision is called, and what the next page says once it is made. */
const DONE = {
  approve: "Approved. The task is with your agent.",
  reject: "Rejected. The sender has been told.",
  pay: "The payment is authorized.",
  decline: "The quote is declined.",
  cancel: "The task is canceled, or its provider has been asked to cancel it.",
  release: "Sent to the vendor.",
  discard: "Discarded, unsent.",
  peer: "The list is changed.",
  unlist: "The peer is a stranger again.",
  limits: "The limits are changed.",
  revoke: "The session is ended.",
};
export type DecisionName = keyof typeof DONE;

export const decisionPath = (name: DecisionName): string => `/console/decide/${name}`;

/** Leads to the page that says what would happen, and asks. */
export const Decide = (props: PropsWithChildren<{ to: DecisionName; with: Fields; primary?: boolean }>) => (
  <a class={props.primary ? "button primary" : "button"} href={href(decisionPath(props.to), props.with)}>
    {props.children}
  </a>
);

export const Form = (
  props: PropsWithChildren<{ visit: Visit; action: string; hidden?: Fields; class?: string }>,
) => (
  <form method="post" action={props.action} class={props.class}>
    {Object.entries({ ...props.hidden, token: props.visit.formToken }).map(([name, value]) => (
      <input type="hidden" name={name} value={value} />
    ))}
    {props.children}
  </form>
);

/** By the name that the operator gave it; a peer's own claims never stand for who it is. */
export function Peer({ visit, id, whole }: { visit: Visit; id: string; whole?: boolean }) {
  const name = visit.peers.find(({ aid }) => aid === id)?.name;
  if (whole) {
    return (
      <>
        {name && <b>{name} </b>}
        <code>{id}</code>
      </>
    );
  }
  return name ? <b>{name}</b> : <bdi class="mono id">{shortId(id)}</bdi>;
}

/** A command that acts as this identity, whichever is current where it is run. */
export const commandFor = ({ me }: Visit, rest: string): string => `postern --id ${me.aid} ${rest}`;

/** For lists, which no single change announces. */
export function polled({ context, query }: Visit): Live {
  return { next: href(context.req.path, query), everyMs: 10 * SECOND_MS };
}

export interface Page {
  section: Section;
  title?: string;
  live?: Live;
  body: Child;
}

export function show(visit: Visit, { section, title = section, live, body }: Page) {
  const { context, me, sessions, query } = visit;
  const done = Object.entries(DONE).find(([name]) => name === query.done)?.[1];
  return context.html(
    <Document title={title} live={live}>
      <div class="console">
        <aside>
          <Brand href="/console" />
          <a class="whoami" href={`/agents/${me.aid}/`}>
            <b>
              <Words text={me.profile.name} most={40} />
            </b>
            <span class="mono">{shortId(me.aid)}</span>
          </a>
          <Links label="Console" links={SECTIONS} current={section} />
          <Form visit={visit} action="/console/leave">
            <span class="muted">
              Session ends <Time at={sessions.own?.expires_at} />
            </span>
            <button type="submit">Sign out</button>
          </Form>
        </aside>
        <main id="main">
          <p class="notice warn when-offline">The node does not answer, so this page may be out of date.</p>
          {done && (
            <p class="notice good" role="status">
              {done}
            </p>
          )}
          {body}
        </main>
      </div>
    </Document>,
  );
}
