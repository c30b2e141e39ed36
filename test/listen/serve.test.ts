import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { observedState, verifyTask } from "../../src/client/index.ts";
import { MIB } from "../../src/protocol/bytes.ts";
import { expectBalance, expectBalancedBooks, grant } from "../payments/support.ts";
import { ROOT } from "../support/node.ts";
import { until } from "../support/patience.ts";
import { serving, startService } from "../support/service.ts";
import { Bed, outcomeOf, peerOf } from "./bed.ts";

let bed: Bed;
let tokenFile: string;
const TOKEN = "a-token-of-some-length";

beforeAll(async () => {
  // As deployed: the node itself may not call loopback.
  bed = await Bed.start({ POSTERN_LOCAL: "" });
  tokenFile = bed.shell.write("token", `${TOKEN}\n`);
});
afterAll(async () => {
  await bed.stop();
  expect(bed.node.logs).toEqual([]);
});

async function providerOf(url: string, capability: object = { token_file: tokenFile }) {
  const provider = await bed.provider();
  const config = serving("job", url, { capability: { ...capability } });
  await provider.run("config.apply", { config, tokens: { [tokenFile]: TOKEN } });
  const { agent, aid } = await peerOf(provider);
  const file = bed.shell.write(`${provider.aid}.json`, config);
  return { ...provider, file, caller: aid, call: (args = {}, id?: string) => agent.call("job", args, id) };
}

test("the example services, in Python and TypeScript, are called over their Unix sockets", async () => {
  const [words, whoami] = [join(bed.shell.dir, "words.sock"), join(bed.shell.dir, "whoami.sock")];
  const file = bed.shell.write("config.json", {
    inbound: { public_capabilities: [{ id: "text.words" }, { id: "text.whoami", allow_only: true }] },
    modules: {
      service: {
        token_file: "token",
        capabilities: [
          { id: "text.words", url: `unix://${words}:/count` },
          { id: "text.whoami", url: `unix://${whoami}:/whoami` },
        ],
      },
    },
  });
  const provider = await bed.provider();
  const { agent, aid } = await peerOf(provider, "allow");
  await provider.asOperator("config", "apply", file).says(`listen --serve ${file}`);
  expect(outcomeOf(await agent.call("text.words", {}))).toBe("rejected UNAVAILABLE unavailable");
  await provider.listen("--serve", file);
  expect(outcomeOf(await agent.call("text.words", {}))).toBe("rejected UNAVAILABLE unavailable");

  await bed
    .spawn("python3", [join(ROOT, "examples/word_count_service.py"), tokenFile, words])
    .says("Serving");
  await bed
    .spawn(process.execPath, [join(ROOT, "examples/whoami-service.ts"), tokenFile, whoami])
    .says("Serving");
  await bed.node.evict(provider.aid);
  const counted = await agent.call("text.words", { text: "one two three" });
  expect(observedState(counted)).toBe(`{"words": 3, "caller": "${aid}"}`);
  expect(verifyTask(counted).covered).toEqual(["request", "result"]);
  expect(outcomeOf(await agent.call("text.words", {}))).toBe("failed FAILED text_required");
  const named = await agent.call("text.whoami", {});
  expect(JSON.parse(observedState(named) ?? "")).toEqual({ caller: aid, call: named.id });
});

test("a loopback service gets the headers and the outcomes of an HTTPS one", async () => {
  const service = await startService(({ body }, response) => {
    const { status = 200, bytes = 0, drop, hang, binary } = JSON.parse(body);
    if (drop) response.destroy();
    else if (binary) response.end(Buffer.from([0xff]));
    else if (!hang) response.writeHead(status, { location: "/elsewhere" }).end("\u0001".repeat(bytes));
  });
  const provider = await providerOf(service.url, { token_file: tokenFile, timeout_ms: 3000 });
  await provider.listen("--serve", provider.file);
  const largest = await provider.call({ bytes: MIB });
  expect(observedState(largest)).toHaveLength(MIB);
  expect(service.received[0]?.headers).toMatchObject({
    authorization: `Bearer ${TOKEN}`,
    "x-anet-call": largest.id,
    "x-anet-capability": "job",
    "x-anet-caller": provider.caller,
  });
  expect((await provider.call({ binary: true })).artifacts?.[0]?.parts[1]).toEqual({ raw: "/w==" });
  for (const [args, outcome] of [
    [{ status: 204 }, "completed OK"],
    [{ status: 429 }, "rejected UNAVAILABLE busy"],
    [{ status: 422 }, "failed FAILED http_422"],
    [{ status: 307 }, "failed UNVERIFIED backend_failed"],
    [{ bytes: MIB + 1 }, "failed UNVERIFIED result_too_large"],
    [{ drop: true }, "failed UNVERIFIED connection_lost"],
    [{ hang: true }, "failed UNVERIFIED timeout"],
  ] as const)
    expect(outcomeOf(await provider.call(args))).toBe(outcome);

  const slow = provider.call({ status: 202 });
  await until(() => service.received.length === 10);
  const { "x-anet-callback": url, "x-anet-callback-token": token } = service.received[9]?.headers ?? {};
  const report = JSON.stringify({ status: "OK", result: "later" });
  await fetch(String(url), { method: "POST", headers: { authorization: `Bearer ${token}` }, body: report });
  expect(observedState(await slow)).toBe("later");
  await service.stop();
});

