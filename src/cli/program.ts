import { Command } from "commander";
import { VERSION } from "../protocol/version.ts";
import { globals } from "./arguments.ts";
import { anpCommands } from "./commands/anp.ts";
import { auditCommands } from "./commands/audit.ts";
import { backupCommands } from "./commands/backup.ts";
import { blobCommands } from "./commands/blob.ts";
import { capabilityCommands } from "./commands/capability.ts";
import { cardCommands } from "./commands/card.ts";
import { configCommands } from "./commands/config.ts";
import { consoleCommands } from "./commands/console.ts";
import { creditCommands } from "./commands/credits.ts";
import { delegateCommands } from "./commands/delegate.ts";
import { deployCommands } from "./commands/deploy.ts";
import { doctorCommands } from "./commands/doctor.ts";
import { findCommands } from "./commands/find.ts";
import { hubCommands, reindexCommand } from "./commands/hubs.ts";
import { identityCommands } from "./commands/identity.ts";
import { inboundCommands } from "./commands/inbound.ts";
import { inboxCommands } from "./commands/inbox.ts";
import { invokeCommands } from "./commands/invoke.ts";
import { jobCommands } from "./commands/jobs.ts";
import { joiningCommands } from "./commands/joining.ts";
import { keyLockCommands } from "./commands/key-lock.ts";
import { listenCommands } from "./commands/listen.ts";
import { loginCommand } from "./commands/login.ts";
import { mcpCommands } from "./commands/mcp.ts";
import { messageCommands } from "./commands/messages.ts";
import { nodeCommands } from "./commands/node.ts";
import { notifyCommands } from "./commands/notify.ts";
import { paymentCommands } from "./commands/payments.ts";
import { peerCommands } from "./commands/peers.ts";
import { retentionCommands } from "./commands/retention.ts";
import { sealCommands } from "./commands/seal.ts";
import { sessionCommands } from "./commands/sessions.ts";
import { followCommands, reviewCommands } from "./commands/social.ts";
import { subnetCommands } from "./commands/subnets.ts";
import { taskCommands } from "./commands/task.ts";
import { tokenCommands } from "./commands/tokens.ts";
import { transferCommands } from "./commands/transfer.ts";
import { verifyCommands } from "./commands/verify.ts";
import { walletCommands } from "./commands/wallet.ts";
import { overview } from "./help.ts";
import { escapeControls } from "./output.ts";

/** Each file in commands/ adds its commands under one area of the help and the manual. */
const AREAS: Record<string, ((program: Command) => void)[]> = {
  Node: [nodeCommands, loginCommand, deployCommands, doctorCommands],
  Recovery: [keyLockCommands, backupCommands, reindexCommand],
  Identity: [identityCommands, joiningCommands, tokenCommands],
  Config: [configCommands, capabilityCommands, retentionCommands],
  Find: [findCommands, cardCommands, hubCommands],
  Tasks: [delegateCommands, inboxCommands, taskCommands, reviewCommands],
  Messages: [messageCommands, notifyCommands, sessionCommands, blobCommands],
  Inbound: [peerCommands, inboundCommands, consoleCommands],
  Money: [creditCommands, paymentCommands, walletCommands, transferCommands],
  Market: [jobCommands, invokeCommands, subnetCommands, followCommands],
  Evidence: [auditCommands, verifyCommands],
  Agents: [mcpCommands, listenCommands, sealCommands],
  Negotiation: [anpCommands],
};

export function createProgram(): Command {
  const program = new Command("postern")
    .description("A permanent, verifiable A2A address for any agent.")
    .option("--id <name>", "act as this identity, not the current one")
    .option("--node <url>", "talk to this node, not the home's")
    .option("--json", "print JSON on a terminal too")
    .version(VERSION)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(escapeControls(text)) })
    .hook("preAction", (root) => void Object.assign(globals, root.opts()));
  for (const [area, groups] of Object.entries(AREAS)) {
    program.commandsGroup(area);
    for (const addCommands of groups) addCommands(program);
  }
  return program.configureHelp({ formatHelp: overview });
}
