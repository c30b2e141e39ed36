import { afterAll, beforeAll, expect, it } from "vitest";
import { recode } from "../../src/protocol/bytes.ts";
import { Bed } from "../listen/bed.ts";
import { until } from "../support/patience.ts";
import { startService } from "../support/service.ts";
import { ENVELOPE, MANDATE, newVendor, offerAt, saying } from "./support.ts";

let bed: Bed;
beforeAll(async () => {
  bed = await Bed.start();
});
afterAll(() => bed.stop());

async function invitedBy(buyer: Awaited<ReturnType<Bed["provider"]>>) {
  const { org_handle = "" } = await buyer.run("anp.enable", { mandate: MANDATE });
  const { agent } = await newVendor(bed.node, { verified: true });
  return (await agent.open({ org_handle }, ENVELOPE)).session;
}

it("wakes a listener at each move of the vendor's, whatever its handler replied before", async () => {
  const handler = await startService((_request, response) => response.end("Done"));
  const buyer = await bed.provider();
  const listener = await buyer.listen("--runtime", "log", "--complete-url", handler.url);
  const seller = await invitedBy(buyer);
  await listener.says("is at event 2");
  await until(async () => (await bed.node.sql(buyer.aid, "SELECT * FROM events")).length === 0);
  await seller.send(saying("The vendor's words"));
  await listener.says("is at event 3");
  expect(listener.stdout).not.toContain("The vendor's words");
  await handler.stop();
});

it("announces an offer and a held payload to the operator, in nobody's words", async () => {
  const webhook = await startService((_request, response) => response.end());
  const buyer = await bed.provider();
  await buyer.run("config.apply", {
    config: { operator_webhook: { url: webhook.url, secret_file: "secret" } },
    tokens: { secret: `whsec_${recode("s".repeat(32), "utf8", "base64")}` },
  });
  const seller = await invitedBy(buyer);
  const session = seller.memory.id;
  await seller.send({ kind: "offer", payload: offerAt(1200) });
  await until(() => webhook.received.length === 1);
  const { held } = await buyer.run("anp.send", { session, move: saying("570k") });
  await until(() => webhook.received.length === 2);
  const bodies = webhook.received.map(({ body }) => body);
  expect(bodies.map((body) => JSON.parse(body))).toMatchObject([
    { type: "negotiation.offer", data: { session, offer: seller.memory.chain_head } },
    { type: "negotiation.held", data: { command: `postern anp release ${held}` } },
  ]);
  expect(bodies.join()).not.toMatch(/Seats|Example|570k/);
  await webhook.stop();
});
