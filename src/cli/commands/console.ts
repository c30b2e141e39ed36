import type { Command } from "commander";
import { MAX_FINDINGS, SESSION_MINUTES } from "../../operations/console.ts";
import { globals, wholeNumber } from "../arguments.ts";
import { identityWithAid } from "../home.ts";
import { counted, hint, print, shorten, table } from "../output.ts";
import { asIdentity } from "../session.ts";
import { examine } from "./doctor.ts";

async function open({ minutes }: { minutes: number }): Promise<void> {
  const me = asIdentity();
  const name = globals.id ?? identityWithAid(me.aid)?.name;
  await me.confirm([
    `Open the console of ${name ?? me.aid} for ${counted(minutes, "minute")}.`,
    "Whoever follows the link first can approve tasks, pay, and change peers and limits.",
  ]);
  // Doctor examines this machine too, which the node cannot do for itself.
  const findings = (await examine(me.node, [name]))
    .slice(0, MAX_FINDINGS)
    .map((finding) => ({ ...finding, detail: shorten(finding.detail, 1000) }));
  print(await me.run("console.open", { minutes, findings }), ({ url }) => url);
  hint(`The link works once, within five minutes. End its session with: ${me.command("console revoke")}`);
}

export function consoleCommands(program: Command): void {
  const group = program.command("console").description("See and decide in a browser");

  group
    .command("open", { isDefault: true })
    .description("★ Print a single-use link to the web console; `postern console` alone does this")
    .option(
      "--minutes <n>",
      "how long the session lasts",
      wholeNumber(1, SESSION_MINUTES.most),
      SESSION_MINUTES.fallback,
    )
    .action(open);

  group
    .command("list")
    .description("List the console's sessions and unused links")
    .action(async () =>
      print(await asIdentity().run("console.list", {}), ({ sessions }) =>
        table(
          sessions.map(({ opened, ...session }) => ({
            ...session,
            kind: opened ? "session" : "unused link",
          })),
          "None is open.",
        ),
      ),
    );

  group
    .command("revoke")
    .description("End one session or unused link at once, or all of them")
    .argument("[id]")
    .action(async (id?: string) =>
      print(
        await asIdentity().run("console.revoke", { id }),
        ({ revoked }) => `Ended ${counted(revoked, "session")}.`,
      ),
    );
}
