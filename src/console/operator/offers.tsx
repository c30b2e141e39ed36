/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import type { Child } from "hono/jsx";
import type { Negotiation } from "../../operations/anp.ts";
import { type Offer, offer, totalOf } from "../../protocol/anp/formats.ts";
import { acceptableOffer } from "../../protocol/anp/negotiation.ts";
import { isObject } from "../../protocol/json.ts";
import { counted } from "../../protocol/wording.ts";
import { href, number } from "../format.ts";
import { Time, Words } from "../parts.tsx";

const ITEMS_SHOWN = 15;

export const negotiationPath = (session: string): string => href("/console/negotiation", { session });

export const offerIn = (payload: unknown): Offer | undefined => offer.safeParse(payload).data;

export function awaitsAcceptance(session: Negotiation): boolean {
  try {
    return Boolean(acceptableOffer(session, Date.now()));
  } catch {
    return false;
  }
}

export function annualTotal(terms: Offer): string {
  const { currency, total_annual, line_items } = terms;
  if (total_annual === undefined && line_items.some((item) => item.currency !== currency))
    return "items in mixed currencies";
  return `${number(Number(totalOf(terms).toPrecision(15)))} ${currency} a year`;
}

export function gistOf(payload: unknown): string {
  const terms = offerIn(payload);
  if (terms) return `${annualTotal(terms)}, for ${counted(terms.term_months, "month")}`;
  return Object.values(isObject(payload) ? payload : {})
    .filter((value) => typeof value === "string")
    .join("\n");
}

type Item = Offer["line_items"][number];

const labelOf = ({ sku, description }: Item): string => [sku, description].filter(Boolean).join(" ");

const priceOf = ({ quantity, unit_price, currency, unit, term_months }: Item): string =>
  `${number(quantity)} × ${number(unit_price)} ${currency} per ${unit}${term_months ? `, ${counted(term_months, "month")}` : ""}`;

/** Offers side by side, oldest first. A cell that differs from the one before it is marked. */
export function Comparison({ offers }: { offers: { heading: Child; terms: Offer }[] }) {
  // The latest offer's items come first, since it is the one to decide on.
  const labels = [...new Set(offers.toReversed().flatMap(({ terms }) => terms.line_items.map(labelOf)))];
  const row = (label: string, cell: (terms: Offer) => string, most = 200) => {
    const cells = offers.map(({ terms }) => cell(terms) || "–");
    return (
      cells.some((text) => text !== "–") && (
        <tr>
          <th scope="row">
            <Words text={label} most={120} />
          </th>
          {cells.map((text, index) => (
            <td class={index > 0 && text !== cells[index - 1] ? "changed" : undefined}>
              <Words text={text} most={most} />
            </td>
          ))}
        </tr>
      )
    );
  };
  return (
    <div class="scroll">
      <table class="comparison">
        <thead>
          <tr>
            <td />
            {offers.map(({ heading }) => (
              <th scope="col">{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {row("Total", annualTotal)}
          {row("Term", ({ term_months }) => counted(term_months, "month"))}
          {labels.slice(0, ITEMS_SHOWN).map((label) =>
            row(label, ({ line_items }) =>
              line_items
                .filter((item) => labelOf(item) === label)
                .map(priceOf)
                .join("\n"),
            ),
          )}
          {labels.length > ITEMS_SHOWN &&
            row("Items in all (see the log)", ({ line_items }) => String(line_items.length))}
          {row("Conditions", ({ conditions = [] }) => conditions.join("\n"), 2000)}
          {row("Notes", ({ notes = "" }) => notes, 1000)}
          <tr>
            <th scope="row">Expires</th>
            {offers.map(({ terms }) => (
              <td>
                <Time at={terms.expires_at} />
              </td>
            ))}
          </tr>
        </tbody>
      </table>
    </div>
  );
}
