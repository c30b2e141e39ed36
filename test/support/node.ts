import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  asAdmin,
  asOperator,
  type IdentityClient,
  identityClient,
  type NodeClient,
  newIdentity,
  nodeClient,
} from "../../src/client/index.ts";
import { type LocalNode, startLocalNode } from "../../src/local/local-node.ts";
import { bundleWorker } from "../../src/local/worker-bundle.ts";
import { createSigner, randomSecret } from "../../src/protocol/crypto.ts";
import type { JsonObject } from "../../src/protocol/json.ts";

export const ROOT = join(import.meta.dirname, "../..");

const bundles = new Map<string, Promise<string>>();

interface Build {
  /** The Worker's entry point, from the root. */
  entry?: string;
  /** `sql` and `evict` need this; a benchmark turns it off, since it wraps every object. */
  inspectable?: boolean;
  debuggable?: boolean;
  /** Changes the bundle before it runs, for a test that counts calls inside it. */
  patch?(script: string): string;
  /** Writes the state that the node starts from. */
  fill?(stateDir: string): void;
}

export interface TestIdentity extends IdentityClient {
  aid: string;
  url: string;
  ownerKey: string;
  signingKey: string;
  /** The key history at its founding. */
  keys: string;
}

/** A node in real workerd, on a real socket, with its state in a temporary folder. */
export class TestNode {
  readonly adminKey = randomSecret();
  readonly stateDir = mkdtempSync(join(tmpdir(), "postern-node-"));
  /** Everything that the Worker has logged. */
  readonly logs: string[] = [];
  readonly variables: Record<string, string>;
  origin = "";
  readonly #build: Build;
  #running: LocalNode | undefined;

  private constructor(variables: Record<string, string>, build: Build) {
    this.#build = build;
    const secrets = {
      POSTERN_NODE_SECRET: randomSecret(),
      POSTERN_ADMIN_KEY: createSigner(this.adminKey).publicKey,
    };
    this.variables = { ...secrets, ...variables };
  }

  static async start(variables: Record<string, string> = {}, build: Build = {}): Promise<TestNode> {
    const node = new TestNode(variables, build);
    build.fill?.(node.stateDir);
    await node.resume();
    return node;
  }

  get admin(): NodeClient {
    return nodeClient(this.origin, asAdmin(this.adminKey));
  }

  get runtime(): LocalNode["runtime"] {
    if (!this.#running) throw new Error("The node is not running.");
    return this.#running.runtime;
  }

  /** A new identity, with its operator's client. */
  async identity(name: string, config?: JsonObject): Promise<TestIdentity> {
    const { aid, ownerKey, founding } = newIdentity({ name });
    await this.admin.run("identity.create", founding);
    const { run } = identityClient(this.origin, aid, asOperator(aid, ownerKey));
    if (config) await run("config.apply", { config });
    const url = `${this.origin}/agents/${aid}/`;
    return { run, aid, url, ownerKey, signingKey: founding.signing_key, keys: founding.keys };
  }

  /** Kills workerd with SIGKILL, and keeps its state. */
  async kill(): Promise<void> {
    await this.#running?.stop();
    this.#running = undefined;
  }

  /** Starts the node on the port and state that it had. */
  async resume(): Promise<void> {
    const { entry = "src/worker.ts", inspectable = true } = this.#build;
    const bundled = bundles.get(entry) ?? bundleWorker(ROOT, entry);
    bundles.set(entry, bundled);
    this.#running = await startLocalNode({
      root: ROOT,
      script: this.#build.patch?.(await bundled) ?? (await bundled),
      stateDir: this.stateDir,
      port: this.origin ? Number(new URL(this.origin).port) : 0,
      variables: this.variables,
      inspectable,
      debuggable: this.#build.debuggable,
      log: (line) => this.logs.push(line),
    });
    this.origin = this.#running.origin;
  }

  async restart(): Promise<void> {
    await this.kill();
    await this.resume();
  }

  evict(aid: string, webSockets: "close" | "hibernate" = "hibernate"): Promise<void> {
    return this.runtime.unsafeEvictDurableObject("postern", "IdentityObject", { name: aid, webSockets });
  }

  /** Runs SQL in an object's own database. */
  async sql(name: string, query: string, className = "IdentityObject") {
    return (await this.runtime.unsafeGetDurableObjectStorage("postern", className, { name })).exec(query);
  }

  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.stateDir, { recursive: true, force: true });
  }
}
