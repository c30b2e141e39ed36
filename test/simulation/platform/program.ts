import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { transform } from "esbuild";
import { bundleWorker } from "../../../src/local/worker-bundle.ts";
import { ROOT } from "../../support/node.ts";
import type { Random } from "../random.ts";
import type { Clock, Timer } from "./clock.ts";
import { running } from "./life.ts";
import type { Network } from "./network.ts";
import { socketGlobals } from "./sockets.ts";

const require = createRequire(import.meta.url);

// workerd has this, and Node before 25 does not.
Uint8Array.prototype.setFromHex ??= function (this: Uint8Array, hex) {
  const written = Buffer.from(hex, "hex").copy(this);
  return { read: 2 * written, written };
};

class DurableObjectBase {
  ctx: unknown;
  env: unknown;

  constructor(ctx: unknown, env: unknown) {
    this.ctx = ctx;
    this.env = env;
  }
}

/** Everything through which a program could see the real world. */
export const globalsOf = (clock: Clock, random: Random, network: Network, log: (line: string) => void) => ({
  ...socketGlobals(clock),
  Date: class extends Date {
    static override now = () => clock.now;
  },
  setTimeout(run: () => void, ms = 0) {
    const life = running.getStore();
    return clock.after(ms, () => life?.alive === false || run());
  },
  clearTimeout: (timer?: Timer) => clock.cancel(timer),
  scheduler: { wait: clock.sleep },
  fetch: network.fetch,
  crypto: { getRandomValues: ({ length }: Uint8Array) => new Uint8Array(random.bytes(length)) },
  Math: Object.create(Math, { random: { value: () => random.below(2 ** 32) / 2 ** 32 } }),
  FixedLengthStream: new Proxy(TransformStream, { construct: () => new TransformStream() }),
  console: { ...console, error: log },
  require(name: string) {
    if (name === "cloudflare:workers") return { DurableObject: DurableObjectBase };
    if (name !== "node:crypto") return require(name);
    const randomFillSync = (bytes: Uint8Array) => {
      bytes.set(random.bytes(bytes.length));
      return bytes;
    };
    return { ...require(name), randomFillSync };
  },
});

/** Each call loads the code afresh, as a new isolate does. */
type Program<Exports> = (globals: ReturnType<typeof globalsOf>) => Exports;

/** The bundle that workerd would get, with its globals as parameters. */
export async function compile<Exports>(entry: string, patch = (code: string) => code) {
  const { code } = await transform(patch(await bundleWorker(ROOT, entry)), { format: "cjs" });
  let load: ReturnType<typeof compileFunction> | undefined;
  const program: Program<Exports> = (globals) => {
    const module = { exports: {} };
    load ??= compileFunction(`"use strict";${code}`, ["module", ...Object.keys(globals)], {
      filename: entry,
    });
    load(module, ...Object.values(globals));
    return module.exports as Exports;
  };
  return program;
}
