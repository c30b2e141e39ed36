import { existsSync, readdirSync, statSync } from "node:fs";
import type { Command } from "commander";
import { fetchCard } from "../../client/agent.ts";
import { type Config, config } from "../../protocol/config.ts";
import { configChanges } from "../../protocol/config-rules.ts";
import type { Health } from "../../protocol/health.ts";
import { agentUrl } from "../../protocol/ids.ts";
import { notVerified, Refusal } from "../../protocol/refusal.ts";
import { MAX_SKEW_MS } from "../../protocol/signed-request.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { VERSION } from "../../protocol/version.ts";
import { globals } from "../arguments.ts";
import { describeChanges } from "../changes.ts";
import { adminKeyPath, homeIdentities, homePath } from "../home.ts";
import { adviceWhenDown, healthOf, localOrigin, originOf } from "../nodes.ts";
import { columns, print, shellWord } from "../output.ts";
import { asIdentity, asNodeAdmin, type IdentitySession, nodeOf } from "../session.ts";
import { unfinishedFounding } from "./identity.ts";
import { unexportedKeys } from "./key-export.ts";

/** A `note` is worth knowing, and fails nothing. */
type Finding = [status: "ok" | "note" | "fail", detail: string];

async function check(name: string, examine: () => Finding[] | Promise<Finding[]>) {
  let findings: Finding[];
  try {
    findings = await examine();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    findings = [["fail", error.message]];
  }
  return findings.map(([status, detail]) => ({ check: name, status, detail }));
}

function examineHome(): Finding[] {
  const home = homePath();
  if (!existsSync(home)) return [];
  const open = readdirSync(home, { recursive: true, encoding: "utf8" })
    .filter((file) => /(\.key|secrets\.json)$/.test(file))
    .find((file) => statSync(homePath(file)).mode & 0o077);
  if (!open) return [["ok", `Only you can read the keys in ${home}`]];
  return [["fail", `Others can read ${homePath(open)}. Run: chmod -R go= ${shellWord(home)}`]];
}

function examineExport(): Finding[] {
  const risk = unexportedKeys();
  return risk ? [["note", risk]] : [];
}

function examineSilence(node: string, { message }: Error): Finding[] {
  if (node === localOrigin()) return [["fail", `${message}. ${adviceWhenDown(node)}`]];
  const blocked = message.includes("HTTP 403")
    ? " A bot rule or an Access policy of the zone may be refusing agents before the Worker runs."
    : "";
  return [["fail", message + blocked]];
}

function examineHealth(node: string, { version, time }: Health): Finding[] {
  const skewMs = Math.abs(Date.parse(time) - Date.now());
  const findings: Finding[] = [["ok", `${node} serves version ${version}`]];
  if (version !== VERSION) findings.push(["note", `This command is version ${VERSION}.`]);
  if (skewMs > MAX_SKEW_MS) {
    const seconds = Math.round(skewMs / SECOND_MS);
    findings.push([
      "fail",
      `This machine's clock is ${seconds} s off, so its signatures are refused. Set it.`,
    ]);
  }
  return findings;
}

async function examineAdmin(node: string, { admin_key }: Health): Promise<Finding[]> {
  if (!existsSync(adminKeyPath(admin_key)))
    return [["note", "This home does not have the node's admin key."]];
  const { identities } = await (await asNodeAdmin(node)).run("node.status", {});
  return [["ok", `The admin key is accepted. Identities on the node: ${identities}`]];
}

async function examineLimits(me: IdentitySession): Promise<Finding[]> {
  const limitsOf = ({ inbound, payments, content_retention }: Config) => ({
    inbound: { ...inbound, public_capabilities: [] },
    payments,
    content_retention,
  });
  const changes = configChanges(limitsOf(config.parse({})), limitsOf(await me.run("config.show", {})));
  return describeChanges(changes).map((change) => ["note", `Not the default: ${change.trim()}`]);
}

async function examineRestores(me: IdentitySession): Promise<Finding[]> {
  const { restores } = await me.run("restore.undeclared", {});
  return restores.map(({ backup_at }) => [
    "note",
    `It was put back to ${backup_at}, which peers see as a rollback. Sign that with: ${me.command("restore --declare")}`,
  ]);
}

async function examineIdentity(name: string | undefined): Promise<Finding[]> {
  if (name && unfinishedFounding(name))
    return [["fail", `Not created yet. Run again: postern id new ${name}`]];
  const me = asIdentity(name);
  const { url, outbox } = await me.run("identity.show", {});
  const { identity } = await fetchCard(agentUrl(me.node, me.aid));
  if (identity?.aid !== me.aid) throw notVerified(`The card at ${url} is not signed by ${me.aid}.`);
  const findings: Finding[] = [["ok", `Its credentials are accepted, and its card is signed: ${url}`]];
  if (outbox > 0) findings.push(["note", `Deliveries still to be made: ${outbox}`]);
  return process.env.POSTERN_TOKEN
    ? findings
    : [...findings, ...(await examineRestores(me)), ...(await examineLimits(me))];
}

/** Credentials from the environment are those of one identity; a home's keys serve all of its own. */
function identitiesToExamine(node: string): (string | undefined)[] {
  if (globals.id || process.env.POSTERN_TOKEN || process.env.POSTERN_OPERATOR_KEY) return [globals.id];
  return homeIdentities().flatMap((identity) => (originOf(identity.node) === node ? identity.name : []));
}

export async function examine(node: string, names: (string | undefined)[]) {
  const checks = await check("home", examineHome);
  checks.push(...(await check("keys", examineExport)));
  const health = await healthOf(node).catch((error: Error) => error);
  if (health instanceof Error) checks.push(...(await check("node", () => examineSilence(node, health))));
  else {
    checks.push(...(await check("node", () => examineHealth(node, health))));
    checks.push(...(await check("admin", () => examineAdmin(node, health))));
    for (const name of names) checks.push(...(await check(name ?? "identity", () => examineIdentity(name))));
  }
  return checks;
}

export async function doctor(node: string, names = identitiesToExamine(node)): Promise<void> {
  const checks = await examine(node, names);
  const ok = checks.every(({ status }) => status !== "fail");
  print({ node, ok, checks }, () =>
    columns(checks.map(({ status, check, detail }) => [status, check, detail])),
  );
  if (!ok) process.exitCode = 1;
}

export function doctorCommands(program: Command): void {
  program
    .command("doctor")
    .description("Check the home, the node and each identity, and say what to fix")
    .action(() => doctor(nodeOf(globals.id)));
}
