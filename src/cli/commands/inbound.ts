import { Argument, type Command } from "commander";
import { type Config, INBOUND_POLICIES } from "../../protocol/config.ts";
import { POST } from "../../protocol/post.ts";
import { noted } from "../../protocol/task-state.ts";
import { shortName } from "../agents.ts";
import { UsageError } from "../arguments.ts";
import { confirmAndApply } from "../changes.ts";
import { print, quoted, shorten, table } from "../output.ts";
import { asIdentity } from "../session.ts";
import { describeTask } from "../task-view.ts";

async function setPolicy(
  policy: Config["inbound"]["policy"] | undefined,
  { reason }: { reason?: string },
): Promise<void> {
  if (reason && policy !== "closed") throw new UsageError("--reason goes with the policy closed.");
  const me = asIdentity();
  if (policy) {
    const title = "Change what happens to a stranger's text:";
    return confirmAndApply(me, title, (dry_run) =>
      me.run("inbound.policy", { policy, closed_reason: reason, dry_run }),
    );
  }
  const { policy: current } = await me.run("identity.show", {});
  print({ policy: current }, () => `The inbound policy is ${current}.`);
}

async function list(): Promise<void> {
  print(await asIdentity().run("inbound.list", {}), ({ pending }) =>
    table(
      pending.map(({ id, requester, expires_at, preview = "" }) => ({
        task: id,
        from: shortName(requester),
        expires: expires_at,
        text: shorten(preview, 40),
      })),
      "No task waits for approval.",
    ),
  );
}

async function approve(id: string): Promise<void> {
  const me = asIdentity();
  const held = await me.run("task.get", { id, role: "provider" });
  const post = held.history?.[0]?.metadata?.[POST];
  const sentAs = post ? ["sent as:", ...quoted(JSON.stringify(post))] : [];
  // The operator approves what they have read, so all of it is shown.
  if (noted(held, "held"))
    await me.confirm([...describeTask(held), ...sentAs, "Let this task in, for the agent to read."]);
  print(await me.run("inbound.approve", { id }), () => `${id} is now with the agent.`);
}

export function inboundCommands(program: Command): void {
  const inbound = program.command("inbound").description("What happens to strangers");

  inbound
    .command("policy")
    .description("★ Choose what happens to a stranger's text, or show it")
    .addArgument(
      new Argument(
        "[policy]",
        "closed refuses it, approve holds it for you, manifest for the agent, open takes it",
      ).choices(INBOUND_POLICIES),
    )
    .option("--reason <text>", "with closed: what strangers are told")
    .action(setPolicy);

  inbound.command("list").description("List the strangers' tasks that wait for approval").action(list);

  inbound
    .command("approve")
    .description("★ Let one held task in; its sender stays a stranger")
    .argument("<task>")
    .action(approve);

  inbound
    .command("reject")
    .description("Turn one held task away")
    .argument("<task>")
    .action(async (id: string) =>
      print(await asIdentity().run("inbound.reject", { id }), () => `${id} was turned away.`),
    );
}
