// One identity leaves a node whose admin is someone else, for a local node of its owner's.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { health } from "../../src/client/index.ts";
import { Shell } from "../cli/shell.ts";
import { TestNode } from "../support/node.ts";
import { serving, startService } from "../support/service.ts";
import { PASSPHRASE } from "./support.ts";

const [host, service] = await Promise.all([TestNode.start(), startService()]);
const [shell, second] = [new Shell(), new Shell()];
for (const { env } of [shell, second]) Object.assign(env, PASSPHRASE);
afterAll(() => Promise.all([host.stop(), service.stop(), shell.close(), second.close()]));

const asAdmin = (command: string) =>
  shell.json(`POSTERN_OPERATOR_KEY=$(cat "$POSTERN_HOME"/admin-keys/*.key) postern ${command}`);

let [aid, own, task] = ["", "", ""];

test("an identity moves to a node with another secret, and keeps its AID, chain, config and tasks", async () => {
  const { code } = await host.admin.run("invite.new", {});
  ({ aid } = await shell.json(`postern join ${host.origin} --invite ${code} --name mine`));
  await shell.operate("mine", `config apply ${shell.write("config.json", serving("work", service.url))}`);
  const witness = await host.identity("witness");
  ({ id: task } = await witness.run("task.delegate", { to: aid, capability: "work", args: { kept: true } }));
  expect((await shell.run("postern backup all")).stderr).toContain("Only the admin");
  await shell.out("postern backup one --identity");

  own = await shell.startNode();
  expect(await asAdmin("restore one")).toMatchObject({ node: own, declared: [aid] });
  await expect(asAdmin("restore one")).rejects.toThrow("never overwrites");
  expect(await shell.operate("mine", `--node ${host.origin} id rm mine`)).toMatchObject({ status: 0 });
  expect(existsSync(join(shell.home, "ids/mine/owner.key"))).toBe(true);

  const url = `${own}/agents/${aid}/`;
  expect(await shell.json("postern id show")).toMatchObject({ aid, url });
  const again = await witness.run("task.delegate", { to: url, capability: "work" });
  expect(again.metadata).toMatchObject({ "anet.effect_status": "OK", "anet.receipt_verified": "verified" });
  await shell.out("postern audit --export chain && postern verify --chain chain");
}, 120_000);

test("a local node takes a new secret and admin key, and another machine logs in with the export", async () => {
  const before = await health(own);
  await asAdmin("keys rotate --node-secret");
  await asAdmin("keys rotate --admin");
  const after = await health(own);
  expect(after.ledger).toBe(before.ledger);
  expect([after.admin_key, after.secret_fingerprint]).not.toContain(before.admin_key);
  expect(after.secret_fingerprint).not.toBe(before.secret_fingerprint);
  expect(readFileSync(join(shell.home, "local/secrets.json"), "utf8")).not.toContain("PREVIOUS");

  expect(await shell.operate("mine", "seal enable")).toMatchObject({ status: 0 });
  await shell.out("postern keys export keys");
  expect(await second.json(`postern login ${own}`)).toEqual({ node: own, admin: false, identities: [] });
  await second.out(`postern keys import ${join(shell.dir, "keys")}`);
  expect(await second.json(`postern login ${own}`)).toEqual({ node: own, admin: true, identities: ["mine"] });
  const sealingKey = `cat "$POSTERN_HOME"/seal/${aid}/own.json`;
  expect(await second.out(sealingKey)).toBe(await shell.out(sealingKey));
  expect(await second.out(`postern task get ${task}`)).toContain("kept");

  await second.write("home/ids/mine/owner.key", "A".repeat(43));
  expect((await second.run(`postern keys import ${join(shell.dir, "keys")}`)).stderr).toContain(
    "holds another key",
  );
}, 120_000);
