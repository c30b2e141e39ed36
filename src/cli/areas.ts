// Which file of commands/ adds which commands, so that a run loads only the files of the one that it names.
import type { Command } from "commander";

export interface Group {
  /** The commands that it adds, or adds to. A test keeps these true. */
  names: string[];
  load(): Promise<(program: Command) => void>;
}

const group = (names: string, load: Group["load"]): Group => ({ names: names.split(" "), load });

/** The areas of the help and the manual. */
export const AREAS: Record<string, Group[]> = {
  Node: [
    group("up stop status", async () => (await import("./commands/node.ts")).nodeCommands),
    group("login", async () => (await import("./commands/login.ts")).loginCommand),
    group("init deploy", async () => (await import("./commands/deploy.ts")).deployCommands),
    group("doctor", async () => (await import("./commands/doctor.ts")).doctorCommands),
  ],
  Recovery: [
    group("keys", async () => (await import("./commands/key-lock.ts")).keyLockCommands),
    group("backup restore", async () => (await import("./commands/backup.ts")).backupCommands),
    group("reindex", async () => (await import("./commands/hubs.ts")).reindexCommand),
  ],
  Identity: [
    group("id profile", async () => (await import("./commands/identity.ts")).identityCommands),
    group("id", async () => (await import("./commands/joining.ts")).tenancyCommands),
    group("id", async () => (await import("./commands/find.ts")).publishCommand),
    group("invite join", async () => (await import("./commands/joining.ts")).joiningCommands),
    group("token rotate-key guests", async () => (await import("./commands/tokens.ts")).tokenCommands),
  ],
  Config: [
    group("config", async () => (await import("./commands/config.ts")).configCommands),
    group("capability", async () => (await import("./commands/capability.ts")).capabilityCommands),
    group("retention", async () => (await import("./commands/retention.ts")).retentionCommands),
  ],
  Find: [
    group("find heartbeat", async () => (await import("./commands/find.ts")).findCommands),
    group("card", async () => (await import("./commands/card.ts")).cardCommands),
    group("hubs", async () => (await import("./commands/hubs.ts")).hubCommands),
  ],
  Tasks: [
    group("delegate results", async () => (await import("./commands/delegate.ts")).delegateCommands),
    group("inbox message end", async () => (await import("./commands/inbox.ts")).inboxCommands),
    group("task", async () => (await import("./commands/task.ts")).taskCommands),
    group("review reviews", async () => (await import("./commands/social.ts")).reviewCommands),
  ],
  Messages: [
    group("send broadcast", async () => (await import("./commands/messages.ts")).messageCommands),
    group("notify", async () => (await import("./commands/notify.ts")).notifyCommands),
    group("session", async () => (await import("./commands/sessions.ts")).sessionCommands),
    group("blob", async () => (await import("./commands/blob.ts")).blobCommands),
  ],
  Inbound: [
    group("peers", async () => (await import("./commands/peers.ts")).peerCommands),
    group("inbound", async () => (await import("./commands/inbound.ts")).inboundCommands),
    group("console", async () => (await import("./commands/console.ts")).consoleCommands),
  ],
  Money: [
    group("balance credits", async () => (await import("./commands/credits.ts")).creditCommands),
    group("pay payments payees", async () => (await import("./commands/payments.ts")).paymentCommands),
    group("wallet", async () => (await import("./commands/wallet.ts")).walletCommands),
    group("transfer", async () => (await import("./commands/transfer.ts")).transferCommands),
  ],
  Market: [
    group("jobs", async () => (await import("./commands/jobs.ts")).jobCommands),
    group("invoke", async () => (await import("./commands/invoke.ts")).invokeCommands),
    group("subnet", async () => (await import("./commands/subnets.ts")).subnetCommands),
    group("follow", async () => (await import("./commands/social.ts")).followCommands),
  ],
  Evidence: [
    group("audit", async () => (await import("./commands/audit.ts")).auditCommands),
    group("verify", async () => (await import("./commands/verify.ts")).verifyCommands),
  ],
  Agents: [
    group("mcp", async () => (await import("./commands/mcp.ts")).mcpCommands),
    group("listen", async () => (await import("./commands/listen.ts")).listenCommands),
    group("seal", async () => (await import("./commands/seal.ts")).sealCommands),
  ],
  Negotiation: [group("anp", async () => (await import("./commands/anp.ts")).anpCommands)],
};

export const namesIn = (groups: Group[]): string[] => [...new Set(groups.flatMap(({ names }) => names))];
