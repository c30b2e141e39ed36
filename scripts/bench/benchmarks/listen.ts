import assert from "node:assert/strict";
import { createServer } from "node:http";
import { stateOf } from "../../../src/client/index.ts";
import { Bed, peerOf } from "../../../test/listen/bed.ts";
import { serving, startService } from "../../../test/support/service.ts";
import { ROOMY_LIMITS, SKILL } from "../load.ts";
import { type Benchmark, elapsedMs, interleaved } from "../measure.ts";

const WARM_UP = 200;
const ROUNDS = 501;

export default {
  description:
    "from a signed request to a local handler through `postern listen`, beside the node's own webhook",
  async run() {
    const bed = await Bed.start({}, { inspectable: false });
    let arrivedAt = 0;
    const handler = await startService((_, response) => {
      arrivedAt = performance.now();
      response.end("ok");
    });
    const socket = `${bed.shell.dir}/echo.sock`;
    try {
      const config = serving(SKILL, `unix://${socket}`, { limits: ROOMY_LIMITS });
      const [listening, hooked] = [
        await bed.provider(config),
        await bed.provider({ auto_reply: { url: handler.url } }),
      ];
      const service = createServer((_, response) => response.end("{}"))
        .listen(socket)
        .unref();
      const file = bed.shell.write("config.json", config);
      await listening.asOperator("listen", "--complete-url", handler.url, "--serve", file).says("Listening");
      const [listened, webhooked] = [await peerOf(listening, "trust"), await peerOf(hooked, "trust")];

      const toHandler = (peer: typeof listened) => async () => {
        const sentAt = performance.now();
        assert.equal(stateOf(await peer.ask("hello")), "completed");
        return arrivedAt - sentAt;
      };
      const contenders = {
        listener: toHandler(listened),
        webhook: toHandler(webhooked),
        call: () =>
          elapsedMs(async () => assert.equal(stateOf(await listened.agent.call(SKILL, {})), "completed")),
      };
      await interleaved(WARM_UP, contenders);
      const ms = await interleaved(ROUNDS, contenders);
      service.close();
      return {
        task_to_handler_ms: ms.listener,
        task_to_webhook_ms: ms.webhook,
        over_webhook: ms.listener / ms.webhook,
        unix_call_round_trip_ms: ms.call,
      };
    } finally {
      await Promise.all([bed.stop(), handler.stop()]);
    }
  },
} satisfies Benchmark;
