import { fork } from "node:child_process";
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

export interface Served {
  url: string;
  stop(): unknown;
}

/** Runs a file of peers/ in a process of its own, so that it does not share the load generator's thread. */
export async function startProcess(file: string, ...args: string[]): Promise<Served> {
  const child = fork(join(import.meta.dirname, "peers", file), args, { execArgv: ["--no-warnings"] });
  const exited = once(child, "exit");
  const [url] = await Promise.race([
    once(child, "message"),
    exited.then(() => Promise.reject(new Error(`${file} exited.`))),
  ]);
  return { url, stop: () => child.kill() && exited };
}

/** The other end of `startProcess`. */
export function announce(server: Server): void {
  server.keepAliveTimeout = 0;
  server.listen(0, "127.0.0.1", () =>
    process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`),
  );
  process.on("disconnect", () => process.exit());
}
