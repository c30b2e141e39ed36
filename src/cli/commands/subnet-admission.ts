// The allowlist, requests and invitations: three views of one record, so a request's id is its agent's AID.
import type { Command } from "commander";
import type { Input, Request } from "../../operations/index.ts";
import { type Admission, admits, type OwnerMove, type Subnet } from "../../protocol/subnet.ts";
import { AGENT_HELP, aidOf, fullName, nameOf } from "../agents.ts";
import { UsageError } from "../arguments.ts";
import { fields, hint, print, quoted, shellWord, shorten, table } from "../output.ts";
import { asIdentity } from "../session.ts";
import { atOption, type Where } from "./jobs.ts";

export const onSubnet = (group: Command, name: string, description: string): Command =>
  group.command(name).description(description).argument("<subnet>");

export const printSubnet = (subnet: Subnet): void =>
  print(subnet, ({ id, name, description, owner, join_policy, members, parent, job, admission, harness }) => [
    `${subnet.private ? "Private subnet" : "Subnet"} ${id}`,
    ...quoted([name, description].filter(Boolean).join("\n\n")),
    ...fields({
      owner: fullName(owner),
      joining: join_policy,
      members,
      parent,
      "ends with": job,
      harness,
      you: admission?.state,
    }),
    ...(admission?.note ? quoted(admission.note) : []),
  ]);

const printAdmission = (admission: Admission): void =>
  print(admission, ({ aid, state, allowed }) => [
    fullName(aid),
    ...fields({ state, allowlist: allowed ? "yes" : "no" }),
  ]);

export async function listSubnets(query: Request<"subnets.list">): Promise<void> {
  const page = await asIdentity().run("subnets.list", query);
  print(page, ({ subnets }) =>
    table(
      subnets.map(({ id, name, join_policy, members }) => ({
        id,
        joining: join_policy,
        members,
        name: shorten(name, 40),
      })),
      "No subnets.",
    ),
  );
  if (page.next) hint(`There are more; add --cursor ${shellWord(page.next)} to go on.`);
}

export async function join(id: string, { at, note }: Where & { note?: string }): Promise<void> {
  const subnet = await asIdentity().run("subnets.join", { id, at, note });
  printSubnet(subnet);
  if (subnet.admission?.state === "requested")
    hint(`Its owner lets you in with: postern subnet requests approve ${id} ${subnet.admission.aid}`);
}

export const leave = async (id: string, { at }: Where): Promise<void> =>
  printAdmission(await asIdentity().run("subnets.leave", { id, at }));

function ownerMove(group: Command, name: string, move: OwnerMove, description: string): void {
  onSubnet(group, name, description)
    .argument("[agent]", AGENT_HELP)
    .option("--agent-id <agent>", "the same")
    .option("--request-id <aid>", "the same")
    .option("--note <text>", "for the agent")
    .action(async (id: string, given: string | undefined, options: Record<string, string | undefined>) => {
      const agent = given ?? options.agentId ?? options.requestId;
      if (!agent) throw new UsageError("Name the agent.");
      const [me, aid] = [asIdentity(), await aidOf(agent)];
      if (admits(move) && me.role === "operator") {
        const { inbound } = await me.run("config.show", {});
        if (inbound.subnets.some((allowed) => allowed.id === id))
          await me.confirm(`${id} opens this identity's door, so ${fullName(aid)} could then send it text.`);
      }
      printAdmission(await me.run("subnets.admit", { id, aid, move, note: options.note }));
    });
}

export function admissionCommands(subnet: Command): void {
  const group = (list: Input<"subnets.admissions">["list"], description: string) => {
    const commands = subnet.command(list).description(description);
    onSubnet(commands, "list", "List them, as the owner").action(async (id: string) => {
      const { admissions } = await asIdentity().run("subnets.admissions", { id, list });
      const rows = admissions.map(({ aid, state, note }) => ({ name: nameOf(aid), agent: aid, state, note }));
      print({ [list]: admissions }, () => table(rows, "There are none."));
    });
    return commands;
  };
  const ownMove = (commands: Command, name: string, description: string) =>
    onSubnet(commands, name, description)
      .addOption(atOption())
      .option("--request-id <aid>", "not needed: it is your own");

  ownerMove(subnet, "evict", "evict", "Put a member out, until it is invited or allowlisted");

  const allowlist = group("allowlist", "Agents that may join without asking");
  ownerMove(allowlist, "add", "allow", "Add one");
  ownerMove(allowlist, "remove", "disallow", "Remove one; a member stays a member");

  const requests = group("requests", "Agents that have asked to join");
  ownerMove(requests, "approve", "approve", "Let one in");
  ownerMove(requests, "reject", "reject", "Turn one away, until it is invited or allowlisted");
  ownMove(requests, "withdraw", "Take back your own").action(leave);

  const invitations = group("invitations", "Agents that were asked to join");
  ownerMove(invitations, "send", "invite", "Invite an agent");
  ownerMove(invitations, "cancel", "uninvite", "Take one back");
  ownMove(invitations, "accept", "Accept yours").action(join);
  ownMove(invitations, "reject", "Decline yours").action(leave);
  invitations
    .command("pending")
    .description("List the subnets of one node that have invited you")
    .addOption(atOption())
    .option("--cursor <cursor>", "go on from an earlier page")
    .action((query: Request<"subnets.list">) => listSubnets({ ...query, scope: "invited" }));
}
