import type { Command } from "commander";
import { credits, MAX_CREDITS } from "../../protocol/authorization.ts";
import { fullName, validName } from "../agents.ts";
import { wholeNumber } from "../arguments.ts";
import { fields, hint, print, table } from "../output.ts";
import { asIdentity } from "../session.ts";

const SHOWN_ONCE = "The token is shown only now.";

const issuedTable = (issued: { name: string; created_at: string; cap?: number }[], whenEmpty: string) =>
  table(
    issued.map(({ name, created_at, ...rest }) => ({ name, created: created_at, ...rest })),
    whenEmpty,
  );

function agentTokens(token: Command): void {
  token
    .command("new")
    .description("★ Issue a token with which an agent sends, reads and answers tasks")
    .argument("[name]", "what to list and revoke it by", validName)
    .action(async (name: string | undefined) => {
      const me = asIdentity();
      await me.confirm(
        `Issue an agent token for ${fullName(me.aid)}: it can send, read and answer its tasks.`,
      );
      const issued = await me.run("token.new", { name });
      print(issued, () => fields({ name: issued.name, token: issued.token }));
      hint(`${SHOWN_ONCE} The agent's host needs it in POSTERN_TOKEN, and POSTERN_NODE=${me.node}`);
    });

  token
    .command("list")
    .description("List the agent tokens")
    .action(async () =>
      print(await asIdentity().run("token.list", {}), ({ tokens }) =>
        issuedTable(tokens, "No agent tokens."),
      ),
    );

  token
    .command("revoke")
    .description("Revoke an agent token at once")
    .argument("<name>")
    .action(async (name: string) =>
      print(await asIdentity().run("token.revoke", { name }), () => `Revoked ${name}.`),
    );
}

function guestTokens(guests: Command): void {
  guests
    .command("add")
    .description("★ Issue a token with which a stock A2A client calls as a listed peer")
    .argument("<name>", "services see the caller as guest:NAME", validName)
    .option("--trust", "put the guest on the trust list, not the allow list")
    .option(
      "--cap <credits>",
      "the most that one call may take from its credits",
      wholeNumber(0, MAX_CREDITS),
    )
    .action(async (name: string, { trust, cap }: { trust?: boolean; cap?: number }) => {
      const me = asIdentity();
      const list = trust ? "trust" : "allow";
      await me.confirm(
        `Add guest:${name} to the ${list} list: whoever has its token can send tasks to this node${cap ? `, and pay up to ${credits(cap)} a call` : ""}.`,
      );
      print(await me.run("guests.add", { name, list, cap }), ({ peer, url, token }) =>
        fields({ peer, url, token }),
      );
      hint(`${SHOWN_ONCE} The client sends it as: Authorization: Bearer TOKEN`);
    });

  guests
    .command("cap")
    .description("★ Set the most that one call may take from a guest's credits")
    .argument("<name>")
    .argument("<credits>", "0 allows free calls only", wholeNumber(0, MAX_CREDITS))
    .action(async (name: string, cap: number) => {
      const me = asIdentity();
      await me.confirm(`Let guest:${name} pay up to ${credits(cap)} a call, without a quote.`);
      print(await me.run("guests.cap", { name, cap }), () => `The cap of guest:${name} is ${credits(cap)}.`);
    });

  guests
    .command("list")
    .description("List the guests")
    .action(async () =>
      print(await asIdentity().run("guests.list", {}), (listed) => issuedTable(listed.guests, "No guests.")),
    );

  guests
    .command("remove")
    .description("Revoke a guest's token and take it off its list")
    .argument("<name>")
    .action(async (name: string) =>
      print(await asIdentity().run("guests.remove", { name }), () => `Removed guest:${name}.`),
    );
}

export function tokenCommands(program: Command): void {
  agentTokens(program.command("token").description("Tokens for the identity's own agents"));
  program
    .command("rotate-key")
    .description("Replace an agent token; the old one stops working at once")
    .argument("[name]", "which token; by default the one in POSTERN_TOKEN, or the only one")
    .action(async (name: string | undefined) => {
      print(await asIdentity().run("token.rotate", { name }), (issued) =>
        fields({ name: issued.name, token: issued.token }),
      );
      hint(`${SHOWN_ONCE} Put it in POSTERN_TOKEN on the agent's host.`);
    });
  guestTokens(program.command("guests").description("Tokens for stock A2A clients"));
}