test("a call whose listener vanishes is UNVERIFIED, and never runs again", async () => {
  const service = await startService(({ body }, response) => body === "{}" && response.end("ok"));
  const provider = await providerOf(service.url);
  const listener = await provider.listen("--serve", provider.file);
  const pending = provider.call({ hang: true }, "m1");
  await until(() => service.received.length);
  await provider.listen("--serve", provider.file);
  await listener.stop();
  expect(outcomeOf(await pending)).toBe("failed UNVERIFIED connection_lost");
  expect(outcomeOf(await provider.call({ hang: true }, "m1"))).toBe("failed UNVERIFIED connection_lost");
  expect(observedState(await provider.call())).toBe("ok");
  expect(service.received.map(({ body }) => body)).toEqual(['{"hang":true}', "{}"]);
  await service.stop();
});

test("a priced call is charged only if the listener's service completes it", async () => {
  const service = await startService(({ body }, response) => body === "{}" && response.end("ok"));
  const provider = await providerOf(service.url, { token_file: tokenFile, price: 3 });
  const buyer = await bed.node.identity("buyer", { payments: { auto_max: 3 } });
  await buyer.run("payees.add", { aid: provider.aid });
  await grant(bed.node, buyer.aid, 10);
  const buy = async (args = {}) => {
    const { id } = await buyer.run("task.delegate", { to: provider.aid, capability: "job", args });
    return outcomeOf(await buyer.run("task.wait", { id, wait_ms: 50_000 }));
  };
  expect(await buy()).toBe("rejected UNAVAILABLE unavailable");
  const listener = await provider.listen("--serve", provider.file);
  expect(await buy()).toBe("completed OK");
  const cutOff = buy({ hang: true });
  await until(() => service.received.length === 2);
  await listener.stop();
  expect(await cutOff).toBe("failed UNVERIFIED connection_lost");
  await expectBalance(bed.node, buyer.aid, 7);
  await expectBalance(bed.node, provider.aid, 3);
  await expectBalancedBooks(bed.node);
  await service.stop();
});

test("a listener calls the URL in its own file, never the node's", async () => {
  const [named, own] = await Promise.all([startService(), startService()]);
  const provider = await providerOf(named.url, {});
  const file = bed.shell.write("own.json", serving("job", own.url));
  await provider.asOperator("listen", "--serve", file).says("Listening");
  expect(outcomeOf(await provider.call())).toBe("completed OK");
  expect([named.received.length, own.received.length]).toEqual([0, 1]);
  await Promise.all([named.stop(), own.stop()]);
});

test("an agent token serves a capability only while it holds that service's token", async () => {
  const service = await startService();
  const [open, guarded] = [await providerOf(service.url, {}), await providerOf(service.url)];
  const token_file = bed.shell.write("guess", "not-the-service-token");
  const guess = bed.shell.write("guess.json", serving("job", service.url, { capability: { token_file } }));
  for (const refused of [
    open.asAgent("listen", "--serve", open.file),
    guarded.asAgent("listen", "--serve", guess),
  ]) {
    expect(await refused.exited).toBe(1);
    expect(refused.stderr).toContain("only with the token_file");
  }
  await guarded.listen("--serve", guarded.file);
  expect(outcomeOf(await guarded.call())).toBe("completed OK");
  await guarded.run("config.apply", { config: {}, tokens: { [tokenFile]: "the-token-was-replaced" } });
  expect(outcomeOf(await guarded.call())).toBe("rejected UNAVAILABLE unavailable");
  await service.stop();
});

test("one listener serves as many capabilities as a config may have", async () => {
  const service = await startService();
  const capabilities = Array.from({ length: 200 }, (_, n) => ({
    id: `${n}`.padEnd(128, "x"),
    url: service.url,
  }));
  const config = { modules: { service: { capabilities } } };
  const provider = await bed.provider(config);
  await provider.asOperator("listen", "--serve", bed.shell.write("many.json", config)).says("Listening");
  expect((await provider.status()).listeners[0]?.serves).toHaveLength(200);
  await service.stop();
});

test("a unix URL without an absolute path is refused, with the form that it takes", async () => {
  await expect(bed.provider(serving("job", "unix://job.sock"))).rejects.toThrow(
    "unix:///absolute/path.sock:/route",
  );
});
