// Two agents that seal, on two nodes; then the same behind nodes that lie.
import { afterAll, describe, expect, test, vi } from "vitest";
import { sealedEvents } from "../../src/cli/listen/sealed.ts";
import {
  asOperator,
  attach,
  fetchPart,
  type IdentityClient,
  identityClient,
  type Message,
  newPrivateKey,
  type Output,
  rotateKeys,
  sealing,
  stateOf,
  type Task,
  verifyTask,
} from "../../src/client/index.ts";
import { keyOnCard } from "../../src/client/seal/recipients.ts";
import { createSigner } from "../../src/protocol/crypto.ts";
import { verifyKeyHistory } from "../../src/protocol/key-history.ts";
import type { ListenEvent } from "../../src/protocol/listen.ts";
import { signCard } from "../../src/protocol/own-card.ts";
import { type SealKey, signSealKey } from "../../src/protocol/seal-key.ts";
import { ENVELOPE, SEALED_TEXT } from "../../src/protocol/sealed.ts";
import { DAY_MS } from "../../src/protocol/time.ts";
import { PATIENT } from "../network/support.ts";
import { TestNode } from "../support/node.ts";
import { startService } from "../support/service.ts";
import { plunder, sealer, textsOf } from "./support.ts";

const [here, there] = await Promise.all([TestNode.start(), TestNode.start()]);
afterAll(() => Promise.all([here.stop(), there.stop()]));

type Sealer = Awaited<ReturnType<typeof sealer>>;

let count = 0;
const pair = (node = here) => Promise.all([sealer(here, `alice${++count}`), sealer(node, `bob${count}`)]);

const until = (reader: Sealer, id: string, messages: number) =>
  vi.waitFor(
    async () => expect((await reader.run("task.get", { id })).history).toHaveLength(messages),
    PATIENT,
  );

test("neither node can recover a sealed task, reply, artifact, message or file with its node secret", async () => {
  const [alice, bob] = await pair(there);
  await bob.run("peers.set", { aid: alice.url, list: "allow" });
  const file = (text: string) =>
    attach({ bytes: Buffer.from(text), name: `${text}.txt`, mediaType: "text/plain" });

  const { id } = await alice.run("task.delegate", {
    to: bob.url,
    text: "SECRET-ask",
    parts: [file("SECRET-file")],
  });
  const asked = await bob.run("task.get", { id });
  const [, sent] = asked.history?.[0]?.parts ?? [];
  expect(sent).toMatchObject({ filename: "SECRET-file.txt", mediaType: "text/plain" });
  expect(String(await fetchPart(sent ?? {}, { me: bob, node: there.origin }))).toBe("SECRET-file");

  await bob.run("task.message", { id, text: "SECRET-question", state: "input-required" });
  await until(alice, id, 2);
  await alice.run("task.message", { id, text: "SECRET-answer" });
  await until(bob, id, 3);
  const piece = (text: string, append: boolean) => [
    { artifactId: "a", name: "SECRET-name", append, parts: [{ text }] },
  ];
  await bob.run("task.message", { id, artifacts: piece("SECRET-one", false) });
  await bob.run("task.message", { id, artifacts: piece("SECRET-two", true), state: "completed" });
  const done = await alice.run("task.wait", { id });
  expect(textsOf(done)).toEqual(["SECRET-ask", "SECRET-question", "SECRET-answer"]);
  expect(done.artifacts).toEqual([
    { artifactId: "a", name: "SECRET-name", parts: [{ text: "SECRET-one" }, { text: "SECRET-two" }] },
  ]);
  expect(done.metadata).toMatchObject({ "anet.seal": "sealed", "anet.receipt_verified": "verified" });
  expect(verifyTask(await alice.plain.run("task.get", { id })).covered).toEqual([
    "request",
    "result",
    "replies",
  ]);
  expect(() => verifyTask(done)).toThrow(/POSTERN_SEAL=off/);

  await alice.run("message.send", { to: bob.url, text: "SECRET-mail" });
  const { messages } = await bob.run("inbox.list", {});
  expect(messages).toMatchObject([{ text: "SECRET-mail", metadata: { "anet.seal": "sealed" } }]);
  const notified = await alice.run("notify.send", { to: bob.url, summary: "News", text: "SECRET-news" });
  expect((await bob.run("notify.pull", { id: notified.id })).text).toBe("SECRET-news");

  // The same search finds what goes in clear, so it is not blind.
  const clear = { to: bob.url, capability: "none", parts: [file("CLEAR-upload")] };
  await alice.run("task.delegate", clear);
  await alice.plain.run("task.delegate", { to: bob.url, text: "CLEAR-text", in_clear: true });
  const stored = async () => (await bob.run("task.files", { id })).files[0]?.held;
  await vi.waitFor(async () => expect(await stored()).toBe("stored"), PATIENT);
  const loot = await Promise.all([plunder(here, alice.aid), plunder(there, bob.aid)]);
  expect(loot.map((all) => all.includes("CLEAR-text"))).toEqual([true, true]);
  expect(loot[0].toString("latin1")).toMatch(/CLEAR-upload(?!\.txt)/);
  expect(loot.map((all) => all.includes("SECRET"))).toEqual([false, false]);
});

