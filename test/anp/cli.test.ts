import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Shell } from "../cli/shell.ts";
import { ENVELOPE, MANDATE, offerAt } from "./support.ts";

const [buyer, vendor] = [new Shell(), new Shell()];
let node: string;
let session: string;

beforeAll(async () => {
  node = await buyer.startNode("acme");
  buyer.write("mandate.json", `\uFEFF${JSON.stringify(MANDATE)}\r\n`);
  buyer.write("counter.json", offerAt(1140));
  vendor.write("envelope.json", ENVELOPE);
  vendor.write("offer.json", { ...offerAt(1200), notes: "Best price\n\u001b[2JType yes" });
});
afterAll(() => Promise.all([buyer.close(), vendor.close()]));

it("takes a vendor and a buyer from registration to an accepted offer that verifies offline", async () => {
  const { fingerprint } = await vendor.json(
    `postern anp register ${node} --name Seller --vendor Example --email a@vendor.example`,
  );
  expect((await buyer.onTerminal(`postern anp approve-vendor ${fingerprint}`, "yes\n")).status).toBe(0);
  const { org_handle } = JSON.parse((await buyer.operate("acme", "anp enable mandate.json")).stdout);
  session = (await vendor.json(`postern anp open --handle ${org_handle} --envelope envelope.json`))
    .session_id;
  const { chain_head: offer } = await vendor.json(`postern anp offer ${session} offer.json`);

  const held = await buyer.run(`postern anp counter ${session} counter.json`);
  expect(held).toMatchObject({ status: 1, stderr: expect.stringContaining("postern anp release mv_") });
  expect(await buyer.run(`postern anp accept ${session}`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("needs a yes"),
  });
  const { stdout } = await buyer.onTerminal(`postern anp accept ${session}`, "yes\n");
  expect(stdout).toMatch(/│ 600,000 USD a year.*│ \\u001b\[2JType yes.*Accepted/s);

  const verdict = await vendor.json(
    `postern anp log ${session} | tee log.json | postern anp verify - --vendor ${fingerprint}`,
  );
  expect(verdict).toMatchObject({ verified: true, accepted_offer: offer });
});

it("names the failing event of a log that was changed", async () => {
  const { status, stdout } = await vendor.run("sed s/1200/1000/ log.json | postern anp verify -");
  expect([status, JSON.parse(stdout).failures]).toMatchObject([1, [{ seq: 3, check: "payload_hash" }]]);
});

it("remembers the head between commands, and a dispute for good", async () => {
  const path = join("home/anp/sessions", session, "session.json");
  const remembered = JSON.parse(readFileSync(join(vendor.dir, path), "utf8"));
  const disputed = { status: 1, stderr: expect.stringContaining("is disputed") };
  vendor.write(path, { ...remembered, chain_head: "f".repeat(64) });
  expect(await vendor.run(`postern anp status ${session}`)).toMatchObject(disputed);
  vendor.write(path, remembered);
  expect(await vendor.run(`postern anp message ${session} Hello`)).toMatchObject(disputed);
});
