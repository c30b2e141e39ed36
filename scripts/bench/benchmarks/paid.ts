import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { barePeer, newPrivateKey, quoteOf, type Task, verifyTask } from "../../../src/client/index.ts";
import { signAuthorization } from "../../../src/protocol/authorization.ts";
import { answerToQuote } from "../../../src/protocol/x402.ts";
import { TestNode } from "../../../test/support/node.ts";
import { callsPerSecond } from "../load.ts";
import { type Benchmark, interleaved } from "../measure.ts";
import { echoProvider } from "../our-node.ts";
import { startProcess } from "../processes.ts";

const ROUNDS = 5;
const SHAPE = { connections: 32, calls: 1000 };

export default {
  description: "paid calls a second (quote, payment, hold, call, capture), beside free ones",
  async run() {
    const echo = await startProcess("echo.ts");
    const node = await TestNode.start({}, { inspectable: false });
    try {
      const free = await echoProvider(node, echo.url);
      const { provider } = await echoProvider(node, echo.url, 1);
      const { aid: account, credentials, payer } = barePeer(newPrivateKey());
      await node.admin.run("credits.grant", { account, amount: 1e9, ref: "benchmark" });
      const paid = {
        url: provider.url,
        credentials,
        check: (task: Task) => assert(verifyTask(task).claims.payment?.charged),
        async settled() {
          while ((await node.admin.run("credits.balance", { account })).held > 0) await setTimeout(5);
        },
        reply(quoted: Task) {
          const quote = quoteOf(quoted);
          assert(quote, JSON.stringify(quoted));
          return answerToQuote(quoted.id, signAuthorization(payer, quote));
        },
      };
      const compare = (rounds: number) =>
        interleaved(rounds, {
          free: () => callsPerSecond({ ...free.target, ...SHAPE }),
          paid: () => callsPerSecond({ ...paid, ...SHAPE }),
        });
      await compare(1);
      const rates = await compare(ROUNDS);

      assert((await node.admin.run("credits.audit", {})).balanced);
      const earned = await node.admin.run("credits.balance", { account: provider.aid });
      assert.equal(earned.balance, (ROUNDS + 1) * SHAPE.calls);
      return { ...rates, paid_over_free: rates.paid / rates.free };
    } finally {
      await Promise.all([echo.stop(), node.stop()]);
    }
  },
} satisfies Benchmark;
