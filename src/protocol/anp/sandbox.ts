// The buyer that unverified vendors practise on. It has no clock and no chance, and never accepts.
import type { BuyerMove, MandateEnvelope, Move, Offer } from "./formats.ts";

export const SANDBOX_ENVELOPE: MandateEnvelope = {
  party: "Postern sandbox",
  agent: { name: "Postern sandbox buyer", declared_ai: true },
  may_discuss: ["price", "term length", "payment terms"],
  may_disclose: ["how it computes its counter-offers"],
  offer_authority: "propose_only",
};

const DISCOUNT_PERCENT = 10;

const discounted = (price: number): number =>
  Math.min(price, Number((price * (1 - DISCOUNT_PERCENT / 100)).toFixed(4)));

const counterTo = ({ currency, term_months, expires_at, line_items, total_annual }: Offer): Offer => ({
  currency,
  term_months,
  expires_at,
  line_items: line_items.map((item) => ({ ...item, unit_price: discounted(item.unit_price) })),
  ...(total_annual !== undefined && { total_annual: discounted(total_annual) }),
  notes: `The sandbox asks for ${DISCOUNT_PERCENT}% off every offer. Nothing here is binding.`,
});

export function sandboxAnswer({ kind, payload }: Move): BuyerMove | undefined {
  if (kind === "offer" || kind === "counter_offer")
    return { kind: "counter_offer", payload: counterTo(payload) };
  if (kind === "message")
    return { kind, payload: { body: "The sandbox reads no messages. Send it an offer." } };
  return undefined;
}
