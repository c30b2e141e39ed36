// The protocol's own vectors and schemas. They are not part of this project: ANP_FILES names their folder.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Validator } from "@cfworker/json-schema";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { eventHash } from "../../src/protocol/anp/chain.ts";
import { envelope, event, offer } from "../../src/protocol/anp/formats.ts";
import {
  ANP_PROFILE,
  authorshipText,
  fingerprintOf,
  payloadHash,
  registrationText,
} from "../../src/protocol/anp/signing.ts";
import { verifyLog } from "../../src/protocol/anp/verify.ts";
import { verifySignature } from "../../src/protocol/crypto.ts";
import { canonicalJson } from "../../src/protocol/json.ts";
import { ROOT } from "../support/node.ts";

const FOLDER = resolve(ROOT, process.env.ANP_FILES ?? "../shared/anp");
const isAbsent = !existsSync(FOLDER);
if (isAbsent) console.warn(`Skipped ANP's published vectors and schemas: they are not in ${FOLDER}`);

const published = (file: string) => JSON.parse(readFileSync(join(FOLDER, file), "utf8"));

function vectors(section: string) {
  const found = published("test-vectors.json")[section];
  expect(Object.keys(found).length).toBeGreaterThan(0);
  return found;
}

describe.skipIf(isAbsent)("the published vectors", () => {
  it("give the same canonical JSON and hashes", () => {
    for (const { input, canonical, sha256_hex } of vectors("canonical_json"))
      expect([canonicalJson(input), payloadHash(input)]).toEqual([canonical, sha256_hex]);
  });

  it("give the same signed strings", () => {
    const {
      registration_proof: proof,
      canonical_request: post,
      bodyless_request: get,
      authorship,
    } = vectors("signed_strings");
    const textOf = ({ method, path, body = "" }: typeof post) =>
      ANP_PROFILE.signedText(post, { method, url: `https://host.example${path}?unsigned`, body });
    expect(registrationText(proof.public_key)).toBe(proof.string);
    expect(textOf(post)).toBe(post.string);
    expect(textOf(get).split("\n").at(-1)).toBe(get.empty_body_sha256_hex);
    expect(authorshipText(authorship.kind, authorship.payload_hash)).toBe(authorship.string);
  });

  it("give the same fingerprints, signature checks and event hash", () => {
    for (const vector of vectors("signatures")) {
      expect(fingerprintOf(vector.public_key)).toBe(vector.signer_fingerprint);
      expect(verifySignature(vector.public_key, vector.message, vector.signature)).toBe(
        vector.expect === "valid",
      );
    }
    const hashed = vectors("event_hash");
    expect(eventHash(hashed.session_id, hashed.event)).toBe(hashed.expected_event_hash);
  });

  it("fail the same checks of the same events", () => {
    for (const { log, expect: expected } of vectors("chain_verification")) {
      const { verified, failures, unproven } = verifyLog(log);
      const failing = [...Map.groupBy(failures, ({ seq }) => seq)].map(([seq, found]) => ({
        seq,
        checks: found.map(({ check }) => check),
      }));
      expect({ ok: verified, failing }).toEqual(expected);
      expect(unproven).toEqual([]);
    }
  });
});

type Path = string[];

const pathsIn = (value: unknown, path: Path = []): Path[] =>
  typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, inner]) => [[...path, key], ...pathsIn(inner, [...path, key])])
    : [];

/** A copy with one value replaced, or removed. */
function changed(example: unknown, path: Path, value: unknown): unknown {
  const copy = structuredClone(example);
  const parent = path.slice(0, -1).reduce((node, key) => Object(node)[key], copy);
  Object(parent)[path.at(-1) ?? ""] = value;
  return JSON.parse(JSON.stringify(copy));
}

const around = (limits: number[]) => limits.flatMap((limit) => [limit - 1, limit, limit + 1]);
const ITEM = {
  sku: "S",
  description: "d",
  quantity: 1,
  unit: "u",
  unit_price: 1,
  currency: "EUR",
  term_months: 1,
};

const EDGES = [
  ...[
    undefined,
    null,
    true,
    false,
    {},
    0.5,
    "usd",
    "EUR",
    "none",
    "buyer",
    "accept",
    "a".repeat(64),
    "A".repeat(64),
  ],
  ...around([0, 120, 1e7, 1e9]),
  ...around([1, 40, 80, 120, 160, 300, 320, 500, 4000]).flatMap((length) => [
    "x".repeat(length),
    "😀".repeat(length),
  ]),
  ...around([1, 20, 200]).flatMap((length) => [Array(length).fill("x"), Array(length).fill(ITEM)]),
  ...["2028-02-29T00:00:00Z", "2027-02-29T00:00:00Z", "2027-01-01t10:00:00.5z", "2027-01-01T10:00:00+05:30"],
  ...["2027-01-01", "2027-01-01T24:00:00Z", "2016-12-31T23:59:60Z", "2027-01-01T10:00:60Z"],
];

describe.skipIf(isAbsent)("our schemas", () => {
  it.each([
    ["envelope", envelope, 1],
    ["offer", offer, 3],
    ["event", event, 2],
  ] as const)(
    "agree with %s.schema.json at every limit, and on generated values",
    async (name, ours, index) => {
      const theirs = new Validator(published(`${name}.schema.json`), "2020-12");
      const found = published("session-log.example.json").events[index];
      const example = name === "event" ? found : found.payload;
      if (name === "offer") Object.assign(example, { total_annual: 1, line_items: [ITEM] });
      const paths = [...pathsIn(example), ["extra"], ["agent", "extra"], ["line_items", "0", "extra"]];

      const verdicts = new Set<boolean>();
      const agree = (path: Path, value: unknown) => {
        const input = changed(example, path, value);
        const { valid } = theirs.validate(input);
        verdicts.add(valid);
        expect(ours.safeParse(input).success, `${path.join(".")} = ${JSON.stringify(value)}`).toBe(valid);
      };
      for (const path of paths) for (const value of EDGES) agree(path, value);
      await fc.assert(fc.property(fc.constantFrom(...paths), fc.jsonValue({ maxDepth: 2 }), agree), {
        seed: 1,
        numRuns: 1000,
      });
      expect(verdicts.size).toBe(2);
    },
  );
});
