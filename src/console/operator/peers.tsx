/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import { href } from "../format.ts";
import { Badge, Card, Choice, Empty, Heading, More, Table, Time } from "../parts.tsx";
import { Decide, decisionPath, type Page, Peer, SECTIONS } from "./frame.tsx";
import type { Visit } from "./visit.ts";

const PER_PAGE = 40;
const TONES = { allow: "info", trust: "good", deny: "bad" } as const;

const POLICIES = {
  closed: "A stranger's text is refused.",
  approve: "A stranger's text waits for your approval.",
  manifest: "Your agent sees a summary of a stranger's text, and may pull it.",
  open: "Anyone's text reaches your agent.",
};

export function peersPage(visit: Visit): Page {
  const { peers, me, query } = visit;
  const from = Math.max(0, Number(query.from) || 0);
  const rows = peers.slice(from, from + PER_PAGE).map(({ aid, list, since }) => ({
    Peer: (
      <a href={href(SECTIONS.Tasks, { peer: aid })}>
        <Peer visit={visit} id={aid} />
      </a>
    ),
    List: <Badge tone={TONES[list]}>{list}</Badge>,
    Since: <Time at={since} />,
    "": (
      <div class="actions">
        {list !== "deny" && (
          <Decide to="peer" with={{ aid, list: "deny" }}>
            Deny
          </Decide>
        )}
        <Decide to="unlist" with={{ aid }}>
          Remove
        </Decide>
      </div>
    ),
  }));
  const body = (
    <>
      <Heading
        title="Peers"
        lead={
          <>
            The inbound policy is <b>{me.policy}</b>. {POLICIES[me.policy]}
          </>
        }
      />
      {rows.length > 0 ? (
        <Card>
          <Table rows={rows} />
          {peers.length > from + PER_PAGE && (
            <More href={href(SECTIONS.Peers, { from: from + PER_PAGE })}>More peers</More>
          )}
        </Card>
      ) : (
        <Empty title="No peer is listed">
          <p>An allowed peer may send text whatever the policy. Add one below, by its AID or its URL.</p>
        </Empty>
      )}
      <Card title="Add or move a peer">
        <form action={decisionPath("peer")} class="fields">
          <label class="wide">
            AID or URL
            <input name="aid" required autocomplete="off" spellcheck={false} />
          </label>
          <label>
            Your name for it
            <input name="name" placeholder="optional" autocomplete="off" />
          </label>
          <Choice name="list" label="List" options={{ allow: "Allow", trust: "Trust", deny: "Deny" }} />
          <button type="submit">Review</button>
        </form>
      </Card>
    </>
  );
  return { section: "Peers", body };
}