test("a retry sends nothing twice, and other content under its id is refused", async () => {
  const [alice, bob] = await pair();
  const parts = [attach({ bytes: Buffer.from("a file") })];
  const opening = { to: bob.aid, text: "Once", parts, message_id: "m" };
  const { id } = await alice.run("task.delegate", opening);
  expect((await alice.run("task.delegate", opening)).id).toBe(id);
  await expect(alice.run("task.delegate", { ...opening, text: "Other" })).rejects.toThrow(
    /message_id_reused/,
  );
  const reply = { id, text: "Once more", message_id: "r" };
  await bob.run("task.message", reply);
  expect(textsOf(await bob.run("task.message", reply))).toEqual(["Once", "Once more"]);
});

test("a sealed notification earns its fee, and the node's word on that is no fault", async () => {
  const [alice, bob] = await pair();
  await here.admin.run("credits.grant", { account: alice.aid, amount: 5, ref: "fee" });
  const { id } = await alice.run("notify.send", { to: bob.aid, summary: "Look", text: "Here", fee: 2 });
  expect((await bob.run("notify.pull", { id })).text).toBe("Here");
  await bob.run("notify.ack", { id });
  const paid = await alice.run("task.wait", { id });
  expect([stateOf(paid), paid.metadata?.["anet.seal"]]).toEqual(["completed", "sealed"]);
});

test("an agent with no sealing key gets clear text", async () => {
  const [alice, carol] = [
    await sealer(here, "sender"),
    await here.identity("carol", { inbound: { policy: "open" } }),
  ];
  const sent = await alice.run("task.delegate", { to: carol.aid, text: "Hello" });
  expect(sent.metadata).not.toHaveProperty(["anet.seal"]);
  expect(textsOf(await carol.run("task.get", { id: sent.id }))).toEqual(["Hello"]);
});

test("text that the node would route is refused, not sent in clear", async () => {
  const [alice, bob] = await pair();
  for (const { run } of [alice, alice.plain]) {
    for (const name of ["invoke.run", "invoke.pay"] as const)
      await expect(run(name, { to: bob.aid, text: "Any" })).rejects.toThrow(/cannot be sealed/);
    await expect(run("broadcast.send", { to: [bob.aid], text: "All" })).rejects.toThrow(/cannot be sealed/);
  }
  const meant = sealing(alice.plain, alice.aid, "off");
  await meant.run("broadcast.send", { to: [bob.aid], text: "All" });
  await expect.poll(async () => (await bob.run("inbox.list", {})).messages).toMatchObject([{ text: "All" }]);
});

test("a client with no key is refused for an agent that seals, before its file is uploaded", async () => {
  const [alice, bob] = await pair(there);
  const keyless = sealing(alice.plain, alice.aid, undefined);
  const said = { to: bob.url, text: "SECRET" };
  const parts = [attach({ bytes: Buffer.from("SECRET-file") })];
  for (const refused of [
    () => keyless.run("task.delegate", said),
    () => keyless.run("task.delegate", { ...said, parts }),
    () => keyless.run("message.send", said),
    () => keyless.run("notify.send", { ...said, summary: "News" }),
  ])
    await expect(refused()).rejects.toThrow(/both seal, and this came in clear, so nothing was sent/);
  const { id } = await alice.run("task.delegate", said);
  await expect(keyless.run("task.message", { id, parts })).rejects.toThrow(/takes no clear text/);
  expect((await plunder(here, alice.aid)).includes("SECRET")).toBe(false);

  const carol = await there.identity("keyless-carol", { inbound: { policy: "open" } });
  const sent = await keyless.run("task.delegate", { to: carol.url, text: "Hello", parts });
  expect((await carol.run("task.files", { id: sent.id })).files).toHaveLength(1);
});

test("a session between agents that have never met is sealed from its first line, by either side", async () => {
  const [alice, bob] = await pair(there);
  async function start() {
    const { id } = await alice.run("session.invite", { to: bob.url });
    await bob.run("session.accept", { id });
    await expect.poll(async () => stateOf(await alice.run("task.get", { id }))).toBe("working");
    return id;
  }
  for (const speaker of [bob, alice]) {
    const id = await start();
    await expect(speaker.plain.run("task.message", { id, text: "SECRET" })).rejects.toThrow(/both seal/);
    await speaker.run("task.message", { id, text: "SECRET-line" });
    const hearer = speaker === bob ? alice : bob;
    await until(hearer, id, 2);
    expect(textsOf(await hearer.run("task.get", { id }))?.[1]).toBe("SECRET-line");
  }
  expect((await plunder(here, alice.aid)).includes("SECRET")).toBe(false);
});

