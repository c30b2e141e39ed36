// What an identity publishes about being paid: its prices by the token, and how it takes money elsewhere.
import * as z from "zod";
import { MAX_CREDITS } from "./authorization.ts";

const MAX_TOKENS = 1e12;
const MAX_ENTRIES = 50;
const TOKENS_PRICED = 1e6;

const perMillion = (what: string) =>
  z.number().min(0).max(MAX_CREDITS).describe(`Credits for a million ${what} tokens`);

export const rates = z.strictObject({ input: perMillion("input"), output: perMillion("output") });

export const modelName = z.string().min(1).max(200);

/** A payment method or network, such as usdc or base. */
export const rail = z
  .string()
  .regex(/^[a-z0-9][\w.:-]{0,63}$/i, "must be letters, digits and . _ : - (at most 64)")
  .toLowerCase();

const few = <Item extends z.ZodType>(item: Item) => z.array(item).max(MAX_ENTRIES).default([]);

export const wallet = z.strictObject({
  pricing: rates.nullable().default(null).describe("The price of metered work"),
  models: few(rates.extend({ id: modelName.describe("A model, as usage reports name it") })).describe(
    "Prices that replace `pricing` for a model",
  ),
  floor: z.int().min(0).max(MAX_CREDITS).default(0).describe("The least that metered work costs"),
  methods: few(rail).describe("How transfers may be paid, such as usdc; with none, no transfer is taken"),
  networks: few(rail).describe("Where transfers may be paid, such as base"),
  addresses: few(
    z.strictObject({
      id: rail.describe("A network"),
      address: z.string().min(1).max(256).describe("Where to pay on it"),
    }),
  ),
});
export type Wallet = z.output<typeof wallet>;

export const tariff = z.object(wallet.pick({ pricing: true, models: true, floor: true }).shape);
export type Tariff = z.output<typeof tariff>;

const tokens = z.int().min(0).max(MAX_TOKENS).default(0);

export const usage = z.strictObject({
  input_tokens: tokens,
  output_tokens: tokens,
  model: modelName.optional(),
});
export type Usage = z.output<typeof usage>;

/** What a receipt adds for metered work. */
export const metered = z.object({
  ceiling: z.int(),
  usage: usage.optional(),
  usage_self_reported: z.literal(true),
});

/** Undefined for a wallet that charges nothing. */
export const tariffOf = ({ pricing, models, floor }: Wallet): Tariff | undefined =>
  pricing || models.length > 0 || floor > 0 ? { pricing, models, floor } : undefined;

/** The ledger moves no less than one credit. */
export const floorOf = ({ floor }: Tariff): number => Math.max(1, floor);

/** Before any ceiling. Part of a credit counts as a whole one. */
export function costOf(prices: Tariff, used: Usage | undefined): number {
  const rate = prices.models.find(({ id }) => id === used?.model) ?? prices.pricing;
  const exact = rate && used ? used.input_tokens * rate.input + used.output_tokens * rate.output : 0;
  // Binary fractions must not tip a whole number over into the next credit.
  return Math.max(floorOf(prices), Math.ceil(Number((exact / TOKENS_PRICED).toPrecision(15))));
}

export const addUsage = (earlier: Usage | undefined, more: Usage): Usage => ({
  input_tokens: Math.min(MAX_TOKENS, (earlier?.input_tokens ?? 0) + more.input_tokens),
  output_tokens: Math.min(MAX_TOKENS, (earlier?.output_tokens ?? 0) + more.output_tokens),
  model: more.model ?? earlier?.model,
});

const counts = z.object({ ...usage.shape, prompt_tokens: tokens, completion_tokens: tokens });
const reporting = z.object({ usage: counts, model: modelName.optional().catch(undefined) });

/** The `usage` of a service's JSON reply, under our names or those of OpenAI's chat completions. */
export function usageIn(reply: unknown): Usage | undefined {
  const { usage: given, model } = reporting.safeParse(reply).data ?? {};
  return (
    given && {
      input_tokens: given.input_tokens || given.prompt_tokens,
      output_tokens: given.output_tokens || given.completion_tokens,
      model: given.model ?? model,
    }
  );
}
