import { describe, expect, it } from "vitest";
import { VendorSession } from "../../src/client/index.ts";
import { type Authored, author, EMPTY_CHAIN, nextEvent } from "../../src/protocol/anp/chain.ts";
import { type Actor, ANP, type SessionEvent } from "../../src/protocol/anp/formats.ts";
import { fingerprintOf } from "../../src/protocol/anp/signing.ts";
import { type Expected, verifyLog } from "../../src/protocol/anp/verify.ts";
import { createSigner, randomSecret } from "../../src/protocol/crypto.ts";
import { ENVELOPE, offerAt, saying } from "./support.ts";

const headOf = (events: SessionEvent[]) => ({
  event_count: events.length,
  chain_head: events.at(-1)?.event_hash ?? EMPTY_CHAIN.chain_head,
});

const [vendor, host] = [createSigner(randomSecret()), createSigner(randomSecret())];
const agent = { fingerprint: fingerprintOf(vendor.publicKey) };

type Step = [Actor, Authored];

const OPENING: Step[] = [
  ["vendor_agent", author(host, { kind: "session_open", payload: { agent, envelope: ENVELOPE } })],
  ["buyer", author(host, { kind: "envelope", payload: ENVELOPE })],
];
const offered = (price: number, by = vendor): Step => [
  "vendor_agent",
  author(by, { kind: "offer", payload: offerAt(price) }),
];

const unsigned = ([actor, authored]: Step): Step => [actor, { ...authored, signature: null }];

function logOf(steps: Step[], id = "s1", buyer = host) {
  const events: SessionEvent[] = [];
  for (const [actor, authored] of steps)
    events.push(nextEvent({ id, ...headOf(events) }, actor, authored, 0));
  const keys = { vendor_agent: { public_key: vendor.publicKey }, buyer: { public_key: buyer.publicKey } };
  return { protocol: ANP, session: { id, ...headOf(events) }, keys, events };
}

const GOOD = logOf([...OPENING, offered(1200)]);

function findings(log: unknown, expected?: Expected) {
  const { failures, unproven } = verifyLog(log, expected);
  const [failed, doubted] = [failures, unproven].map((found) =>
    found.map(({ seq, check }) => `${seq ?? "log"} ${check}`),
  );
  return { failed, doubted };
}

describe("the verifier", () => {
  it("passes a host-signed session_open, as unproven", () => {
    expect(findings(GOOD)).toEqual({ failed: [], doubted: ["1 signature"] });
  });

  it("fails the vendor's events in a log with every signature removed, and doubts the rest", () => {
    const events = GOOD.events.map((event) => ({ ...event, signature: null, signer: null }));
    expect(findings({ ...GOOD, events })).toEqual({
      failed: ["3 signature"],
      doubted: ["1 signature", "2 signature"],
    });
  });

  it("fails a log cut short of its declared head", () => {
    expect(findings({ ...GOOD, events: GOOD.events.slice(0, 2) }).failed).toEqual([
      "log event_count",
      "log chain_head",
    ]);
  });

  it("fails an event that one side signed in the other's name", () => {
    expect(findings(logOf([...OPENING, offered(1, host)])).failed).toEqual(["3 signature"]);
    expect(findings(logOf([...OPENING, ["buyer", author(vendor, saying("Yes"))]])).failed).toEqual([
      "3 signature",
    ]);
  });

  it("fails a second session_open, which needs no signature of the vendor's", () => {
    expect(findings(logOf([...OPENING, ...OPENING])).failed).toEqual(["3 kind"]);
  });

  it("names a malformed event, and checks those after it", () => {
    const events = GOOD.events.map((event) => (event.seq === 2 ? { ...event, at: 5 } : event));
    expect(findings({ ...GOOD, events }).failed).toEqual(["2 schema"]);
  });

  it("holds a log to the keys and the head that the reader knows", () => {
    const other = "f".repeat(64);
    expect(findings(GOOD, { head: other }).failed).toEqual(["log head"]);
    expect(findings(GOOD, { vendor: other }).failed).toEqual(["log keys", "3 signature"]);
    expect(findings(GOOD, { buyer: other }).failed).toEqual(["1 signature", "2 signature"]);
  });
});

describe("the vendor's session", () => {
  /** A session that has seen `GOOD`, at a host that then answers with `next`. */
  async function sessionBefore(next: object) {
    const answers = [GOOD, next];
    const session = new VendorSession(
      { signer: vendor, ask: async () => ({ log: answers.shift() }) },
      { id: "s1", event_count: 0 },
    );
    await session.log();
    return session;
  }

  it.each([
    [
      "a rewritten history that is sound in itself",
      logOf([...OPENING, offered(900), offered(1100)]),
      /known head/,
    ],
    ["a history cut short", logOf(OPENING), /known head/],
    ["a log without the event just sent", GOOD, /not in the log/],
    ["a broken chain", { ...GOOD, events: GOOD.events.toReversed() }, /prev_hash/],
    [
      "a log without a signature that it had",
      logOf([...OPENING.map(unsigned), offered(1200), offered(1100)]),
      /removed/,
    ],
    [
      "an earlier offer logged again",
      logOf([...OPENING, ...[1200, 1100, 1200].map((price) => offered(price))]),
      /5 replays/,
    ],
    [
      "another session's offer",
      logOf([...OPENING, ...[1200, 1100, 1].map((price) => offered(price))]),
      /5 replays/,
    ],
    ["no log at all", {}, /protocol/],
  ])("is disputed for good after %s", async (_name, next, why) => {
    const session = await sessionBefore(next);
    await expect(session.send({ kind: "offer", payload: offerAt(1100) })).rejects.toThrow(why);
    expect(session.memory).toMatchObject({ ...headOf(GOOD.events), disputed: expect.stringMatching(why) });
    await expect(session.log()).rejects.toThrow(why);
  });

  it("may itself send the same offer twice", async () => {
    const session = await sessionBefore(logOf([...OPENING, offered(1200), offered(1200)]));
    expect((await session.send({ kind: "offer", payload: offerAt(1200) })).events).toHaveLength(4);
  });

  it("sends no offer that fails the schema", async () => {
    const session = await sessionBefore(logOf([...OPENING, offered(1200), offered(1100)]));
    await expect(session.send({ kind: "offer", payload: offerAt(-1) })).rejects.toThrow("unit_price");
    expect((await session.send({ kind: "offer", payload: offerAt(1100) })).events).toHaveLength(4);
  });

  it("is disputed if the host records another envelope than the one declared", async () => {
    const session = await sessionBefore(GOOD);
    expect(() => session.begin(GOOD, { ...ENVELOPE, offer_authority: "none" })).toThrow("envelope");
  });
});
