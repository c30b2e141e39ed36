import { Argument, type Command } from "commander";
import { type Config, INBOUND_POLICIES } from "../../protocol/config.ts";
import { confirmAndApply } from "../changes.ts";
import { print } from "../output.ts";
import { asIdentity } from "../session.ts";

async function setPolicy(policy: Config["inbound"]["policy"] | undefined): Promise<void> {
  const me = asIdentity();
  if (policy) {
    const title = "Change what happens to a stranger's text:";
    return confirmAndApply(me, title, (dry_run) => me.run("inbound.policy", { policy, dry_run }));
  }
  const { policy: current } = await me.run("identity.show", {});
  print({ policy: current }, () => `The inbound policy is ${current}.`);
}

export function inboundCommands(program: Command): void {
  const inbound = program.command("inbound").description("What happens to strangers");

  inbound
    .command("policy")
    .description("★ Choose what happens to a stranger's text, or show it")
    .addArgument(new Argument("[policy]", "closed refuses it, open takes it").choices(INBOUND_POLICIES))
    .action(setPolicy);
}
