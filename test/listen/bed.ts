// A node, and real `postern listen` processes that connect to it.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Agent, barePeer, newPrivateKey, stateOf, type Task } from "../../src/client/index.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import { Shell } from "../cli/shell.ts";
import { ROOT, type TestIdentity, TestNode } from "../support/node.ts";
import { until } from "../support/patience.ts";

/** A process, and all that it has printed. */
export class Running {
  stdout = "";
  stderr = "";
  readonly exited: Promise<number | null>;
  readonly #child: ChildProcess;

  constructor(child: ChildProcess) {
    this.#child = child;
    child.stdout?.on("data", (chunk) => (this.stdout += chunk));
    child.stderr?.on("data", (chunk) => (this.stderr += chunk));
    this.exited = once(child, "close").then(([status]) => status);
  }

  /** Waits until it has printed this. */
  async says(text: string): Promise<this> {
    let ended = false;
    void this.exited.then(() => (ended = true));
    await until(() => ended || (this.stdout + this.stderr).includes(text));
    if (!(this.stdout + this.stderr).includes(text)) throw new Error(`It exited with: ${this.stderr}`);
    return this;
  }

  stop(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    this.#child.kill(signal);
    return this.exited;
  }
}

export const lastWords = (task: Task) => task.history?.at(-1)?.parts[0]?.text;

export const outcomeOf = (task: Task) =>
  [stateOf(task), task.metadata?.["anet.effect_status"], task.metadata?.["anet.reason"]]
    .filter(Boolean)
    .join(" ");

/** A peer with a bare key, and its text tasks to one provider. */
export async function peerOf(provider: TestIdentity, list?: "allow" | "trust") {
  const { aid, credentials } = barePeer(newPrivateKey());
  if (list) await provider.run("peers.set", { aid, list });
  const agent = new Agent(provider.url, credentials);
  const send = (text: string, more: { taskId?: string; contextId?: string; messageId?: string } = {}) =>
    agent.send(
      { messageId: randomId(), role: "ROLE_USER", parts: [{ text }], ...more },
      { returnImmediately: true },
    );
  const settled = (id: string) => provider.run("task.wait", { id, wait_ms: 50_000 });
  const ask: typeof send = async (...message) => settled((await send(...message)).id);
  return { aid, agent, send, settled, ask };
}

export class Bed {
  readonly shell = new Shell();
  readonly node: TestNode;
  readonly #processes: Running[] = [];

  private constructor(node: TestNode) {
    this.node = node;
  }

  static async start(...options: Parameters<typeof TestNode.start>): Promise<Bed> {
    return new Bed(await TestNode.start(...options));
  }

  spawn(command: string, args: string[], env: Record<string, string> = {}): Running {
    const options = {
      cwd: this.shell.dir,
      env: { ...this.shell.env, POSTERN_NODE: this.node.origin, ...env },
    };
    const running = new Running(spawn(command, args, options));
    this.#processes.push(running);
    return running;
  }

  /** A new identity with an agent token named `agent`, and its commands as that agent or as its operator. */
  async provider(config?: JsonObject) {
    const identity = await this.node.identity(`provider-${randomId().slice(0, 8)}`, config);
    const { token } = await identity.run("token.new", { name: "agent" });
    const postern = (env: Record<string, string>, ...args: string[]) =>
      this.spawn(process.execPath, [join(ROOT, "bin/postern.js"), ...args], env);
    const asAgent = (...args: string[]) => postern({ POSTERN_TOKEN: token }, ...args);
    const asOperator = (...args: string[]) =>
      postern(
        { POSTERN_OPERATOR_KEY: identity.ownerKey, POSTERN_PASSPHRASE: "of the lock" },
        "--id",
        identity.aid,
        ...args,
      );
    const listen = (...flags: string[]) => asAgent("listen", ...flags).says("Listening");
    const status = () => identity.run("listen.status", {});
    return { ...identity, token, asAgent, asOperator, listen, status };
  }

  async stop(): Promise<void> {
    await Promise.all(this.#processes.map((running) => running.stop()));
    await this.node.stop();
    rmSync(this.shell.dir, { recursive: true, force: true });
  }
}