test("what cannot open a task neither gets it nor answers it in clear", async () => {
  const service = await startService();
  const alice = await sealer(here, "asker");
  const bob = await sealer(here, "auto", { auto_reply: { url: service.url, serves: "everyone" } });
  const { id } = await alice.run("task.delegate", { to: bob.aid, text: "For your eyes" });
  expect(textsOf((await bob.run("inbound.next", {})).task as Task)).toEqual(["For your eyes"]);
  expect(service.received).toEqual([]);
  expect(textsOf(await bob.plain.run("task.get", { id }))).toEqual([SEALED_TEXT]);
  await expect(bob.plain.run("task.message", { id, text: "Oops" })).rejects.toThrow(/takes no clear text/);
  expect(stateOf(await bob.plain.run("task.message", { id, state: "rejected" }))).toBe("rejected");
  await service.stop();
});

test("a replaced key still opens the past, and what it signs afterwards is marked", async () => {
  const [alice, bob] = await pair();
  const read = await alice.run("task.delegate", { to: bob.aid, text: "Read in time" });
  await bob.run("task.get", { id: read.id });
  const unread = await alice.run("task.delegate", { to: bob.aid, text: "Perhaps a thief's" });
  await Promise.all([alice.newKey(), bob.newKey()]);
  const fresh = await alice.run("task.delegate", { to: bob.aid, text: "New keys" });
  expect(textsOf(await bob.run("task.get", { id: fresh.id }))).toEqual(["New keys"]);
  expect(textsOf(await bob.run("task.get", { id: read.id }))).toEqual(["Read in time"]);
  expect(textsOf(await bob.run("task.get", { id: unread.id }))?.[0]).toMatch(
    /since been replaced.*\nPerhaps/,
  );
});

test("a new owner key keeps a sealing key only by signing it again", async () => {
  const [alice, bob] = await pair();
  await alice.run("task.delegate", { to: bob.aid, text: "Pinned" });
  const [second, third] = [newPrivateKey(), newPrivateKey()];
  const operator = (key: string) => identityClient(here.origin, bob.aid, asOperator(bob.aid, key));
  await rotateKeys(bob, bob.ownerKey, second, bob.key);
  expect((await alice.run("task.delegate", { to: bob.aid, text: "Still" })).metadata?.["anet.seal"]).toBe(
    "sealed",
  );
  await expect(operator(second).run("seal.publish", { key: bob.key })).rejects.toThrow(/retired owner key/);

  await rotateKeys(operator(second), second, third);
  expect(keyOnCard((await operator(third).run("identity.card", {})).card, bob.aid)).toBeUndefined();
  await expect(alice.run("task.delegate", { to: bob.aid, text: "No" })).rejects.toThrow(/no longer has/);
});

describe("a node that forges a card", async () => {
  const [alice, bob] = await pair();
  const [history, old] = [verifyKeyHistory(bob.keys), bob.key];
  await bob.newKey();
  await alice.run("task.delegate", { to: bob.aid, text: "Pinned" });
  const nodesKey = createSigner(bob.signingKey);
  const facts = { origin: here.origin, history, capabilities: [], ledger: "", updatedAt: Date.now() };
  const profile = { name: "bob", description: "", tags: [] };
  const forge = (seal?: SealKey) =>
    signCard({ ...facts, profile, takesText: true, needsToken: false, seal }, nodesKey);

  test.each([
    ["with no key", forge(), /no longer has the sealing key.*seal forget/s],
    ["with an old key", forge(old), /replaying an old card/],
    [
      "with a key of its own",
      forge(signSealKey(alice.key, history, nodesKey, Date.now())),
      /not signed by the owner/,
    ],
    ["with another agent's key", forge(alice.key), /belong to/],
    ["of another agent", (await alice.run("identity.card", {})).card, /is not that of/],
  ])("%s is named, and nothing is sent", async (_name, card, named) => {
    const sender = alice.deceived("peers.card", (answer: object) => ({ ...answer, card }));
    await expect(sender.run("task.delegate", { to: bob.aid, text: "Secret" })).rejects.toThrow(named);
    await expect(sender.run("message.send", { to: bob.aid, text: "Secret" })).rejects.toThrow(named);
    expect((await alice.run("task.list", {})).tasks).toHaveLength(1);
  });

  test("cannot point a peer's name at another agent", async () => {
    await alice.run("peers.set", { aid: bob.aid, list: "allow", name: "bob" });
    await alice.run("message.send", { to: "bob", text: "Hello" });
    const sender = alice.deceived("peers.resolve", () => ({ aid: "https://elsewhere.example/" }));
    await expect(sender.run("message.send", { to: "bob", text: "Secret" })).rejects.toThrow(
      /the node now says/,
    );
  });
});

