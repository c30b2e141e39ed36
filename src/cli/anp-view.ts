// How a negotiation looks on a terminal. Whatever a party wrote stands behind a bar.
import { type Offer, offer as offerFormat, type SessionEvent, totalOf } from "../protocol/anp/formats.ts";
import { isObject } from "../protocol/json.ts";
import { columns, oneLine, quoted } from "./output.ts";

const amount = (value: number, currency: string): string =>
  `${value.toLocaleString("en-US", { maximumFractionDigits: 20 })} ${currency}`;

function offerLines(terms: Offer): string[] {
  const { currency, term_months, expires_at, line_items, conditions = [], notes } = terms;
  const items = line_items.map((item) => [
    `${item.quantity} ×`,
    [item.sku, item.description].filter(Boolean).join(" "),
    `at ${amount(item.unit_price, item.currency)} per ${item.unit}`,
    item.term_months && `for ${item.term_months} months`,
  ]);
  const total = Number(totalOf(terms).toPrecision(15));
  const isMixed = terms.total_annual === undefined && line_items.some((item) => item.currency !== currency);
  return [
    `${isMixed ? "Items in mixed currencies" : `${amount(total, currency)} a year`}, for ${term_months} months; expires ${expires_at}`,
    ...columns(items),
    ...conditions.map((condition) => `Condition: ${oneLine(condition)}`),
    ...(notes ? [`Notes: ${notes}`] : []),
  ];
}

export function describePayload(payload: unknown): string[] {
  const terms = offerFormat.safeParse(payload).data;
  const said = Object.entries(isObject(payload) ? payload : { payload }).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return (terms ? offerLines(terms) : said).flatMap(quoted);
}

export const describeEvents = (
  events: Pick<SessionEvent, "seq" | "actor" | "kind" | "payload" | "at">[],
): string[] =>
  events.flatMap(({ seq, actor, kind, payload, at }) => [
    `${seq}. ${kind} from ${actor}, ${at}`,
    ...describePayload(payload),
  ]);
