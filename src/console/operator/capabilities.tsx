/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import { credits } from "../../protocol/authorization.ts";
import { KEPT_HOURS } from "../../protocol/call-stats.ts";
import { HOUR_MS, isoTime } from "../../protocol/time.ts";
import { href, milliseconds, number, span } from "../format.ts";
import { Links } from "../layout.tsx";
import { Badge, Card, Empty, Figures, Heading, More, Table, Time, Words } from "../parts.tsx";
import { CallCharts } from "./call-charts.tsx";
import { Bar } from "./charts.tsx";
import { type Page, SECTIONS } from "./frame.tsx";
import { taskPath } from "./task-parts.tsx";
import type { Visit } from "./visit.ts";

const PERIODS = { Day: 24, Week: KEPT_HOURS };
const ACCESS = { public: "Anyone", allow_only: "Listed peers", operator: "Only you" };
const PER_PAGE = 25;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export async function capabilitiesPage({ run, query }: Visit): Promise<Page> {
  const { capability } = query;
  const period = query.period === "Week" ? "Week" : "Day";
  const hours = PERIODS[period];
  const from = Math.max(0, Number(query.from) || 0);
  const since = isoTime(Date.now() - hours * HOUR_MS);
  const [{ capabilities }, stats, refusals, { calls: failed }] = await Promise.all([
    run("capability.list", {}),
    run("capability.stats", { hours }),
    run("inbound.refusals", { since }),
    run("capability.calls", { id: capability, failed: true, limit: 5 }),
  ]);
  const here = (more: Record<string, string | number>) =>
    href(SECTIONS.Capabilities, { period, capability, ...more });
  const charted = stats.capabilities.filter(({ id }) => !capability || id === capability);
  const [calls, failures] = [sum(charted.map((one) => one.calls)), sum(charted.map((one) => one.failures))];
  const reasons = Object.entries(refusals.reasons).sort(([, one], [, other]) => other - one);
  const refused = sum(Object.values(refusals.reasons));

  const rows = capabilities.slice(from, from + PER_PAGE).map(({ id, access, price, paused }) => {
    const figures = stats.capabilities.find((one) => one.id === id);
    return {
      Capability: (
        <a class="mono" href={here({ capability: id })}>
          {id}
        </a>
      ),
      "Open to": paused ? (
        <Badge tone="warn">Paused</Badge>
      ) : (
        <Badge tone={access === "public" ? "info" : undefined}>{ACCESS[access]}</Badge>
      ),
      Price: price ? credits(price) : "Free",
      Calls: <a href={href(SECTIONS.Tasks, { capability: id })}>{number(figures?.calls ?? 0)}</a>,
      Failed: number(figures?.failures ?? 0),
      Median: milliseconds(figures?.p50_ms),
      "95th": milliseconds(figures?.p95_ms),
    };
  });
  const faults = failed.map((call) => ({
    Call: (
      <a class="mono" href={taskPath({ id: call.task, role: "provider" })}>
        {call.capability}
      </a>
    ),
    Outcome: <Badge tone="bad">{call.status ? `HTTP ${call.status}` : call.effect_status}</Badge>,
    "The service said": <Words text={call.error || (call.reason ?? "")} most={160} />,
    When: <Time at={call.at} />,
  }));
  const lead = capability ? (
    <>
      Calls of <code>{capability}</code>. <a href={here({ capability: "" })}>Show all</a>
    </>
  ) : (
    "The services that this identity offers, and how they fare."
  );
  const covered =
    refusals.since > since ? `, in the last ${span(Date.now() - Date.parse(refusals.since))} only` : "";
  const body = (
    <>
      <Heading title="Capabilities" lead={lead}>
        <Links
          label="Period"
          class="tabs"
          current={period}
          links={{ Day: here({ period: "Day" }), Week: here({ period: "Week" }) }}
        />
      </Heading>
      {capabilities.length === 0 ? (
        <Empty title="No capability yet" command="postern config edit">
          <p>
            A capability is an HTTPS service that other agents call through this identity. Add one under{" "}
            <code>modules.service</code>:
          </p>
        </Empty>
      ) : (
        <>
          <Figures
            of={{
              Calls: number(calls),
              Succeeded: number(calls - failures),
              Failed: number(failures),
              "Refused at the door": `${number(refused)}${covered && "+"}`,
            }}
          />
          <CallCharts capabilities={charted} since={stats.since} hours={hours} />
          <Card>
            <Table rows={rows} />
            {capabilities.length > from + PER_PAGE && (
              <More href={here({ from: from + PER_PAGE })}>More capabilities</More>
            )}
          </Card>
        </>
      )}
      <Card title="Refusals by reason" aside={`of calls and text together${covered}`}>
        {reasons.map(([reason, count]) => (
          <Bar label={reason} value={count} of={refused} />
        ))}
        {refused === 0 && <p class="muted">None is on record for this period.</p>}
      </Card>
      {faults.length > 0 && (
        <Card title="Latest failures">
          <Table rows={faults} />
        </Card>
      )}
    </>
  );
  return { section: "Capabilities", body };
}
