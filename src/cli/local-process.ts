// The home's own node as a process: one at a time, found again by a later command.

import { type ChildProcess, spawn } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { existsSync, openSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { PACKAGE_ROOT } from "../local/package.ts";
import { Refusal } from "../protocol/refusal.ts";
import { SECOND_MS } from "../protocol/time.ts";
import { createPrivate, readJsonIfPresent, writePrivate } from "./files.ts";
import { changeSettings, homePath, LOCAL, readSettings } from "./home.ts";
import { ensureNodeSecrets, localFolder, secretInUse, secretsIn } from "./node-secrets.ts";
import { healthOf, localOrigin } from "./nodes.ts";
import { asJson, hint } from "./output.ts";

export const DEFAULT_PORT = 8471;
const START_TIMEOUT_MS = 60 * SECOND_MS;
const RELOAD = "SIGUSR2";
const STOP_TIMEOUT_MS = 10 * SECOND_MS;

const secretsPath = () => secretsIn(localFolder());
const statePath = () => homePath("local", "state");
const claimPath = () => homePath("local", "process.json");
export const logPath = () => homePath("local", "node.log");

/** workerd outlives a `kill -9` of its parent, so it is recorded too, once it serves. */
const claim = z.object({ pid: z.int().min(2), workerd: z.int().min(2).optional() });
const readClaim = () => readJsonIfPresent(claimPath(), claim);

function signal(pid: number | undefined, name: NodeJS.Signals | 0): boolean {
  try {
    return pid !== undefined && process.kill(pid, name);
  } catch {
    return false;
  }
}

/** The origin of the local node, if it answers. A process id alone proves nothing: ids are reused. */
export async function runningOrigin(): Promise<string | undefined> {
  const origin = localOrigin();
  if (!origin || !readClaim() || !existsSync(secretsPath())) return undefined;
  const answer = await healthOf(origin).catch(() => undefined);
  return answer && secretInUse(ensureNodeSecrets(secretsPath()), answer) ? origin : undefined;
}

/** A dead process that nobody has reaped still takes signals, so the port or the claim's age must agree. */
async function isHeld({ pid, workerd }: z.infer<typeof claim>): Promise<boolean> {
  if (workerd) return signal(workerd, 0) && !(await isLocalPortFree());
  return signal(pid, 0) && Date.now() - statSync(claimPath()).mtimeMs < START_TIMEOUT_MS;
}

/** Two runtimes on one state folder would fork its evidence chains. */
async function claimState(): Promise<void> {
  const held = readClaim();
  if (held && !(await isHeld(held)) && readClaim()?.pid === held.pid) rmSync(claimPath(), { force: true });
  if (createPrivate(claimPath(), asJson({ pid: process.pid }))) return;
  throw new Refusal(
    "conflict",
    `Process ${readClaim()?.pid} is starting this home's node, or is stuck. If it is no Postern, delete ${claimPath()}`,
  );
}

export async function isPortFree(port: number): Promise<boolean> {
  const probe = createServer().listen(port, "127.0.0.1");
  const free = await once(probe, "listening").then(Boolean, () => false);
  if (free) await once(probe.close(), "close");
  return free;
}

const isLocalPortFree = () => isPortFree(readSettings().local_port ?? DEFAULT_PORT);

/** The port is part of every identity's URL, so only a first start settles for any free one. */
async function choosePort(asked: number | undefined): Promise<number> {
  const wanted = asked ?? readSettings().local_port;
  if (await isPortFree(wanted ?? DEFAULT_PORT)) return wanted ?? DEFAULT_PORT;
  if (wanted === undefined) return 0;
  throw new Refusal("conflict", `Port ${wanted} is not free. Take another with: postern up --port 0`);
}

async function startRuntime(port: number) {
  if (!existsSync(secretsPath()) && existsSync(statePath())) {
    throw new Refusal(
      "conflict",
      `${statePath()} cannot be read without ${secretsPath()}. Put that file back.`,
    );
  }
  const secrets = ensureNodeSecrets(secretsPath()) as Record<string, string>;
  const { POSTERN_PUBLIC_ORIGIN } = process.env;
  const { bundleWorker } = await import("../local/worker-bundle.ts");
  const [script, { startLocalNode }] = await Promise.all([
    bundleWorker(PACKAGE_ROOT),
    import("../local/local-node.ts"),
  ]);
  // Miniflare does not say which process it started.
  let workerd: ChildProcess | undefined;
  const noteChild = (message: unknown) => {
    workerd = (message as { process: ChildProcess }).process;
  };
  subscribe("child_process", noteChild);
  const node = await startLocalNode({
    root: PACKAGE_ROOT,
    script,
    stateDir: statePath(),
    port,
    variables: {
      ...secrets,
      ...(POSTERN_PUBLIC_ORIGIN && { POSTERN_PUBLIC_ORIGIN }),
    },
    log: hint,
  }).finally(() => unsubscribe("child_process", noteChild));
  return { ...node, workerd: workerd?.pid };
}

/** Serves from this process until a signal ends it, upon which Miniflare takes workerd down. */
export async function serveHere(port?: number): Promise<string> {
  await claimState();
  process.on("exit", () => readClaim()?.pid === process.pid && rmSync(claimPath()));
  const start = async (at: number) => {
    const { origin, workerd, stop } = await startRuntime(at);
    const taken = Number(new URL(origin).port);
    writePrivate(claimPath(), asJson({ pid: process.pid, workerd }));
    process.once(RELOAD, () => void stop().then(() => start(taken)));
    return { origin, taken };
  };
  const { origin, taken } = await start(await choosePort(port));
  changeSettings({ node: LOCAL, local_port: taken });
  return origin;
}

/** Has the running node start again with the secrets that are in its file now. */
export const reloadLocalNode = (): boolean => signal(readClaim()?.pid, RELOAD);

/** Serves from a process of its own, and returns once that is ready. */
export async function serveDetached(port?: number): Promise<string> {
  createPrivate(logPath(), "");
  const logStart = statSync(logPath()).size;
  const args = [
    join(PACKAGE_ROOT, "bin/postern.js"),
    "up",
    ...(port === undefined ? [] : [`--port=${port}`]),
  ];
  const child = spawn(process.execPath, args, {
    detached: true,
    stdio: ["ignore", "ignore", openSync(logPath(), "a"), "ipc"],
  });
  const [origin] = await Promise.race([once(child, "message"), once(child, "exit")]);
  if (typeof origin !== "string") {
    const said = readFileSync(logPath()).subarray(logStart).toString();
    throw new Refusal("unavailable", `The node did not start. ${said.replace(/^postern: /, "").trim()}`);
  }
  child.disconnect();
  child.unref();
  return origin;
}

/** False if it was not running. */
export async function stopLocalNode(): Promise<boolean> {
  const held = readClaim();
  if (!held || !(await runningOrigin())) return false;
  signal(held.pid, "SIGTERM");
  signal(held.workerd, "SIGKILL");
  const deadline = Date.now() + STOP_TIMEOUT_MS;
  while (!(await isLocalPortFree())) {
    if (Date.now() > deadline) throw new Refusal("conflict", `Process ${held.pid} did not stop.`);
    await sleep(20);
  }
  return true;
}
