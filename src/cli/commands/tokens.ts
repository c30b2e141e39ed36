import type { Command } from "commander";
import { fullName } from "../agents.ts";
import { fields, hint, print, table } from "../output.ts";
import { asIdentity } from "../session.ts";
import { validName } from "./identity.ts";

const SHOWN_ONCE = "The token is shown only now.";

const issuedTable = (issued: { name: string; created_at: string }[], whenEmpty: string) =>
  table(
    issued.map(({ name, created_at }) => ({ name, created: created_at })),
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
    .action(async (name: string, { trust }: { trust?: boolean }) => {
      const me = asIdentity();
      const list = trust ? "trust" : "allow";
      await me.confirm(
        `Add guest:${name} to the ${list} list: whoever has its token can send tasks to this node.`,
      );
      print(await me.run("guests.add", { name, list }), ({ peer, url, token }) =>
        fields({ peer, url, token }),
      );
      hint(`${SHOWN_ONCE} The client sends it as: Authorization: Bearer TOKEN`);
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
