import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { VendorAgent, verifyLog } from "../../src/client/index.ts";
import {
  PER_MINUTE,
  REGISTRATIONS_PER_DAY,
  SANDBOX as SANDBOX_LIMITS,
} from "../../src/protocol/anp/limits.ts";
import { newHandle } from "../../src/protocol/anp/negotiation.ts";
import { randomId, randomSecret } from "../../src/protocol/crypto.ts";
import { TestNode } from "../support/node.ts";
import {
  callHost,
  DETAILS,
  ENVELOPE,
  MANDATE,
  newAddress,
  newVendor,
  offerAt,
  registrationOf,
  SANDBOX,
  saying,
  times,
} from "./support.ts";

const COUNT = "globalThis.cryptoCalls = (globalThis.cryptoCalls ?? 0) + 1";

/** Counts the native hashes and signature checks, and the short hashes that are done in JavaScript. */
const countCalls = (script: string): string =>
  script
    .replace(/\b(hash|verify)\d*(?=\((?:"sha256"|null),)/g, `(${COUNT}, $&)`)
    .replace(/\.digestInto\(output\d*\)/, `$&, ${COUNT}`);

let node: TestNode;
beforeAll(async () => {
  node = await TestNode.start({}, { entry: "test/anp/counting.worker.ts", patch: countCalls });
});
afterAll(() => node.stop());

const inVendor = (id: string, query: string) => node.sql(id, query, "VendorObject");
const tablesOf = (id: string) => inVendor(id, "SELECT name FROM sqlite_master WHERE name = 'settings'");

describe("registration", () => {
  it("needs proof of the key, and gives one agent for one key", async () => {
    const key = randomSecret();
    const stolen = { ...registrationOf(key), proof: registrationOf(randomSecret()).proof };
    expect((await callHost(node, "register", {}, stolen)).body).toEqual({
      error: { code: "not_verified", message: expect.any(String) },
      protocol: "ANP/0.1",
    });
    const { agent, status } = await VendorAgent.register(node.origin, key, DETAILS);
    const again = await callHost(node, "register", {}, { ...registrationOf(key), vendor_name: "Another" });
    expect(again.body).toMatchObject({ agent_id: agent.id, fingerprint: agent.fingerprint, status });
    expect((await node.admin.run("anp.vendors", { vendor: agent.id })).vendors).toMatchObject([DETAILS]);
  });

  it("refuses a revoked key everywhere, however it is spelled", async () => {
    const { key, agent, raw, openSandbox } = await newVendor(node);
    const session = await openSandbox();
    await node.admin.run("anp.revoke", { vendor: agent.fingerprint });
    const { publicKey } = agent.signer;
    const respelled = publicKey.slice(0, -1) + String.fromCharCode(publicKey.charCodeAt(42) + 1);
    const answers = await Promise.all([
      raw("sessions", SANDBOX),
      raw(`sessions/${session}/log`),
      callHost(node, "register", {}, registrationOf(key)),
      callHost(node, "register", {}, registrationOf(key, respelled)),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 401]);
    await expect(node.admin.run("anp.approve_vendor", { vendor: agent.id })).rejects.toThrow(
      "revoked for good",
    );
  });
});

describe("a refusal", () => {
  it("is the same for bad authentication, a foreign session and a dead handle, and writes nothing", async () => {
    const [{ agent, raw, append }, other] = [
      await newVendor(node, { verified: true }),
      await newVendor(node),
    ];
    const buyer = await node.identity("buyer");
    const { org_handle = "" } = await buyer.run("anp.enable", { mandate: MANDATE });
    await buyer.run("anp.disable", {});
    const [foreign, nobody] = [await other.openSandbox(), crypto.randomUUID()];
    const written = () =>
      Promise.all([
        inVendor(agent.id, "SELECT total_changes()"),
        node.sql(buyer.aid, "SELECT (SELECT count(*) FROM evidence), (SELECT count(*) FROM nonces)"),
        node.sql("node", "SELECT count(*) FROM vendors", "HubObject"),
      ]);
    const open = (org_handle: string) => raw("sessions", { target: { org_handle }, envelope: ENVELOPE });
    const before = await written();
    const answers = await Promise.all([
      callHost(node, "sessions", {}, SANDBOX),
      raw("sessions", SANDBOX, { headers: { "x-anp-signature": "A".repeat(86) } }),
      raw("sessions", SANDBOX, { headers: { "x-anp-agent": nobody } }),
      raw("sessions", SANDBOX, { headers: { "x-anp-agent": other.agent.id } }),
      raw("sessions", SANDBOX, { now: Date.now() - 301_000 }),
      raw("sessions", SANDBOX, { nonce: "n".repeat(121) }),
      raw(`sessions/${nobody}`),
      raw(`sessions/${foreign}/log`),
      append(foreign, saying("Hello")),
      ...[org_handle, newHandle(buyer.aid), newHandle(`aid_${"0".repeat(64)}`), "anp_org_x"].map(open),
    ]);
    expect([...new Set(answers.map(({ status, text }) => `${status} ${text}`))]).toEqual([
      expect.stringMatching(/^401 /),
    ]);
    expect(await written()).toEqual(before);
    expect(await tablesOf(nobody)).toEqual([]);
  });

  it("names what is wrong with a payload or its signature", async () => {
    const { raw, append, openSandbox } = await newVendor(node);
    const session = await openSandbox();
    const payload = { ...offerAt(1), discount: 5 };
    expect((await append(session, { kind: "offer", payload })).body.error.message).toContain(
      "payload.discount",
    );
    const unsigned = await raw(`sessions/${session}/events`, { ...saying("Hi"), signature: "A".repeat(86) });
    expect(unsigned.body.error.code).toBe("not_verified");
    expect((await raw(`sessions/${session}`)).body.event_count).toBe(2);
  });

  it("can be read from any origin, as can the host's key", async () => {
    const url = `${node.origin}/api/agent/v1/sessions`;
    const asked = await fetch(url, { method: "OPTIONS", headers: { origin: "https://page.example" } });
    expect(asked.headers.get("access-control-allow-headers")).toContain("x-anp-signature");
    const [refused, known] = [
      await fetch(url, { method: "POST" }),
      await fetch(`${node.origin}/.well-known/anp.json`),
    ];
    for (const { headers } of [asked, refused, known])
      expect(headers.get("access-control-allow-origin")).toBe("*");
    const { log } = (await (await newVendor(node)).raw("sessions", SANDBOX)).body;
    expect(await known.json()).toMatchObject({ platform_keys: [log.keys.buyer] });
  });
});

describe("a session", () => {
  it("keeps a contiguous chain through 50 concurrent appends", async () => {
    const { raw, append, openSandbox } = await newVendor(node);
    const session = await openSandbox();
    const answers = await times(50, (index) => append(session, saying(`Message ${index}`)));
    expect(new Set(answers.map(({ body }) => body.log.session.event_count)).size).toBe(50);
    expect(verifyLog((await raw(`sessions/${session}/log`)).body)).toMatchObject({
      verified: true,
      event_count: 102,
    });
  });

  it("takes a nonce once, across sessions and restarts", async () => {
    const { raw, openSandbox } = await newVendor(node);
    const [one, other, nonce] = [await openSandbox(), await openSandbox(), randomId()];
    const statusOf = async (session: string) =>
      (await raw(`sessions/${session}`, undefined, { nonce })).status;
    expect([await statusOf(one), await statusOf(one), await statusOf(other)]).toEqual([200, 401, 401]);
    await node.restart();
    expect([await statusOf(one), await statusOf(other), (await raw(`sessions/${one}`)).status]).toEqual([
      401, 401, 200,
    ]);
  });

  it("hashes and verifies no more for an append at 500 events than at 2, warm or cold, up to its rate", async () => {
    const { raw, append, openSandbox } = await newVendor(node);
    const [session, another] = [await openSandbox(), await openSandbox()];
    const calls = async () => Number(await (await fetch(`${node.origin}/crypto-calls`)).text());
    const costOfAppend = async () => {
      const before = await calls();
      const { body } = await append(session, saying("Measured"));
      return { cost: (await calls()) - before, events: body.log.events.length };
    };
    const { cost } = await costOfAppend();
    expect(cost).toBeGreaterThan(4);
    for (let batch = 0; batch < 8; batch++) await times(31, () => append(session, saying("Filler")));
    expect(await costOfAppend()).toEqual({ cost, events: 502 });
    await node.restart();
    expect(await costOfAppend()).toEqual({ cost, events: 504 });

    const polls = await times(PER_MINUTE.session, () => raw(`sessions/${session}`));
    expect(polls.filter(({ status }) => status === 200).length).toBeLessThan(PER_MINUTE.session);
    expect(polls.find(({ status }) => status !== 200)?.body.error.message).toContain("This session");
    expect((await raw(`sessions/${another}`)).status).toBe(200);
  });
});

describe("the sandbox", () => {
  it("answers the same offer in the same way, an expired one too, and ends when closed", async () => {
    const { agent } = await newVendor(node);
    const { session } = await agent.open({ sandbox: true }, ENVELOPE);
    const move = { kind: "offer", payload: offerAt(1200, "2001-01-01T00:00:00Z") } as const;
    const [first, second] = await times(2, async () => (await session.send(move)).events.at(-1));
    expect(first).toMatchObject({ kind: "counter_offer", payload: { line_items: [{ unit_price: 1080 }] } });
    expect(second?.payload).toEqual(first?.payload);
    expect(await session.hasNews()).toBe(false);
    expect((await session.send({ kind: "session_close", payload: {} })).session.status).toBe("closed");
    await expect(session.send(move)).rejects.toThrow("closed");
  });

  it("is bounded in bytes and in sessions, where a closed one makes room", async () => {
    const { raw, append, openSandbox } = await newVendor(node);
    const [first = ""] = await times(SANDBOX_LIMITS.sessions, openSandbox);
    expect((await raw("sessions", SANDBOX)).status).toBe(409);
    const answers = await times(8, () => append(first, saying("😀".repeat(20_000))));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 200, 200, 413, 413]);
    const closed = await append(first, { kind: "session_close", payload: {} });
    expect(verifyLog(closed.body.log)).toMatchObject({ verified: true, event_count: 15 });
    expect([(await raw("sessions", SANDBOX)).status, (await raw(`sessions/${first}`)).status]).toEqual([
      200, 401,
    ]);
  });

  it("erases a vendor that nobody has verified in time", async () => {
    const { agent, raw, openSandbox } = await newVendor(node);
    await openSandbox();
    const kept = await newVendor(node, { verified: true });
    await node.sql(
      "node",
      `UPDATE vendors SET registered_at = 1 WHERE id IN ('${agent.id}', '${kept.agent.id}')`,
      "HubObject",
    );
    await node.sql("node", "UPDATE jobs SET due_at = 1", "HubObject");
    // Another registration brings the alarm forward, and the alarm finds what is overdue.
    await newVendor(node);
    await vi.waitFor(async () => expect(await tablesOf(agent.id)).toEqual([]), {
      timeout: 30_000,
      interval: 250,
    });
    expect([(await raw("sessions", SANDBOX)).status, (await kept.raw("sessions", SANDBOX)).status]).toEqual([
      401, 200,
    ]);
  });
});

