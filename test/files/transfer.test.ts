import { afterAll, expect, test } from "vitest";
import { fetchPart, uploadPart, verifyTask } from "../../src/client/index.ts";
import { linkPart } from "../../src/protocol/files.ts";
import { allow } from "../network/support.ts";
import { peerOf, rowsOf } from "../support/calls.ts";
import { TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { type Respond, startService } from "../support/service.ts";
import {
  digestOf,
  factsOf,
  filesWhen,
  linkTo,
  MIB,
  someBytes,
  startUpload,
  statusAt,
  storedBytes,
} from "./support.ts";

let respond: Respond = () => {};
const [here, there, host] = await Promise.all([
  TestNode.start(),
  TestNode.start(),
  startService((request, response) => respond(request, response)),
]);
afterAll(() => Promise.all([here.stop(), there.stop(), host.stop()]));

async function pair(recipientsNode = there) {
  const [sender, recipient] = await Promise.all([
    here.identity("sender"),
    recipientsNode.identity("recipient"),
  ]);
  await allow(recipient, sender);
  return { sender, recipient };
}

const say = (messageId: string, parts: ReturnType<typeof linkTo>[]) => ({
  messageId,
  role: "ROLE_USER" as const,
  parts,
});

test("a 25 MiB file crosses two nodes intact, a piece at a time, and outlives its sender's", async () => {
  const { sender, recipient } = await pair();
  const bytes = someBytes(25 * MIB);
  const { upload_url } = await sender.run("blob.upload", { name: "scan.pdf", ...factsOf(bytes) });

  // What has been sent is on disk while the rest has not left, so nothing on the way waits for the whole.
  const upload = startUpload(upload_url);
  await upload.body.write(bytes.subarray(0, 5 * MIB));
  await expect.poll(() => storedBytes(here, sender), PATIENTLY).toBeGreaterThan(4 * MIB);
  await upload.body.write(bytes.subarray(5 * MIB));
  await upload.body.close();
  const part = linkPart((await (await upload.response).json()) as Parameters<typeof linkPart>[0]);

  const { id } = await sender.run("task.delegate", { to: recipient.url, parts: [part] });
  const [copy] = await filesWhen(recipient, id, "stored");
  expect(copy).toMatchObject({ name: "scan.pdf", from: "requester", ...factsOf(bytes) });
  const [{ largest } = {}] = await there.sql(
    recipient.aid,
    "SELECT max(length(sealed)) AS largest FROM file_chunks",
  );
  expect(largest).toBeLessThan(MIB);

  // A download that is revoked after its first bytes breaks off, so the rest had not been read ahead.
  const download = await fetch(String(part.url));
  expect(download.headers.get("content-length")).toBe(String(25 * MIB));
  await sender.run("blob.revoke", { file: String(part.url) });
  await expect(download.arrayBuffer()).rejects.toThrow();
  expect(await statusAt(part.url)).toBe(404);

  expect(digestOf(await fetchPart(part, { me: recipient }))).toBe(digestOf(bytes));
  await recipient.run("task.message", { id, state: "completed" });
  expect(verifyTask(await sender.run("task.wait", { id })).covered).toContain("request");
});

test("a copy is stored as it arrives, and starts again after a broken connection", async () => {
  const recipient = await there.identity("recipient");
  const peer = peerOf(recipient.url);
  await recipient.run("peers.set", { aid: peer.aid, list: "allow" });
  const bytes = someBytes(3 * MIB);
  let breakOff = () => {};
  respond = (_request, response) => {
    response.write(bytes.subarray(0, 2 * MIB));
    breakOff = () => response.destroy();
  };
  const { id } = await peer.send(say("1", [linkTo(host.url, bytes)]), { returnImmediately: true });
  await expect.poll(() => storedBytes(there, recipient), PATIENTLY).toBeGreaterThan(MIB);
  await filesWhen(recipient, id, "copying");
  respond = (_request, response) => response.end(bytes);
  breakOff();
  const [copy] = await filesWhen(recipient, id, "stored");
  expect(digestOf(await fetchPart({ url: copy?.url }, { me: recipient }))).toBe(digestOf(bytes));

  const forged = linkTo(`${host.url}/forged`, someBytes(3 * MIB));
  const second = await peer.send(say("2", [forged]), { returnImmediately: true });
  await filesWhen(recipient, second.id, "elsewhere");
  await expect(fetchPart(forged, { me: recipient, node: there.origin })).rejects.toMatchObject({
    code: "not_verified",
  });
  await expect(fetchPart(forged)).rejects.toThrow(/private address/);
});

test("a provider's file reaches a requester on the same node, and is nowhere in clear", async () => {
  const { sender, recipient } = await pair(here);
  const { id } = await sender.run("task.delegate", { to: recipient.aid, text: "The report, please." });
  const bytes = Buffer.from("a confidential report ".repeat(50));
  const part = await uploadPart(recipient, bytes, { name: "confidential.txt" });
  await recipient.run("task.message", { id, artifacts: [{ parts: [part] }], state: "completed" });
  await filesWhen(sender, id, "stored");
  await recipient.run("blob.delete", { file: String(part.url) });
  expect(Buffer.from(await fetchPart(part, { me: sender }))).toEqual(bytes);

  const rows = await here.sql(
    sender.aid,
    "SELECT hex(sealed) AS hex FROM file_chunks UNION SELECT hex(sealed) FROM files",
  );
  expect(rows).toHaveLength(2);
  for (const { hex } of rows) expect(Buffer.from(String(hex), "hex").includes("confidential")).toBe(false);
});

test("a stranger's link is not fetched until the operator approves its task", async () => {
  const bytes = someBytes();
  respond = (_request, response) => response.end(bytes);
  const link = linkTo(`${host.url}/stranger`, bytes);
  const open = await there.identity("open", { inbound: { policy: "open" } });
  const taken = await peerOf(open.url).send(say("1", [link]), { returnImmediately: true });
  await filesWhen(open, taken.id, "elsewhere");

  const careful = await there.identity("careful", { inbound: { policy: "approve" } });
  const { id } = await peerOf(careful.url).send(say("1", [link]), { returnImmediately: true });
  await filesWhen(careful, id, "elsewhere");
  expect(host.received.filter(({ path }) => path === "/stranger")).toEqual([]);
  await careful.run("inbound.approve", { id });
  await filesWhen(careful, id, "stored");

  const closed = await there.identity("closed");
  const before = await rowsOf(there, closed.aid);
  const refused = await peerOf(closed.url).send(say("1", [link]));
  expect(refused.metadata?.["anet.reason"]).toBe("not_accepting");
  expect(await rowsOf(there, closed.aid)).toEqual(before);
});

test("a peer that fills the received pool leaves its later files as links, and the uploads' room alone", async () => {
  const recipient = await there.identity("recipient");
  const peer = peerOf(recipient.url);
  await recipient.run("peers.set", { aid: peer.aid, list: "allow" });
  respond = (_request, response) => response.writeHead(503).end();
  const large = Buffer.alloc(25 * MIB);
  const links = ["a", "b", "c"].map((name) => linkTo(`${host.url}/${name}`, large));
  const { id } = await peer.send(say("1", links), { returnImmediately: true });
  await filesWhen(recipient, id, "copying", "copying", "elsewhere");
  expect(await uploadPart(recipient, someBytes())).toHaveProperty("url");
  for (const { url = "" } of links.slice(0, 2)) await recipient.run("blob.delete", { file: url });
});

test("a node on loopback sends a small file to a public host inline, and refuses a large one", async () => {
  const offline = await TestNode.start({}, { entry: "test/files/offline.worker.ts" });
  try {
    const me = await offline.identity("me");
    const to = `https://node.example.com/agents/aid_${"0".repeat(64)}/`;
    const send = async (bytes: Buffer) =>
      me.run("task.delegate", { to, parts: [await uploadPart(me, bytes)], wait_ms: 0 });
    const bytes = someBytes();
    expect((await send(bytes)).history?.[0]?.parts).toMatchObject([{ raw: bytes.toString("base64") }]);
    await expect(send(someBytes(MIB + 1))).rejects.toThrow(/no public address/);
  } finally {
    await offline.stop();
  }
});

test("a message's file is copied while the message is still unread", async () => {
  const { sender, recipient } = await pair();
  const bytes = someBytes();
  const { id } = await sender.run("message.send", {
    to: recipient.url,
    parts: [await uploadPart(sender, bytes)],
  });
  expect(await filesWhen(recipient, id, "stored")).toMatchObject([factsOf(bytes)]);
});