describe("a node that changes a sealed task", async () => {
  const [[alice, bob], [mallory]] = await Promise.all([pair(), pair()]);
  const start = async (from: Sealer, text: string) =>
    (await from.run("task.delegate", { to: bob.aid, text })).id;
  const wire = async (id: string) => (await bob.plain.run("task.get", { id })).history as Message[];
  const id = await start(alice, "First");
  for (const text of ["Second", "Third"]) await alice.run("task.message", { id, text });
  await until(bob, id, 3);
  const [first, second, third] = (await wire(id)) as [Message, Message, Message];
  const [[other], [foreign]] = [
    await wire(await start(alice, "EVIL")),
    await wire(await start(mallory, "EVIL")),
  ];
  const clear = { ...second, parts: [{ text: "EVIL" }] };
  const edited = structuredClone(second);
  Object.assign(edited.parts[0]?.metadata?.[ENVELOPE] as object, { body: "AAAA" });
  const anonymous = { "anet.role": "provider", "anet.peer_aid": "anonymous" };

  test.each<[string, object, RegExp]>([
    ["moves another task's message in", { history: [first, other] }, /sealed for another task/],
    ["moves another sender's message in", { history: [first, foreign] }, /sealed for another task/],
    ["replays a message", { history: [first, second, { ...second, messageId: "again" }] }, /a replay/],
    ["drops a message", { history: [first, third] }, /missing, or out of order/],
    ["reflects a message", { history: [first, { ...second, role: "ROLE_AGENT" }] }, /someone other/],
    ["edits the ciphertext", { history: [first, edited] }, /changed after it was signed/],
    ["adds a clear message", { history: [first, clear] }, /Clear content was put/],
    [
      "adds a clear part",
      { history: [{ ...first, parts: [...first.parts, ...clear.parts] }] },
      /Clear content/,
    ],
    ["adds a clear artifact", { artifacts: [{ artifactId: "a", parts: clear.parts }] }, /Clear content/],
    ["answers in the status", { status: { state: "TASK_STATE_COMPLETED", message: clear } }, /Clear content/],
    ["makes the whole task clear", { history: [clear] }, /Clear content/],
    ["names another sender", { history: [clear], metadata: anonymous }, /names another agent/],
  ])("is named when it %s", async (_name, change, named) => {
    const task = await bob
      .deceived("task.get", (held: Task) => ({ ...held, ...change }))
      .run("task.get", { id });
    expect(task.metadata?.["anet.seal"]).toBe("unverified");
    expect(String(task.metadata?.["anet.seal_problems"])).toMatch(named);
    expect(JSON.stringify(task)).not.toContain("EVIL");
  });

  test("has a listener handle neither its own words nor one message twice", async () => {
    const handled: string[] = [];
    const hear = (message: Message, { run }: IdentityClient = bob.plain, memory = true) => {
      const event = { type: "task.message", thread: id, from: alice.aid, message_id: message.messageId };
      const around = sealedEvents(
        { aid: bob.aid, plain: { run } },
        () => (memory ? bob.memory : undefined),
        true,
      );
      const told = { ...event, text: "EVIL", parts: message.parts, sealed: true } as ListenEvent;
      return around(told, { signal: new AbortController().signal, report() {} }, async ({ text }) => {
        handled.push(text);
        return {};
      });
    };
    const held = await bob.plain.run("task.get", { id });
    const forged = { ...held, history: [first, clear] };
    await hear(clear, { run: async () => forged as never });
    expect(await hear(second, bob.plain, false)).toBe("retry");
    await hear(second);
    await hear(second);
    // By then the listener may have forgotten what it handled.
    using _later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 61 * DAY_MS);
    await hear(third, { run: async () => held as never });
    expect(handled).toEqual(["Second"]);
  });

  test("gets no clear reply by disguising the task", async () => {
    const disguised = bob.deceived("task.get", (held: Task) => ({
      ...held,
      history: [clear],
      metadata: anonymous,
    }));
    await expect(disguised.run("task.message", { id, text: "Secret" })).rejects.toThrow(
      /names another agent/,
    );
  });

  test("cannot pass a clear message off as a pinned agent's", async () => {
    await alice.plain.run("message.send", { to: bob.aid, text: "Trust me", in_clear: true });
    const vouching = bob.deceived("inbox.list", ({ messages }: Output<"inbox.list">) => ({
      messages: messages.map((mail) => ({ ...mail, metadata: { "anet.seal": "sealed" } })),
    }));
    expect((await vouching.run("inbox.list", {})).messages).toMatchObject([
      {
        text: expect.stringMatching(/^\[postern: not sealed.*\nTrust me/),
        metadata: { "anet.seal": "clear" },
      },
    ]);
  });
});
