import { join } from "node:path";
import { Argument, type Command } from "commander";
import { PACKAGE_ROOT } from "../../local/package.ts";
import { aidOfToken } from "../../protocol/ids.ts";
import { globals, UsageError } from "../arguments.ts";
import { readText } from "../files.ts";
import { identityNamed, identityWithAid } from "../home.ts";
import { ASSISTANTS, type AssistantName } from "../mcp/assistants.ts";
import { chooseNode } from "../nodes.ts";
import { hint } from "../output.ts";
import { sealMemoryInUse } from "../seal-home.ts";

/** The MCP library is larger than the rest of the CLI, so it has a bundle that no other command parses. */
async function loadServer(): Promise<typeof import("../../mcp/stdio.ts")> {
  const { load } = await import(join(PACKAGE_ROOT, "bin/launcher.js"));
  return load("mcp", "src/mcp/stdio.ts");
}

/** Never with the owner key, even where it lies unlocked: the node must see an agent. */
async function serve({ tokenFile }: { tokenFile?: string }): Promise<void> {
  const token = tokenFile ? readText(tokenFile) : process.env.POSTERN_TOKEN?.trim();
  const aid = token && aidOfToken(token);
  if (!token || !aid) {
    throw new UsageError(
      `${tokenFile ?? "POSTERN_TOKEN"} does not hold an agent token.\n` +
        "Set an assistant up with: postern mcp install CLIENT\nOr issue a token with: postern token new",
    );
  }
  if (globals.id && (identityNamed(globals.id)?.aid ?? globals.id) !== aid)
    throw new UsageError(`The token is that of ${aid}, not of ${globals.id}. Leave out --id.`);
  const node = () => chooseNode(identityWithAid(aid)?.node);
  // With no node to name, fail now rather than at each call.
  node();
  (await loadServer()).serve({ aid, token, node, sealMemory: () => sealMemoryInUse(aid) }, ({ message }) =>
    hint(`postern mcp: ${message}`),
  );
}

export function mcpCommands(program: Command): void {
  program
    .command("mcp")
    .description("Serve the agent's tools to an MCP client, over standard input and output")
    .option("--token-file <file>", "the agent token, if it is not in POSTERN_TOKEN")
    .action(serve)
    .command("install")
    .description("★ Give a coding assistant the tools, the guide and a token of its own")
    .addArgument(
      new Argument("<client>", Object.keys(ASSISTANTS).join(", ")).choices(Object.keys(ASSISTANTS)),
    )
    .action(async (client: AssistantName) => (await import("../mcp/install.ts")).install(client));
}
