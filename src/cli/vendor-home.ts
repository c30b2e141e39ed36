// What a vendor keeps in the home:
//   anp/hosts/HASH/           key and agent.json, for each buyer host
//   anp/sessions/ID/          session.json, what was sent, the last log that verified, and any dispute with its log
import { appendFileSync, existsSync, readdirSync } from "node:fs";
import * as z from "zod";
import type { SentEvents } from "../client/anp/sent-events.ts";
import { VendorAgent } from "../client/anp/vendor-agent.ts";
import { sessionMemory, type VendorSession } from "../client/anp/vendor-session.ts";
import { randomSecret, sha256 } from "../protocol/crypto.ts";
import { Refusal } from "../protocol/refusal.ts";
import { UsageError } from "./arguments.ts";
import { createPrivate, readJson, readJsonIfPresent, readText, writePrivate } from "./files.ts";
import { homePath, readKey } from "./home.ts";
import { parseOrigin } from "./nodes.ts";
import { asJson, hint } from "./output.ts";

const storedAgent = z.object({ host: z.string(), agent_id: z.string() });
const storedSession = sessionMemory.extend({ host: z.string() });

const hostPath = (host: string, file: string): string =>
  homePath("anp", "hosts", sha256(host).slice(0, 32), file);

const sessionPath = (id: string, file: string): string => homePath("anp", "sessions", id, file);

export const parseHost = (text: string): string =>
  parseOrigin(text) + new URL(text).pathname.replace(/\/+$/, "");

/** On disk before the host hears of it, and never replaced. */
export function keyFor(host: string): string {
  createPrivate(hostPath(host, "key"), randomSecret());
  return readKey(hostPath(host, "key"));
}

export const saveAgent = ({ host, id }: VendorAgent): void =>
  writePrivate(hostPath(host, "agent.json"), asJson({ host, agent_id: id }));

function onlyHost(): string {
  const folder = homePath("anp", "hosts");
  const hosts = (existsSync(folder) ? readdirSync(folder) : []).flatMap(
    (name) => readJsonIfPresent(homePath("anp", "hosts", name, "agent.json"), storedAgent)?.host ?? [],
  );
  if (hosts.length > 1) throw new UsageError(`Name the host, one of: ${hosts.join(", ")}`);
  if (hosts[0]) return hosts[0];
  throw new Refusal("not_found", "This home is registered at no host. See: postern anp register --help");
}

export function agentAt(host = onlyHost()): VendorAgent {
  const stored = readJsonIfPresent(hostPath(host, "agent.json"), storedAgent);
  if (!stored) throw new Refusal("not_found", `Register there first, with: postern anp register ${host}`);
  return new VendorAgent(host, readKey(hostPath(host, "key")), stored.agent_id);
}

export const isVendorSession = (id: string): boolean => existsSync(sessionPath(id, "session.json"));

const readSession = (id: string) => readJson(sessionPath(id, "session.json"), storedSession);

/** Only appended to, and read afresh, so a command that is killed or runs beside another is no replay. */
function sentIn(id: string): SentEvents {
  const path = sessionPath(id, "sent");
  return {
    add: (line) => appendFileSync(path, `${line}\n`, { mode: 0o600, flush: true }),
    all: () => (existsSync(path) ? readText(path).split(/\r?\n/) : []),
  };
}

export function saveNewSession(host: string, { memory, verified }: VendorSession): void {
  // A host chooses the id, and must not overwrite what is remembered of another session.
  if (!createPrivate(sessionPath(memory.id, "session.json"), asJson({ host, ...memory }))) {
    throw new Refusal("bad_answer", `${host} gave the new session the id of an earlier one, ${memory.id}.`);
  }
  writePrivate(sessionPath(memory.id, "log.json"), asJson(verified?.log));
}

function save(host: string, { memory, verified, refuted }: VendorSession): void {
  const { id, disputed, ...head } = memory;
  // Another command may have seen further meanwhile.
  if (verified && head.event_count > readSession(id).event_count) {
    writePrivate(sessionPath(id, "log.json"), asJson(verified.log));
    writePrivate(sessionPath(id, "session.json"), asJson({ host, id, ...head }));
  }
  if (!disputed) return;
  // In a file of its own, which no later save can undo.
  if (createPrivate(sessionPath(id, "disputed"), disputed))
    writePrivate(sessionPath(id, "refuted.json"), asJson(refuted ?? null));
  hint(`The last log that verified, and the one that did not, are in ${sessionPath(id, "")}`);
}

/** Runs `use` on a remembered session, and remembers what it saw, a dispute above all. */
export async function withSession<Value>(
  id: string,
  use: (session: VendorSession) => Promise<Value>,
): Promise<Value> {
  if (!isVendorSession(id))
    throw new Refusal("not_found", `This home opened no session ${id}. Open one with: postern anp open`);
  const { host, ...memory } = readSession(id);
  const disputed = existsSync(sessionPath(id, "disputed"))
    ? readText(sessionPath(id, "disputed"))
    : undefined;
  const session = agentAt(host).session({ ...memory, disputed }, sentIn(id));
  try {
    return await use(session);
  } finally {
    save(host, session);
  }
}
