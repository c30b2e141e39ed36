import { rmSync } from "node:fs";
import type { Command } from "commander";
import { newIdentity } from "../../client/identities.ts";
import { founding } from "../../operations/hub.ts";
import type { Input, Output } from "../../operations/index.ts";
import { type Profile, profile } from "../../protocol/config.ts";
import { agentUrl } from "../../protocol/ids.ts";
import { REFUSAL_STATUS, Refusal } from "../../protocol/refusal.ts";
import { validate } from "../../protocol/validate.ts";
import { aidOf, fullName, validName } from "../agents.ts";
import { commaList, UsageError } from "../arguments.ts";
import { readJsonIfPresent } from "../files.ts";
import {
  changeSettings,
  homeIdentities,
  identityNamed,
  identityPath,
  ownerKeyPath,
  readSettings,
  storeIdentity,
} from "../home.ts";
import { originOf, storedNode } from "../nodes.ts";
import { asJson, fields, hint, print, table } from "../output.ts";
import { type AdminSession, advise, asIdentity, asNodeAdmin } from "../session.ts";
import { rotateCommand } from "./rotate.ts";

/** Kept until the node has answered, so that an interrupted `id new` can be run again. */
const FOUNDING_FILE = "founding.json";

export const unfinishedFounding = (name: string) =>
  readJsonIfPresent(identityPath(name, FOUNDING_FILE), founding);

export const createIdentity = (admin: AdminSession, name: string, about: Partial<Profile> = {}) =>
  foundIdentity(admin.node, name, about, (request) => admin.run("identity.create", request));

/** The keys are on disk before `send` tells the node of them. */
export async function foundIdentity(
  origin: string,
  name: string,
  about: Partial<Profile>,
  send: (request: Input<"identity.create">) => Promise<Output<"identity.create">>,
) {
  const node = storedNode(origin);
  const isNew = !identityNamed(name);
  if (isNew) {
    const fresh = newIdentity(validate(profile, { name, ...about }));
    storeIdentity({ name, aid: fresh.aid, node }, fresh.ownerKey, {
      [FOUNDING_FILE]: asJson(fresh.founding),
    });
  }
  const request = identityNamed(name)?.node === node && unfinishedFounding(name);
  if (!request)
    throw new Refusal("conflict", `This home already has "${name}". See it with: postern id show ${name}`);
  const created = await send(request).catch((error) => {
    // A refused first attempt made nothing, so it should not take up the name.
    if (isNew && error instanceof Refusal && REFUSAL_STATUS[error.code] < 500)
      rmSync(identityPath(name), { recursive: true });
    const again = "Its keys are kept. Run the same command again.";
    return advise({ internal: again, unavailable: again })(error);
  });
  rmSync(identityPath(name, FOUNDING_FILE), { force: true });
  if (!readSettings().identity) changeSettings({ identity: name });
  return created;
}

function list(): void {
  const { identity: current } = readSettings();
  const identities = homeIdentities().map(({ name, aid, node }) => ({
    name,
    aid,
    url: agentUrl(String(originOf(node)), aid),
    current: name === current,
  }));
  print({ identities }, () =>
    table(
      identities.map(({ name, aid, url, current }) => ({
        "": current ? "*" : "",
        name,
        aid,
        node: new URL(url).origin,
      })),
      "No identities yet. Create one with: postern id new NAME",
    ),
  );
}

async function show(name: string | undefined): Promise<void> {
  print(await asIdentity(name).run("identity.show", {}), (shown) => [
    shown.profile.name,
    ...fields({
      aid: shown.aid,
      url: shown.url,
      status: shown.suspended ? "suspended by the node's admin" : undefined,
      directory: shown.listed ? "listed" : "not listed",
      policy: shown.policy,
      capabilities: shown.public_capabilities.join(", "),
      "key events": shown.key_events,
      records: shown.evidence_records,
      outbox: shown.outbox,
    }),
  ]);
}

async function chooseDefault(agent: string | undefined, { none }: { none?: boolean }): Promise<void> {
  if (agent && none) throw new UsageError("Give an identity or --none, not both.");
  const admin = await asNodeAdmin();
  const { default: aid } =
    agent || none
      ? await admin.run("identity.default", { aid: agent ? await aidOf(agent) : null })
      : await admin.run("node.status", {});
  print(
    { default: aid },
    () => `${admin.node} serves ${aid ? `the card of ${fullName(aid)}` : "no card"} at its root.`,
  );
}

export const withProfileOptions = (command: Command): Command =>
  command
    .option("--description <text>", "what the agent does, for its card")
    .option("--tags <a,b>", "words to find it by", commaList);

const printProfile = (shown: Profile) =>
  print(shown, () => fields({ ...shown, tags: shown.tags.join(", ") }));

/** For the files that add to `postern id`. */
export const idGroup = (program: Command) =>
  program.commands.find((command) => command.name() === "id") as Command;

export function identityCommands(program: Command): void {
  const id = program.command("id").description("Create, list and choose identities");

  withProfileOptions(id.command("new"))
    .description("Create an identity on the node; its owner key stays in this home")
    .argument("<name>", "its name here and on its card", validName)
    .action(async (name: string, about: Partial<Profile>) => {
      const created = await createIdentity(await asNodeAdmin(), name, about);
      print({ name, ...created }, () => [`Created ${name}.`, ...fields(created)]);
      hint(`Only ${ownerKeyPath(name)} can operate it. Keep a copy with: postern keys export FILE`);
    });

  id.command("ls").alias("list").description("List the identities of this home").action(list);

  id.command("use")
    .description("Choose the identity that commands act as")
    .argument("<name>")
    .action((name: string) => {
      const identity = identityNamed(name);
      if (!identity)
        throw new Refusal("not_found", `There is no identity "${name}". List them with: postern id ls`);
      changeSettings({ identity: name });
      print({ name, aid: identity.aid }, () => `Commands now act as ${name}.`);
    });

  id.command("show")
    .description("Show an identity's address, door and evidence")
    .argument("[name]")
    .action(show);

  id.command("default")
    .description("Show or choose the identity whose card the node serves at its root")
    .argument("[name]")
    .option("--none", "serve no card there")
    .action(chooseDefault);

  rotateCommand(id);

  const profileGroup = program.command("profile").description("What the identity's card says about it");

  withProfileOptions(profileGroup.command("set").option("--name <name>", "the name on the card"))
    .description("Change the profile; what is left out stays as it is")
    .action(async (change: Partial<Profile>) => {
      if (Object.keys(change).length === 0) throw new UsageError("Give --name, --description or --tags.");
      printProfile(await asIdentity().run("profile.set", change));
    });

  profileGroup
    .command("show")
    .description("Show the profile")
    .action(async () => printProfile((await asIdentity().run("identity.show", {})).profile));
}
