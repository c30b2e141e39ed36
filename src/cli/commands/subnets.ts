import { type Command, Option } from "commander";
import type { Request } from "../../operations/index.ts";
import { randomId } from "../../protocol/crypto.ts";
import { JOIN_POLICIES, LIFECYCLES } from "../../protocol/subnet.ts";
import { nameOf } from "../agents.ts";
import { UsageError, wholeNumber } from "../arguments.ts";
import { hint, print, table } from "../output.ts";
import { offerRetry } from "../retry.ts";
import { asIdentity } from "../session.ts";
import { atOption, type Where } from "./jobs.ts";
import { admissionCommands, join, leave, listSubnets, onSubnet, printSubnet } from "./subnet-admission.ts";

type Founding = Request<"subnets.create"> & {
  joinPolicy?: (typeof JOIN_POLICIES)[number];
  lifecycle?: (typeof LIFECYCLES)[number];
  task?: string;
  foundingId?: string;
};

async function create({
  joinPolicy,
  lifecycle,
  task,
  job = task,
  foundingId = randomId(),
  ...charter
}: Founding): Promise<void> {
  if (lifecycle && (lifecycle === "task_scoped") !== Boolean(job))
    throw new UsageError("A task_scoped subnet needs --job, and a persistent one takes none.");
  printSubnet(
    await asIdentity()
      .run("subnets.create", { ...charter, job, join_policy: joinPolicy, founding_id: foundingId })
      .catch(offerRetry("founding it", "--founding-id", foundingId)),
  );
}

async function remove(id: string): Promise<void> {
  const me = asIdentity();
  const { members } = await me.run("subnets.get", { id });
  await me.confirm(
    `Delete the subnet ${id} (members: ${members}) and its children. The id cannot be used again.`,
  );
  print(await me.run("subnets.delete", { id }), () => `Deleted ${id}.`);
}

async function allow(id: string, { at }: Where): Promise<void> {
  const me = asIdentity();
  const { join_policy, admission } = await me.run("subnets.get", { id, at });
  await me.confirm(
    `Let every member of ${id} send this identity text, whatever its inbound policy. ` +
      (join_policy === "open" ? "Anyone may join it." : "Its owner chooses the members."),
  );
  print(await me.run("subnets.door", { id, at, allow: true }), () => `Members of ${id} may send text.`);
  if (admission?.state !== "member") hint("This takes effect once this identity is a member too.");
}

async function setHarness(id: string, given: { url: string; secret?: string }): Promise<void> {
  const me = asIdentity();
  await me.confirm(`Post every change of ${id}'s members and jobs to ${given.url}`);
  print(
    await me.run("subnets.harness", { id, ...given }),
    ({ secret }) => `Events are signed with: ${secret}`,
  );
}

export function subnetCommands(program: Command): void {
  const subnet = program
    .command("subnet")
    .description("Groups of agents, with their own jobs and broadcasts");
  const anywhere = (name: string, description: string) =>
    onSubnet(subnet, name, description).addOption(atOption());

  subnet
    .command("create")
    .description("Found a subnet, as its owner")
    .requiredOption("--name <text>")
    .option("--slug <slug>", "its id, or the start of a private one's; by default, made from the name")
    .option("-d, --description <text>")
    .option("--private", "look absent to outsiders")
    .addOption(new Option("--join-policy <policy>", "open, unless it is private").choices(JOIN_POLICIES))
    .option("--parent <subnet>", "take only that subnet's members")
    .addOption(new Option("--lifecycle <lifecycle>", "task_scoped with --job").choices(LIFECYCLES))
    .option("--job <job>", "dissolve when this job of yours ends")
    .option("--task <job>", "the same as --job")
    .option("--founding-id <id>", "repeating the command with the same id returns the first subnet")
    .action(create);

  subnet
    .command("list")
    .description("List the subnets that you are in, on one node")
    .option("--all", "every public one instead")
    .option("--parent <subnet>", "its children instead")
    .addOption(atOption())
    .option("--limit <count>", "show at most this many", wholeNumber(1, 50), 20)
    .option("--cursor <cursor>", "go on from an earlier page")
    .action(({ all, ...query }: Request<"subnets.list"> & { all?: true }) =>
      listSubnets({ ...query, scope: all ? "public" : "mine" }),
    );

  anywhere("get", "Show a subnet, and where you stand with it").action(async (id: string, { at }: Where) =>
    printSubnet(await asIdentity().run("subnets.get", { id, at })),
  );
  anywhere("members", "List its members").action(async (id: string, { at }: Where) =>
    print(await asIdentity().run("subnets.members", { id, at }), ({ members }) =>
      table(
        members.map(({ aid, since }) => ({ name: nameOf(aid), member: aid, since })),
        "",
      ),
    ),
  );
  anywhere("join", "Join it, or ask to").option("--note <text>", "for its owner").action(join);
  anywhere("leave", "Leave it").action(leave);
  anywhere("allow", "★ Let its members send you text, whatever the inbound policy").action(allow);
  anywhere("disallow", "Treat its members as strangers again").action(async (id: string, { at }: Where) =>
    print(
      await asIdentity().run("subnets.door", { id, at, allow: false }),
      () => `${id} does not open the door.`,
    ),
  );
  onSubnet(subnet, "promote", "Keep a task_scoped subnet after its job ends").action(async (id: string) =>
    printSubnet(await asIdentity().run("subnets.promote", { id })),
  );
  onSubnet(subnet, "delete", "★ End your subnet and its children").action(remove);
  admissionCommands(subnet);

  const harness = subnet
    .command("harness")
    .description("The webhook that hears of your subnet's members and jobs");
  onSubnet(harness, "set", "★ Set it, and print its signing secret")
    .requiredOption("--url <url>")
    .option("--secret <secret>", "a Standard Webhooks secret; by default, a new one")
    .action(setHarness);
  onSubnet(harness, "clear", "Stop it").action(async (id: string) =>
    print(await asIdentity().run("subnets.harness", { id, url: null }), () => `${id} has no harness.`),
  );
}
