// The command line's own transport, against plain servers on loopback.
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { sendOverHttp } from "../../src/cli/http-transport.ts";
import { Agent, fetchCard, health } from "../../src/client/index.ts";
import type { Outgoing } from "../../src/client/transport.ts";
import { Shell } from "./shell.ts";

async function serve(listener: RequestListener): Promise<URL> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
}

async function ask(url: URL, outgoing: Outgoing = { method: "GET" }) {
  const { status, body } = await sendOverHttp(url, outgoing);
  return [status, Buffer.concat(await Array.fromAsync(body)).toString()];
}

afterEach(() => void vi.useRealTimers());

it("sends a body in pieces, and reads a compressed answer", async () => {
  const url = await serve(async (request, response) =>
    response.setHeader("content-encoding", "gzip").end(gzipSync(await text(request))),
  );
  const body = ["één, ", "twee"].map((piece) => Buffer.from(piece));
  expect(await ask(url, { method: "PUT", body })).toEqual([200, "één, twee"]);
});

it("follows no redirect", async () => {
  const url = await serve((_request, response) =>
    response.writeHead(307, { location: "/else" }).end("moved"),
  );
  expect(await ask(url)).toEqual([307, "moved"]);
});

it("keeps its connection, but not one that the node may have closed meanwhile", async () => {
  const url = await serve((request, response) => response.end(String(request.socket.remotePort)));
  const first = await ask(url);
  expect(await ask(url)).toEqual(first);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 5000 });
  expect(await ask(url)).not.toEqual(first);
});

it("fails on half an answer, and when its signal ends the wait for the rest", async () => {
  const cut = await serve((_request, response) => response.write("{", () => response.destroy()));
  await expect(ask(cut)).rejects.toThrow();
  const stalled = await serve((_request, response) => response.write("{"));
  await expect(ask(stalled, { method: "GET", signal: AbortSignal.timeout(200) })).rejects.toThrow();
});

it("refuses broken JSON as no node's answer, as the client does over fetch", async () => {
  const url = await serve((_request, response) =>
    response.setHeader("content-type", "application/json").end("{"),
  );
  const shell = new Shell();
  onTestFinished(() => shell.close());
  const advice = "not as a Postern node does";
  expect(await shell.run(`postern status --node ${url}`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(advice),
  });
  await expect(health(url.origin)).rejects.toThrow(advice);
});

it("refuses an answer that never ends, and one that holds no result", async () => {
  const piece = Buffer.alloc(1 << 20, " ");
  const endless = await serve((_request, response) =>
    response.on("drain", () => response.write(piece)).write(piece),
  );
  await expect(fetchCard(endless.href, AbortSignal.timeout(50_000))).rejects.toThrow("over 128 MiB");
  const empty = await serve((_request, response) => response.end("{}"));
  await expect(new Agent(empty.href).call("text.digest", {})).rejects.toMatchObject({ code: "bad_answer" });
});
