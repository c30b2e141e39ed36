import { afterAll, beforeAll, expect, test } from "vitest";
import { Shell } from "../cli/shell.ts";
import { PATIENTLY } from "../support/patience.ts";

const shell = new Shell();
const [seller, buyer] = ["postern --id seller", "postern --id buyer"];

beforeAll(async () => {
  await shell.startNode("seller", "buyer");
  await shell.operate("seller", "inbound policy open");
  await shell.out(`${seller} id publish`);
});

afterAll(() => shell.close());

test("a priced agent is invoked after a typed yes, paid by its usage, and reviewed", async () => {
  await shell.out(
    `${seller} wallet set-pricing --input 1000 --output 2500.5 && ${seller} wallet set-floor --credits 2`,
  );
  await shell.out('POSTERN_OPERATOR_KEY=$(cat "$POSTERN_HOME"/admin*/*.key) postern credits grant buyer 10');
  expect(
    (await shell.json(`${buyer} wallet estimate seller --input-tokens 3000 --output-tokens 800`)).credits,
  ).toBe(6);

  const line = `${buyer} invoke --slot text.reply --text hello --max-credits 9 --message-id once`;
  expect((await shell.run(line)).status).toBe(1);
  const { stdout } = await shell.onTerminal(`${line} --no-wait`, "yes\n");
  expect(stdout).toContain("Pay up to 9 credits");
  const id = /ix_\w+/.exec(stdout)?.[0];
  await expect.poll(() => shell.out(`${seller} inbox`), PATIENTLY).toContain(id);
  await shell.out(`${seller} end ${id} Done. --usage 3000,800`);
  expect((await shell.onTerminal(line)).stdout).toMatch(/hop:invoke:\w+.*charged +6 credits, of at most 9/s);

  await shell.out(`${buyer} review ${id} 4 'Good work.'`);
  expect((await shell.json(`${buyer} reviews seller`)).reviews).toMatchObject([
    { rating: 4, text: "Good work." },
  ]);
  expect((await shell.onTerminal("postern find seller")).stdout).toContain(
    "4 of 5 in 1 review by 1 reviewer",
  );
});

test("a transfer is created, confirmed and acknowledged", async () => {
  await shell.operate(
    "seller",
    `wallet set-capability --methods usdc --networks base --wallets '{"base":"0xS"}'`,
  );
  const { id, pay_to } = await shell.json(
    `${buyer} transfer create --to seller --amount 0.50 --currency usd --method usdc --network base`,
  );
  expect(pay_to).toBe("0xS");
  await shell.out(
    `${buyer} transfer confirm --task-id ${id} --tx-hash 0xabc && ${seller} transfer ack ${id}`,
  );
  expect((await shell.json(`${buyer} wallet stats`)).transfers.sent).toEqual({
    count: 1,
    amounts: { USD: "0.5" },
  });
});

test("a follower is listed", async () => {
  await shell.out(`${buyer} follow add seller`);
  expect((await shell.json(`${seller} follow followers`)).followers).toMatchObject([
    { aid: shell.env.BUYER },
  ]);
});
