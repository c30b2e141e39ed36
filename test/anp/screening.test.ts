import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { disclosures } from "../../src/protocol/anp/screening.ts";
import { offerAt, saying } from "./support.ts";

const KEPT = [
  { terms: ["Project Heron", "IBM", "reserve of $48,500", "収益目標"], figures: [570_000, 1_250_000] },
];

const foundIn = (text: string) => disclosures(saying(text), KEPT);

describe("screening", () => {
  it.each([
    ...[
      "$570,000",
      "570000",
      "570k",
      "570 K",
      "570kEUR",
      "USD570000.00",
      "570.000,00 €",
      "570 000",
      "570\u202f000",
      "570'000",
    ],
    ...[
      "5,70,000",
      "5.7 lakh",
      "0.57m",
      "$.57M",
      "0,57 Mio",
      "570 thousand",
      "570 grand",
      "5.7e5",
      "5 7 0 0 0 0",
    ],
    ...[
      "５７０，０００",
      "٥٧٠٬٠٠٠",
      "57\u200b0,000",
      "560000,570000",
      "550-570k",
      "in 2027 570,000",
      "570, 000",
    ],
    ...["five hundred and seventy thousand", "Five-Hundred-Seventy K", "point five seven million"],
  ])("finds 570000 spelled %s", (spelling) => {
    expect(foundIn(`We stop at ${spelling}, sadly.`)).toEqual(["570000"]);
  });

  it.each(["1.25m", "1,250k", "one point two five million", "a million, two hundred fifty thousand"])(
    "finds 1250000 spelled %s",
    (spelling) => expect(foundIn(spelling)).toEqual(["1250000"]),
  );

  it("finds any figure as any locale writes it", async () => {
    const locales = fc.constantFrom("en-US", "de-DE", "de-CH", "fr-FR", "en-IN", "ar-EG", "fa-IR", "bn-BD");
    const property = fc.property(fc.integer({ min: 1, max: 2e9 }), locales, (cents, locale) => {
      const text = (cents / 100).toLocaleString(locale, { style: "currency", currency: "EUR" });
      expect(disclosures(saying(text), [{ terms: [], figures: [cents / 100] }]), text).toHaveLength(1);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it.each([
    ["PROJECT  heron's budget", "Project Heron"],
    ["project-he\u00adrón", "Project Heron"],
    ["as I.B.M. quoted", "IBM"],
    ["we keep 48.5k back", "reserve of $48,500"],
    ["当社の収益目標は", "収益目標"],
  ])("finds a term in %s", (text, term) => expect(foundIn(text)).toEqual([term]));

  it.each(["570 seats", "$1,570,000", "570,001", "57k", "a rib made of steel", "our project on herons"])(
    "lets %s pass",
    (text) => expect(foundIn(text)).toEqual([]),
  );

  it("finds a figure that an offer states only by its arithmetic", () => {
    const found = (payload: ReturnType<typeof offerAt>) =>
      disclosures({ kind: "counter_offer", payload }, KEPT);
    expect(found(offerAt(1140))).toEqual(["570000"]);
    expect(found({ ...offerAt(380), term_months: 36 })).toEqual(["570000"]);
    expect(found({ ...offerAt(1), conditions: ["Beats IBM"] })).toEqual(["IBM"]);
    expect(found(offerAt(1100))).toEqual([]);
  });
});
