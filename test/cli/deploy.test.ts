import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { type LocalNode, startLocalNode } from "../../src/local/local-node.ts";
import { PACKAGE_ROOT } from "../../src/local/package.ts";
import { bundleWorker } from "../../src/local/worker-bundle.ts";
import { Shell } from "./shell.ts";
import type { Account } from "./stand-in-wrangler.ts";

const shell = new Shell();
Object.assign(shell.env, {
  ACCOUNT_DIR: shell.dir,
  POSTERN_WRANGLER: join(import.meta.dirname, "stand-in-wrangler.ts"),
  WRANGLER_SEND_METRICS: "false",
});
const read = (path: string) => readFileSync(join(shell.dir, path), "utf8");
const account = (): Account => JSON.parse(read("account.json"));

/** What the stand-in "deploys": the real Worker, on the folder's secrets. */
let node: LocalNode;

const serve = async (more: Record<string, string> = {}, port = 0) =>
  startLocalNode({
    root: PACKAGE_ROOT,
    script: await bundleWorker(PACKAGE_ROOT),
    stateDir: join(shell.dir, "state"),
    port,
    variables: { ...JSON.parse(read("site/secrets.json")), ...more },
  });

beforeAll(async () => {
  await shell.out("postern init site");
  node = await serve();
});
afterAll(async () => {
  await node.stop();
  await shell.close();
});

describe("init", () => {
  it("writes secrets that are owner-only, ignored by git and never made again", async () => {
    const secrets = read("site/secrets.json");
    expect(statSync(join(shell.dir, "site/secrets.json")).mode & 0o077).toBe(0);
    await shell.out("cd site && git init -q && git check-ignore secrets.json");
    expect((await shell.json("cd site && postern init")).deploy).toContain(
      "deploy --secrets-file secrets.json",
    );
    expect(read("site/secrets.json")).toBe(secrets);
  });

  it("refreshes the package's keys in the config, and keeps the operator's", async () => {
    const edited = read("site/wrangler.toml").replace('name = "postern"', 'name = "mine"\naccount_id = "1"');
    shell.write("site/wrangler.toml", edited.replace("IDENTITY", "OUTDATED"));
    await shell.out("postern init site");
    expect(parse(read("site/wrangler.toml"))).toEqual({
      ...parse(readFileSync(join(PACKAGE_ROOT, "wrangler.toml"), "utf8")),
      name: "mine",
      account_id: "1",
      main: join(PACKAGE_ROOT, "src/worker.ts"),
      build: { command: expect.stringContaining(join(PACKAGE_ROOT, "bin")), cwd: join(shell.dir, "site") },
    });
  });

  it("leaves another project's config alone", async () => {
    shell.write("wrangler.toml", 'name = "theirs"');
    expect(await shell.run("postern init .")).toMatchObject({ status: 1 });
    expect(read("wrangler.toml")).toBe('name = "theirs"');
  });
});

describe("deploy", () => {
  it("leaves no copy of the secrets behind when it is interrupted", async () => {
    const interrupted = shell.write(
      "interrupted.cjs",
      'process.kill(process.ppid, "SIGINT"); process.exit(130);',
    );
    const env = { POSTERN_WRANGLER: interrupted, TMPDIR: join(shell.dir, "tmp") };
    const { stderr } = await shell.run("mkdir tmp && postern deploy site --dry-run", env);
    expect([stderr, await shell.out("ls -A tmp")]).toEqual([expect.stringContaining("deploy failed"), ""]);
  });

  it("builds with the real Wrangler in a dry run", async () => {
    const { status, stderr } = await shell.run("postern deploy site --dry-run --domain agents.example.com", {
      POSTERN_WRANGLER: undefined,
    });
    expect(stderr).toMatch(/env\.IDENTITY.*env\.POSTERN_PUBLIC_ORIGIN/s);
    expect(status).toBe(0);
  });

  it("does nothing when Wrangler cannot say whether the node exists", async () => {
    shell.write("account.json", { loggedIn: false, url: node.origin, deploys: [] });
    expect(await shell.run("postern deploy site")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("login"),
    });
  });

  it("sends the secrets once, checks the node, and makes it the home's", async () => {
    shell.write("account.json", { ...account(), loggedIn: true });
    expect(await shell.json("postern deploy site")).toMatchObject({ node: node.origin, ok: true });
    expect((await shell.json("postern id new first")).url).toContain(node.origin);
    await shell.out("postern deploy site");
    expect(account().deploys.map(({ sent }) => sent)).toEqual([
      ["POSTERN_NODE_SECRET", "POSTERN_ADMIN_KEY"],
      [],
    ]);
  });

  it("refuses to replace a live node's secret, whether or not it knows the address", async () => {
    const before = account();
    for (const line of ["postern deploy other", "POSTERN_HOME=elsewhere postern deploy"]) {
      expect(await shell.run(line)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining("already has a node secret"),
      });
    }
    expect(account()).toEqual(before);
  });

  it("moves the home's identities to a new domain, and keeps the one before it attached", async () => {
    const standIn = `--import ${join(import.meta.dirname, "stand-in-dns.ts")}`;
    const env = { NODE_OPTIONS: standIn, NODE_ORIGIN: node.origin };
    for (const domain of ["one.example", "two.example"]) {
      await node.stop();
      node = await serve({ POSTERN_PUBLIC_ORIGIN: `https://${domain}` }, Number(new URL(node.origin).port));
      const { status, stderr } = await shell.run(`postern deploy site --domain ${domain}`, env);
      expect([status, stderr]).toEqual([0, expect.stringContaining("telling its peers")]);
      expect(JSON.parse(read("home/ids/first/identity.json")).node).toBe(`https://${domain}`);
    }
    expect(account().deploys.at(-1)?.args.join(" ")).toContain("--domain two.example --domain one.example");
    expect(parse(read("site/wrangler.toml")).workers_dev).toBe(true);
  });
});
