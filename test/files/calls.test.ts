import { afterAll, expect, test } from "vitest";
import { observedState, type Part, uploadPart } from "../../src/client/index.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import { GENEROUS, peerOf, verdictOf } from "../support/calls.ts";
import { TestNode } from "../support/node.ts";
import { serving, startService } from "../support/service.ts";
import { digestOf, factsOf, linkTo, MIB, someBytes, statusAt, storedBytes } from "./support.ts";

const hosted = someBytes();
const [node, host, service] = await Promise.all([
  TestNode.start(),
  startService(({ path }, response) =>
    path === "/moved" ? response.writeHead(302, { location: "/target" }).end() : response.end(hosted),
  ),
  startService(async ({ body }, response) => {
    const { files }: { files: { url: string }[] } = JSON.parse(body);
    const fetched = await Promise.all(
      files.map(async ({ url }) => digestOf(await (await fetch(url)).bytes())),
    );
    response.end(fetched.join());
  }),
]);
afterAll(() => Promise.all([node.stop(), host.stop(), service.stop()]));

const config = serving("read", service.url, { limits: GENEROUS, capability: { accepts_files: true } });
const provider = await node.identity("provider", config);

const call = (parts: Part[], args = {}, url = provider.url) =>
  peerOf(url).send({
    messageId: randomId(),
    role: "ROLE_USER",
    parts: [{ data: { skill: "read", args } }, ...parts],
  });

test("a service gets inline, linked and uploaded files as links of the node's, which end with the call", async () => {
  const requester = await node.identity("requester");
  const [inline, uploaded] = [someBytes(), someBytes(2 * MIB)];
  const parts = [
    { raw: inline.toString("base64"), filename: "../../.ssh/a.pdf", mediaType: "application/pdf" },
    { url: host.url },
    await uploadPart(requester, uploaded),
  ];
  const task = await requester.run("task.delegate", {
    to: provider.aid,
    capability: "read",
    args: { n: 1 },
    parts,
  });
  expect(observedState(task)).toBe([inline, hosted, uploaded].map(digestOf).join());
  expect(task.metadata?.["anet.receipt_verified"]).toBe("verified");

  const { n, files } = JSON.parse(String(service.received.at(-1)?.body));
  expect([n, files[0]]).toMatchObject([
    1,
    { name: "a.pdf", media_type: "application/pdf", ...factsOf(inline) },
  ]);
  for (const { url } of files)
    expect([url.startsWith(provider.url), await statusAt(url)]).toEqual([true, 404]);
  expect(await storedBytes(node, provider)).toBe(0);
});

test("a caller cannot write args.files itself", async () => {
  await call([], { files: [{ url: host.url }] });
  expect(service.received.at(-1)?.body).toBe('{"files":[]}');
});

test("a file that is wrong, missing or too large stops the call before the service", async () => {
  const asked = service.received.length;
  const plain = await node.identity("plain", serving("read", service.url));
  const verdicts = [
    await call([linkTo(host.url, someBytes())]),
    await call([{ url: `${host.url}/moved` }]),
    await call([{ url: host.url, metadata: { "anet.size": 25 * MIB + 1 } }]),
    await call([{ url: host.url, metadata: { "anet.sha256": "short" } }]),
    await call(Array(9).fill({ raw: "" })),
    await call([{ raw: "" }], {}, plain.url),
  ].map(verdictOf);
  expect(verdicts).toEqual(["file_mismatch", "file_unavailable", ...Array(4).fill("bad_request")]);
  expect(service.received).toHaveLength(asked);
  expect(host.received.map(({ path }) => path)).not.toContain("/target");
  expect(await node.sql(provider.aid, "SELECT id FROM files")).toEqual([]);
});

test("a published node follows no caller's link to its own machine", async () => {
  const published = await TestNode.start({ POSTERN_PUBLIC_ORIGIN: "https://node.example.com" });
  try {
    const { url } = await published.identity("provider", config);
    expect(verdictOf(await call([{ url: `${host.url}/private` }], {}, url))).toBe("file_unavailable");
    expect(host.received.map(({ path }) => path)).not.toContain("/private");
  } finally {
    await published.stop();
  }
});

test("inline files come out of the strangers' bytes for the day, and linked ones do not", async () => {
  const inbound = { ...config.inbound, strangers_mib_per_day: 1 };
  const busy = await node.identity("busy", { ...config, inbound });
  const inline = [{ raw: someBytes(MIB / 2).toString("base64") }];
  expect(verdictOf(await call(inline, {}, busy.url))).toBe("OK");
  expect(verdictOf(await call(inline, {}, busy.url))).toBe("busy");
  expect(verdictOf(await call([{ url: host.url }], {}, busy.url))).toBe("OK");
});
