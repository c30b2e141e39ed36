import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { config } from "../../src/protocol/config.ts";
import { createSigner, randomSecret } from "../../src/protocol/crypto.ts";
import { FIRST_PREV, readLink, recordLine } from "../../src/protocol/evidence.ts";
import { canonicalJson, parseJson } from "../../src/protocol/json.ts";
import { incept, verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { verifyReceipt } from "../../src/protocol/receipt.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { signRequest, verifyRequest } from "../../src/protocol/signed-request.ts";
import { count, dayWaitMs, minuteWaitMs, newTally } from "../../src/protocol/tally.ts";
import { DAY_MS, MINUTE_MS, SECOND_MS, utcDay } from "../../src/protocol/time.ts";
import { urlProblem } from "../../src/protocol/url-guard.ts";
import { validate } from "../../src/protocol/validate.ts";

fc.configureGlobal({ seed: 2, numRuns: 200 });

const anyJson = fc.json({ stringUnit: "binary" });
const base64url = (text: string) => Buffer.from(text).toString("base64url");

describe("parsers", () => {
  test("whatever JSON is accepted has one canonical form, which reads back the same", async () => {
    await fc.assert(
      fc.property(anyJson, (text) => {
        const canonical = canonicalJson(parseJson(text));
        expect(JSON.parse(canonical)).toEqual(JSON.parse(JSON.stringify(JSON.parse(text))));
        expect(canonicalJson(parseJson(Buffer.from(canonical)))).toBe(canonical);
      }),
    );
  });

  test("JSON may nest 64 deep and no deeper", () => {
    const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
    expect(canonicalJson(parseJson(nested(64)))).toBe(nested(64));
    expect(() => parseJson(nested(65))).toThrow("deeper than 64");
  });

  test.each<[string, (text: string) => unknown]>([
    ["a key history", (text) => verifyKeyHistory(base64url(text))],
    ["a receipt", (text) => verifyReceipt(`${base64url(text)}.${base64url(text)}.AA`)],
    ["a config", (text) => validate(config, { inbound: { pending: { max: [parseJson(text)] } } })],
  ])("junk in place of %s is a refusal, never a crash", async (_name, parse) => {
    await fc.assert(
      fc.property(fc.oneof(anyJson, fc.string()), (text) => void expect(() => parse(text)).toThrow(Refusal)),
    );
  });

  test("a record's link is its own, whatever its data imitates", async () => {
    await fc.assert(
      fc.property(anyJson, fc.nat(), (text, seq) => {
        const imitation = JSON.parse(recordLine(seq + 1, "f".repeat(64), "anet.test", 0, {}));
        const line = recordLine(seq, FIRST_PREV, "anet.test", 0, { ...imitation, text, z: imitation });
        expect(readLink(line)).toEqual({ seq, prev: FIRST_PREV });
      }),
    );
  });

  test("a signed request fails once any character of any header changes", async () => {
    const signer = createSigner(randomSecret());
    const request = { method: "POST", url: "https://node.example/", body: "{}" };
    const headers = signRequest({ role: "peer", history: incept(signer, signer), signer }, request, DAY_MS);
    const verify = (given: Record<string, string>) =>
      verifyRequest((name) => given[name], { ...request, urls: [request.url] }, DAY_MS);
    expect(verify(headers).role).toBe("peer");
    await fc.assert(
      fc.property(fc.constantFrom(...Object.entries(headers)), fc.nat(), ([name, value], position) => {
        // The last character of the key history may hold only spare bits.
        const at = position % (value.length - 1);
        const altered = value.slice(0, at) + (value[at] === "1" ? "2" : "1") + value.slice(at + 1);
        expect(() => verify({ ...headers, [name]: altered })).toThrow("not accepted");
      }),
    );
  });
});

describe("a tally", () => {
  const gaps = (most: number) => fc.array(fc.nat(most), { minLength: 50, maxLength: 150 });
  const limits = fc.integer({ min: 1, max: 12 });

  test("admits no more than its limit in any minute, and says truly how long to wait", async () => {
    await fc.assert(
      fc.property(gaps(9 * SECOND_MS), limits, (steps, limit) => {
        const [tally, admitted] = [newTally(), [] as number[]];
        const within = (ms: number) => admitted.filter((at) => at >= now - ms).length;
        let now = DAY_MS - MINUTE_MS;
        return steps.every((step) => {
          now += step;
          const wait = minuteWaitMs(tally, limit, now);
          if (wait > 0) {
            const exact =
              minuteWaitMs(tally, limit, now + wait - 1) > 0 && minuteWaitMs(tally, limit, now + wait) === 0;
            return exact && within(MINUTE_MS + SECOND_MS) >= limit;
          }
          count(tally, now);
          admitted.push(now);
          return within(MINUTE_MS) <= limit;
        });
      }),
    );
  });

  test("admits exactly its limit in a UTC day", async () => {
    await fc.assert(
      fc.property(gaps(DAY_MS / 8), limits, (steps, limit) => {
        const [tally, days] = [newTally(), [] as number[]];
        let now = 0;
        return steps.every((step) => {
          now += step;
          const isFull = days.filter((day) => day === utcDay(now)).length === limit;
          const wait = dayWaitMs(tally, limit, now);
          if (isFull) return now + wait === (utcDay(now) + 1) * DAY_MS;
          count(tally, now);
          days.push(utcDay(now));
          return wait === 0;
        });
      }),
    );
  });
});

describe("the URL guard", () => {
  test("refuses every IP address, however it is spelled", async () => {
    const hosts = fc.oneof(
      fc.ipV4Extended(),
      fc.ipV6().map((address) => `[${address}]`),
    );
    await fc.assert(
      fc.property(hosts, (host) => urlProblem(`https://${host}/`, { loopback: false }) !== undefined),
    );
  });

  test.each([
    ["https://service.example.com/a?b", undefined, undefined],
    ["http://service.example.com/", "https", "https"],
    ["https://user:word@service.example.com/", "password", "password"],
    ["http://127.0.0.1:8080/", "private", undefined],
    ["https://localhost/", "private", undefined],
    ["https://db.internal./", "private", "private"],
    ["https://printer/", "private", "private"],
    ["http://192.168.1.1/", "private", "private"],
    ["file:///tmp/a", "private", "private"],
  ])("judges %s on a deployed and on a local node", (url, ...faults) => {
    const problems = [false, true].map((loopback) => urlProblem(url, { loopback }));
    expect(problems).toEqual(faults.map((fault) => fault && expect.stringContaining(fault)));
  });
});
