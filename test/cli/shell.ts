// Runs the real binary as a user would: from a shell, in a home of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { PACKAGE_ROOT } from "../../src/local/package.ts";

export interface Ran {
  status: number;
  stdout: string;
  stderr: string;
}

type Env = Record<string, string | undefined>;

const ON_A_TERMINAL = `import os, pty, sys
sys.exit(os.waitstatus_to_exitcode(pty.spawn(["sh", "-c", sys.argv[1]])))`;

const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("POSTERN_")),
);

export class Shell {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), "postern-cli-")));
  readonly home = join(this.dir, "home");
  readonly env: Env = {
    ...inherited,
    POSTERN_HOME: this.home,
    PATH: [this.dir, dirname(process.execPath), process.env.PATH].join(delimiter),
  };

  constructor(binary = join(PACKAGE_ROOT, "bin/postern.js")) {
    this.write("postern", `#!/bin/sh\nexec '${binary}' "$@"\n`, 0o700);
  }

  write(name: string, content: string | object, mode = 0o600): string {
    const path = join(this.dir, name);
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(path, isRaw ? content : JSON.stringify(content), { mode });
    return path;
  }

  async #spawn(command: string, args: string[], env: Env, input = ""): Promise<Ran> {
    const child = spawn(command, args, { cwd: this.dir, env: { ...this.env, ...env } });
    // A command may end without reading its input.
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    return { status, stdout, stderr };
  }

  run(line: string, env: Env = {}): Promise<Ran> {
    return this.#spawn("sh", ["-c", line], env);
  }

  /** The output of a line that must succeed. */
  async out(line: string, env: Env = {}): Promise<string> {
    const { status, stdout, stderr } = await this.run(line, env);
    if (status !== 0) throw new Error(`${line}\nexited with ${status}: ${stderr}${stdout}`);
    return stdout;
  }

  async json(line: string, env: Env = {}) {
    return JSON.parse(await this.out(line, env));
  }

  /** On a pseudo-terminal, whose screen comes back as `stdout`. */
  onTerminal(line: string, typed = ""): Promise<Ran> {
    return this.#spawn("python3", ["-c", ON_A_TERMINAL, line], {}, typed);
  }

  /** A ★ command as automation runs it. */
  operate(name: string, command: string): Promise<Ran> {
    const key = `$(cat "$POSTERN_HOME/ids/${name}/owner.key")`;
    return this.run(`POSTERN_OPERATOR_KEY=${key} postern --id ${name} ${command}`);
  }

  /** A running node with these identities, whose AIDs are then in $PROVIDER and so on. */
  async startNode(...names: string[]): Promise<string> {
    const { url } = await this.json("postern up --detach --port 0");
    for (const name of names) this.env[name.toUpperCase()] = (await this.json(`postern id new ${name}`)).aid;
    return url;
  }

  async close(): Promise<void> {
    await this.run("postern stop");
    rmSync(this.dir, { recursive: true, force: true });
  }
}

/** A config that serves one public capability. */
export const serving = (id: string, url: string, token_file?: string, limits: object = {}) => ({
  inbound: { public_capabilities: [{ id, ...limits }] },
  modules: { service: { capabilities: [{ id, url, token_file }] } },
});