describe("rate limits", () => {
  it("bound an address's registrations for the day", async () => {
    const address = newAddress();
    const answers = await times(REGISTRATIONS_PER_DAY.address + 2, () =>
      callHost(node, "register", address, registrationOf(randomSecret())),
    );
    expect(answers.filter(({ status }) => status === 429)).toHaveLength(2);
  });

  it("bound an address's requests, those that fail to authenticate too", async () => {
    const address = newAddress();
    const batch = async () =>
      new Set(await times(100, async () => (await callHost(node, "sessions/x", address)).status));
    for (let sent = 0; sent < PER_MINUTE.address; sent += 100) expect(await batch()).toEqual(new Set([401]));
    expect(await batch()).toEqual(new Set([429]));
  });

  it("bound an agent, and serve nothing that they cannot count", async () => {
    const { agent, raw, openSandbox } = await newVendor(node);
    await openSandbox();
    const setTally = (value: string) =>
      inVendor(agent.id, `UPDATE settings SET value = ${value} WHERE key = 'tally'`);
    await setTally(`json_set(value, '$.seconds[0][1]', ${PER_MINUTE.agent})`);
    expect((await raw("sessions", SANDBOX)).body.error).toMatchObject({ code: "rate_limited" });
    await setTally("'unreadable'");
    expect((await raw("sessions", SANDBOX)).status).toBe(500);
    expect(await inVendor(agent.id, "SELECT id FROM sessions")).toHaveLength(1);
  });
});
