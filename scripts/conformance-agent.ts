// Starts a local node with one open identity for A2A's conformance kit to call; docs/a2a.md has the method.
// The kit says what it wants of the agent by the prefix of each message id.
import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Part } from "../src/protocol/a2a.ts";
import type { WebhookReply } from "../src/protocol/reply.ts";
import { TestNode } from "../test/support/node.ts";
import { startService } from "../test/support/service.ts";
import { answerWith, sendEvent } from "../test/support/webhook.ts";

type Behaviour = (response: ServerResponse) => unknown;

/** Twice the time for which the kit waits on a stream. */
const LONG_TASK_MS = 4000;

const asFile = { filename: "output.txt", mediaType: "text/plain" };
const inlineFile = { raw: btoa("File content"), ...asFile };

const holding = (part: Part): WebhookReply => ({ artifacts: [{ parts: [part] }] });

const chunk = (text: string, isLast: boolean): WebhookReply => ({
  artifacts: [{ artifactId: "chunked", parts: [{ text }], append: isLast, lastChunk: isLast }],
});

const replies =
  (reply: WebhookReply): Behaviour =>
  (response) =>
    answerWith(response, reply);

const streams =
  (events: WebhookReply[], pauseMs = 0): Behaviour =>
  async (response) => {
    for (const event of [{ state: "working" } as const, ...events]) sendEvent(response, event);
    await sleep(pauseMs);
    response.end();
  };

/** The first prefix that matches decides. */
const BEHAVIOURS = Object.entries({
  "tck-artifact-text": replies(holding({ text: "Generated text content" })),
  "tck-artifact-file-url": replies(holding({ url: "https://example.com/output.txt", ...asFile })),
  "tck-artifact-file": replies(holding(inlineFile)),
  "tck-artifact-data": replies(holding({ data: { key: "value", count: 42 } })),
  "tck-message-response": replies({ message: { text: "Direct message response" } }),
  "tck-input-required": replies({ state: "input-required" }),
  "tck-reject-task": replies({ state: "rejected" }),
  "tck-stream-001": streams([holding({ text: "Stream hello from TCK" })]),
  "tck-stream-003": streams([holding({ text: "Stream task lifecycle" })]),
  "tck-stream-ordering-001": streams([holding({ text: "Ordered output" })]),
  "tck-stream-artifact-text": streams([holding({ text: "Streamed text content" })]),
  "tck-stream-artifact-file": streams([holding(inlineFile)]),
  "tck-stream-artifact-chunked": streams([chunk("chunk-1 ", false), chunk("chunk-2", true)]),
  "test-resubscribe-message-id": streams([], LONG_TASK_MS),
  "": replies({ text: "Hello from TCK" }),
});

const [node, responder, pushSink] = await Promise.all([
  TestNode.start(),
  startService(({ body }, response) => {
    const messageId: string = JSON.parse(body).message.messageId;
    return BEHAVIOURS.find(([prefix]) => messageId.startsWith(prefix))?.[1](response);
  }),
  startService(),
]);
const { url } = await node.identity("conformance", {
  inbound: { policy: "open" },
  auto_reply: { url: responder.url, serves: "everyone" },
});
console.log(JSON.stringify({ agent: url, push_sink: pushSink.url }, null, 2));

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => void Promise.all([node.stop(), responder.stop(), pushSink.stop()]));
}
