import { readFileSync } from "node:fs";
import { join } from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { parse } from "smol-toml";

export interface LocalNodeOptions {
  /** The package's folder, whose wrangler.toml says what the Worker is bound to. */
  root: string;
  /** From `bundleWorker`. */
  script: string;
  stateDir: string;
  /** 0 takes a free port. */
  port: number;
  /** The Worker's secrets and variables, by name. */
  variables: Record<string, string>;
  /** Lets tests read and evict the objects. */
  inspectable?: boolean;
  /** Opens V8's inspector, on a free port of loopback. */
  debuggable?: boolean;
  log?(line: string): void;
}

export interface LocalNode {
  origin: string;
  runtime: Miniflare;
  /** Kills workerd. Whatever it acknowledged is already on disk. */
  stop(): Promise<void>;
}

interface WranglerConfig {
  name: string;
  compatibility_date: string;
  compatibility_flags: string[];
  durable_objects: { bindings: { name: string; class_name: string }[] };
  d1_databases?: { binding: string }[];
}

const HOST = "127.0.0.1";

/** Runs the Worker in workerd, on loopback. */
export async function startLocalNode(options: LocalNodeOptions): Promise<LocalNode> {
  const config = parse(
    readFileSync(join(options.root, "wrangler.toml"), "utf8"),
  ) as unknown as WranglerConfig;
  const objects = config.durable_objects.bindings.map(({ name, class_name }) => [
    name,
    { className: class_name, useSQLite: true },
  ]);
  const runtime = new Miniflare(
    convertV4MiniflareOptions({
      name: config.name,
      modules: [{ type: "ESModule", path: "worker.js", contents: options.script }],
      compatibilityDate: config.compatibility_date,
      compatibilityFlags: config.compatibility_flags,
      durableObjects: Object.fromEntries(objects),
      d1Databases: config.d1_databases?.map(({ binding }) => binding),
      bindings: { POSTERN_LOCAL: "true", ...options.variables },
      resourcePersistencePath: options.stateDir,
      host: HOST,
      port: 0,
      cf: false,
      // The first keeps Miniflare's proxy Worker out of the way in; the second spares the one on the way out a copy.
      unsafeDirectSockets: [{ host: HOST, port: options.port }],
      stripCfConnectingIp: false,
      unsafeInspectDurableObjects: options.inspectable,
      inspectorPort: options.debuggable ? 0 : undefined,
      unsafeInspectorProxy: options.debuggable,
      handleStructuredLogs: ({ message }) => options.log?.(message),
    }),
  );
  try {
    const { origin } = await runtime.unsafeGetDirectURL();
    return { origin, runtime, stop: () => runtime.dispose() };
  } catch (error) {
    // Disposing of a runtime that failed to start throws that same failure again.
    await runtime.dispose().catch(() => {});
    throw error;
  }
}
