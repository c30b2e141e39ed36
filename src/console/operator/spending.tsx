/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import { credits, MAX_CREDITS } from "../../protocol/authorization.ts";
import { href, number } from "../format.ts";
import { Card, Command, Figures, Heading, Table, Time } from "../parts.tsx";
import { SCAN } from "../run.ts";
import { Bar } from "./charts.tsx";
import { decisionPath, type Page, Peer, SECTIONS } from "./frame.tsx";
import type { Visit } from "./visit.ts";

export const LIMITS = {
  auto_max: "One payment, unasked",
  agent_max: "One payment, by your agent",
  explicit_max: "One payment, by you",
  agent_daily_max: "A day, by your agent",
  daily_max: "A day, in all",
};
export const LIMIT_NAMES = Object.keys(LIMITS) as (keyof typeof LIMITS)[];

const PAYERS: Record<string, string> = { auto: "The node", agent: "Your agent", manual: "You" };
const PAYEES_SHOWN = 50;

export async function spendingPage(visit: Visit): Promise<Page> {
  const { run } = visit;
  const [{ balance, held, limits }, { payees }, { records }] = await Promise.all([
    run("payments.balance", {}),
    run("payees.list", {}),
    run("audit.list", { type: "anet.payment.authorized", limit: 10, scan: SCAN }),
  ]);
  const used = (label: string, spent: number, limit: number) => (
    <Bar label={label} value={spent} of={limit} text={`${number(spent)} of ${number(limit)}`} />
  );
  const payments = records.toReversed().map(({ at, data }) => ({
    Amount: credits(Number(data.amount)),
    To: data.payee ? <Peer visit={visit} id={String(data.payee)} /> : "Escrow",
    "Decided by": PAYERS[String(data.tier)],
    When: <Time at={at} />,
  }));
  const body = (
    <>
      <Heading
        title="Spending"
        lead="Limits count what is authorized, whether or not it is then charged. Days are UTC."
      />
      <Figures
        of={{
          "Credits on this node": number(balance),
          "Held for open work": number(held),
          "Authorized today": number(limits.spent_today),
          "Left today": number(limits.left_today),
        }}
      />
      <div class="pair">
        <Card title="Today">
          {used("In all", limits.spent_today, limits.daily_max)}
          {used("By your agent", limits.agent_spent_today, limits.agent_daily_max)}
          <h3>Payees</h3>
          <p class="muted">
            Without you, the node and your agent pay only these
            {payees.length > 0 ? "." : ", and none is listed:"}
          </p>
          <ul class="chips">
            {payees.slice(0, PAYEES_SHOWN).map(({ aid }) => (
              <li>
                <Peer visit={visit} id={aid} />
              </li>
            ))}
            {payees.length > PAYEES_SHOWN && <li>+{payees.length - PAYEES_SHOWN}</li>}
          </ul>
          <Command>postern payees add AGENT</Command>
        </Card>
        <Card title="Limits" aside="in credits">
          <form action={decisionPath("limits")} class="limits">
            {LIMIT_NAMES.map((name) => (
              <label>
                <span>
                  {LIMITS[name]} <code class="muted">{name}</code>
                </span>
                <input type="number" name={name} value={limits[name]} min={0} max={MAX_CREDITS} required />
              </label>
            ))}
            <button type="submit">Review changes</button>
          </form>
        </Card>
      </div>
      <Card
        title="Recent payments"
        aside={<a href={href(SECTIONS.Evidence, { type: "anet.payment" })}>All payment records</a>}
      >
        {payments.length > 0 ? (
          <Table rows={payments} />
        ) : (
          <p class="muted">None lately. A priced call's quote appears under Waiting.</p>
        )}
      </Card>
    </>
  );
  return { section: "Spending", body };
}
