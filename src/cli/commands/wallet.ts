import { type Command, InvalidArgumentError } from "commander";
import type { Output, Request } from "../../operations/index.ts";
import { credits, MAX_CREDITS } from "../../protocol/authorization.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { AGENT_HELP, fullName, recipientOf } from "../agents.ts";
import { commaList, jsonArgument, UsageError, wholeNumber } from "../arguments.ts";
import { fields, print } from "../output.ts";
import { asIdentity } from "../session.ts";

type Info = Output<"wallet.info">;

function price(text: string): number {
  if (/^\d{1,12}(\.\d{1,9})?$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give credits for a million tokens, such as 2500 or 0.5.");
}

const describeRates = ({ input, output }: NonNullable<Info["pricing"]>): string =>
  `${input} in, ${output} out (credits for a million tokens)`;

const describeRails = ({ methods, networks, addresses }: Pick<Info, "methods" | "networks" | "addresses">) =>
  fields({
    methods: methods.join(", ") || "none",
    networks: networks.join(", "),
    ...Object.fromEntries(addresses.map(({ id, address }) => [`address on ${id}`, address])),
  });

const printWallet = (info: Info) =>
  print(info, ({ aid, pricing, models, floor }) => [
    fullName(aid),
    ...fields({
      pricing: pricing ? describeRates(pricing) : "none",
      ...Object.fromEntries(models.map((model) => [`for ${model.id}`, describeRates(model)])),
      floor: floor ? credits(floor) : undefined,
    }),
    ...describeRails(info),
  ]);

const change = async (request: Request<"wallet.set">) =>
  printWallet(await asIdentity().run("wallet.set", request));

async function showStats(): Promise<void> {
  const total = ({ count, amounts }: Output<"wallet.stats">["transfers"]["sent"]) =>
    [count, ...Object.entries(amounts).map(([currency, amount]) => `${amount} ${currency}`)].join("  ");
  print(await asIdentity().run("wallet.stats", {}), ({ credits: paid, transfers }) =>
    fields({
      "credits received": paid.received,
      "credits sent": paid.sent,
      "payments in credits": paid.count,
      "transfers received": total(transfers.received),
      "transfers sent": total(transfers.sent),
      "transfers pending": transfers.pending,
    }),
  );
}

async function setCapability(options: { methods: string[]; networks: string[]; wallets?: JsonObject }) {
  const { methods, networks, wallets = {} } = options;
  const addresses = Object.entries(wallets).map(([id, address]) => {
    if (typeof address !== "string")
      throw new UsageError(`--wallets: the address on ${id} must be a string.`);
    return { id, address };
  });
  const rails = { methods, networks, addresses };
  await asIdentity().confirm(["Publish how this identity takes transfers:", ...describeRails(rails)]);
  await change(rails);
}

export function walletCommands(program: Command): void {
  const wallet = program.command("wallet").description("Prices by the token, and how transfers are taken");

  wallet
    .command("info", { isDefault: true })
    .description("Show the prices and payment methods on a signed card")
    .argument("[agent]", `${AGENT_HELP}; your own if left out`)
    .option("--agent-id <agent>", "the same")
    .action(async (named: string | undefined, { agentId = named }: { agentId?: string }) => {
      const me = asIdentity();
      printWallet(await me.run("wallet.info", { agent: agentId && recipientOf(agentId, me.node) }));
    });

  wallet
    .command("stats")
    .description("Total the credits on this node, and the acknowledged transfers")
    .action(showStats);

  wallet
    .command("estimate")
    .description("Work out what an agent would charge for so many tokens")
    .argument("<agent>", AGENT_HELP)
    .option("--input-tokens <count>", "tokens in", wholeNumber(), 0)
    .option("--output-tokens <count>", "tokens out", wholeNumber(), 0)
    .option("--model <model>", "at this model's prices")
    .action(async (agent: string, options: { inputTokens: number; outputTokens: number; model?: string }) => {
      const me = asIdentity();
      const usage = {
        input_tokens: options.inputTokens,
        output_tokens: options.outputTokens,
        model: options.model,
      };
      print(await me.run("wallet.estimate", { agent: recipientOf(agent, me.node), ...usage }), (estimate) =>
        credits(estimate.credits),
      );
    });

  wallet
    .command("set-pricing")
    .description("Set what text tasks and metered capabilities cost")
    .option("--input <credits>", "for a million tokens in", price)
    .option("--output <credits>", "for a million tokens out", price)
    .option("--model <model>", "for this model only")
    .option("--clear", "take the prices away")
    .action(
      ({
        input,
        output,
        model,
        clear,
      }: {
        input?: number;
        output?: number;
        model?: string;
        clear?: true;
      }) => {
        if (clear && input === undefined && output === undefined) return change({ pricing: null, model });
        if (clear || input === undefined || output === undefined)
          throw new UsageError("Give --input and --output, or --clear.");
        return change({ pricing: { input, output }, model });
      },
    );

  wallet
    .command("set-floor")
    .description("Set the least that metered work costs, which is also its price with no usage reported")
    .option("--credits <credits>", "leave it out to clear the floor", wholeNumber(0, MAX_CREDITS), 0)
    .action((options: { credits: number }) => change({ floor: options.credits }));

  wallet
    .command("set-capability")
    .description("★ Say how buyers may pay you elsewhere, which lets strangers record transfers")
    .requiredOption("--methods <methods>", "such as usdc,sepa; '' for none", commaList)
    .option("--networks <networks>", "such as ethereum,base", commaList, [])
    .option("--wallets <json>", `your address on each, such as '{"base":"0x…"}'`, jsonArgument)
    .action(setCapability);
}
