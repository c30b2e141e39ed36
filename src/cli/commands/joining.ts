import { rmSync } from "node:fs";
import type { Command } from "commander";
import { nodeClient } from "../../client/client.ts";
import type { Output } from "../../operations/index.ts";
import type { Profile } from "../../protocol/config.ts";
import { aidOf, fullName, validName } from "../agents.ts";
import { duration, wholeNumber } from "../arguments.ts";
import { changeSettings, identityPath, identityWithAid, ownerKeyPath, readSettings } from "../home.ts";
import { chooseNode, originOf, parseOrigin, storedNode } from "../nodes.ts";
import { fields, hint, print, table } from "../output.ts";
import { asIdentity, asNodeAdmin } from "../session.ts";
import { createIdentity, foundIdentity, idGroup, withProfileOptions } from "./identity.ts";

interface JoinOptions extends Partial<Profile> {
  name: string;
  invite?: string;
  unlisted?: boolean;
}

async function join(url: string | undefined, { name, invite, unlisted, ...about }: JoinOptions) {
  const node = url ? parseOrigin(url) : chooseNode();
  const created = invite
    ? await foundIdentity(node, name, about, (founding) =>
        nodeClient(node).run("identity.join", { ...founding, invite: invite.trim() }),
      )
    : await createIdentity(await asNodeAdmin(node), name, about);
  if (!readSettings().node) changeSettings({ node: storedNode(node) });
  hint(`Only ${ownerKeyPath(name)} can operate it. Keep a copy with: postern keys export FILE`);
  if (!unlisted) await asIdentity(name).run("identity.publish", {});
  print({ name, ...created, listed: !unlisted }, () => [`Joined ${node} as ${name}.`, ...fields(created)]);
}

async function invite({ uses, expires, note }: { uses?: number; expires?: number; note?: string }) {
  const admin = await asNodeAdmin();
  const made = await admin.run("invite.new", { uses, expires_in_ms: expires, note });
  print(made, () => fields({ id: made.id, code: made.code, uses: made.uses_left, expires: made.expires_at }));
  hint(
    `The code is shown only now. Its holder runs: postern join ${admin.node} --invite ${made.code} --name NAME`,
  );
}

const inviteTable = ({ invites }: Output<"invite.list">) =>
  table(
    invites.map(({ id, uses_left, expires_at, note }) => ({
      id,
      uses: uses_left,
      expires: expires_at,
      note,
    })),
    "No invite is open.",
  );

async function remove(name: string, { force }: { force?: boolean }): Promise<void> {
  const me = asIdentity(name);
  await me.confirm([
    `Delete ${fullName(me.aid)} from ${me.node} for good: its keys, config, tasks and evidence.`,
    "Its open jobs are canceled, and its subnets are deleted.",
    "Credits that it holds are lost, and its AID cannot be used here again.",
    `To keep its evidence, first run: ${me.command("audit --export DIR")}`,
  ]);
  const removed = await me.run("identity.remove", { force });
  // An identity that has moved to another node still needs its keys.
  const known = identityWithAid(me.aid);
  const here = originOf(known?.node) === me.node ? known : undefined;
  if (here) rmSync(identityPath(here.name), { recursive: true });
  if (here && readSettings().identity === here.name) changeSettings({ identity: undefined });
  print(removed, () => `Deleted ${name}.`);
}

async function listHosted(): Promise<void> {
  const admin = await asNodeAdmin();
  const identities: Output<"identity.list">["identities"] = [];
  let after: string | undefined;
  do {
    const page = await admin.run("identity.list", { after });
    identities.push(...page.identities);
    after = page.next;
  } while (after);
  print({ identities }, () =>
    table(
      identities.map(({ aid, suspended, invite, name }) => ({
        aid,
        status: suspended ? "suspended" : "active",
        invite,
        name,
      })),
      "The node hosts no identity.",
    ),
  );
}

export function tenancyCommands(program: Command): void {
  const id = idGroup(program);
  id.command("hosted").description("List every identity on the node, for its admin").action(listHosted);

  id.command("suspend")
    .description("Stop an identity on your node from sending, receiving and being listed")
    .argument("<agent>", "its AID, its URL, or its name in this home")
    .option("--lift", "end the suspension")
    .action(async (agent: string, { lift }: { lift?: boolean }) => {
      const admin = await asNodeAdmin();
      print(
        await admin.run("identity.suspend", { aid: await aidOf(agent), suspended: !lift }),
        ({ aid }) => `${fullName(aid)} is ${lift ? "active again" : "suspended"}.`,
      );
    });

  id.command("rm")
    .description("★ Delete an identity from its node and from this home, for good")
    .argument("<name>")
    .option("--force", "abandon the tasks that are still open")
    .action(remove);
}

export function joiningCommands(program: Command): void {
  const invites = program.command("invite").description("Let other people hold identities on your node");
  invites
    .command("new", { isDefault: true })
    .description("Make an invite code; plain `invite` does the same")
    .option("--uses <count>", "how many identities it admits (default: 1)", wholeNumber(1))
    .option("--expires <duration>", "how long it is good for (default: 7d)", duration)
    .option("--note <text>", "whom it is for")
    .action(invite);
  invites
    .command("list")
    .description("List the invites that can still be used")
    .action(async () => print(await (await asNodeAdmin()).run("invite.list", {}), inviteTable));
  invites
    .command("revoke")
    .description("Revoke an invite; those who have joined with it stay")
    .argument("<id>")
    .action(async (id: string) =>
      print(await (await asNodeAdmin()).run("invite.revoke", { id }), () => `Revoked ${id}.`),
    );

  withProfileOptions(program.command("join"))
    .description("Create and list an identity on a node; its owner key stays in this home")
    .argument("[url]", "the node; the home's own if left out")
    .requiredOption("--name <name>", "its name here and on its card", validName)
    .option("--invite <code>", "from the node's admin, who needs none")
    .option("--unlisted", "do not publish it in the directory")
    .action(join);
}
