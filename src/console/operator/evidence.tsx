/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import { DAY_MS, HOUR_MS, isoTime } from "../../protocol/time.ts";
import { href, number, shortId } from "../format.ts";
import { Card, Choice, Empty, Heading, More, Time, Words } from "../parts.tsx";
import { numeric, SCAN } from "../run.ts";
import { type Page, Peer, SECTIONS } from "./frame.tsx";
import type { Visit } from "./visit.ts";

const TYPES = {
  "": "Everything",
  "anet.capability": "Capability calls",
  "anet.delegation": "Tasks and refusals",
  "anet.payment": "Payments",
  "anet.negotiation": "Negotiations",
  "anet.policy": "Policy changes",
  "anet.token": "Tokens",
  "anet.console": "Console sessions",
  "anet.identity": "Identity and keys",
};

const PERIODS = { "": "Any time", hour: "Last hour", day: "Last day", week: "Last week" };
const PERIOD_MS = new Map(Object.entries({ hour: HOUR_MS, day: DAY_MS, week: 7 * DAY_MS }));

/** The fields of a record that say most at a glance. */
const GIST = ["skill", "state", "reason", "field", "name", "amount"];

export async function evidencePage(visit: Visit): Promise<Page> {
  const { type, peer, period, before } = visit.query;
  const periodMs = PERIOD_MS.get(period ?? "");
  const { records, length, head_id, next } = await visit.run("audit.list", {
    type,
    peer: visit.peers.find(({ name }) => name && name === peer)?.aid ?? peer,
    since: periodMs ? isoTime(Date.now() - periodMs) : undefined,
    before: numeric(before),
    limit: 25,
    scan: SCAN,
  });
  const timeline = records.toReversed().map(({ seq, type, at, data }) => (
    <li>
      <details>
        <summary>
          <span class="muted mono">{seq}</span>
          <span>
            <b>{type.replace(/^anet\./, "")}</b>{" "}
            <span class="muted">
              <Words text={GIST.flatMap((name) => data[name] ?? []).join(" · ")} most={80} />
            </span>
          </span>
          <span>{typeof data.peer === "string" && <Peer visit={visit} id={data.peer} />}</span>
          <Time at={at} />
        </summary>
        <pre>
          <Words text={JSON.stringify(data, null, 2)} most={1200} />
        </pre>
        <a href={`/console/download/proof?seq=${seq}`}>Download a proof of this record alone</a>
      </details>
    </li>
  ));
  const lead = (
    <>
      A signed chain of {number(length)} records, up to <code title={head_id}>{shortId(head_id)}</code>.
      Anyone can <a href="/verify">verify an export</a>.
    </>
  );
  const body = (
    <>
      <Heading title="Evidence" lead={lead}>
        <a class="button primary" href="/console/download/export">
          Export the chain
        </a>
      </Heading>
      <form action={SECTIONS.Evidence} class="fields">
        <Choice name="type" label="Type" options={TYPES} value={type} />
        <Choice name="period" label="Period" options={PERIODS} value={period} />
        <label class="wide">
          Peer
          <input name="peer" value={peer} placeholder="A name or an AID" autocomplete="off" />
        </label>
        <button type="submit">Filter</button>
      </form>
      {timeline.length > 0 ? (
        <Card>
          <ol class="timeline">{timeline}</ol>
        </Card>
      ) : (
        <Empty title={next === undefined ? "No record matches" : `None among these ${number(SCAN)} records`}>
          <p>
            Widen the filter, or <a href={SECTIONS.Evidence}>see everything</a>.
          </p>
        </Empty>
      )}
      {next !== undefined && (
        <More href={href(SECTIONS.Evidence, { type, peer, period, before: next })}>Older records</More>
      )}
    </>
  );
  return { section: "Evidence", body };
}
