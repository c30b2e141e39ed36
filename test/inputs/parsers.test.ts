// Each parser, on what it should take with a few things wrong: it takes that too, or refuses with a code.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InvalidArgumentError } from "commander";
import * as fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { duration, jsonArgument, pastTime, UsageError, wholeNumber } from "../../src/cli/arguments.ts";
import { withServer } from "../../src/cli/mcp/config-edit.ts";
import { parseOrigin } from "../../src/cli/nodes.ts";
import { readSealed, writeSealed } from "../../src/cli/sealed-file.ts";
import { open, verifyEnvelope } from "../../src/client/seal/envelope.ts";
import { queryWords } from "../../src/directory/terms.ts";
import { normalize, task } from "../../src/protocol/a2a.ts";
import { parseInstant } from "../../src/protocol/anp/formats.ts";
import { aidOfHandle, newHandle } from "../../src/protocol/anp/negotiation.ts";
import { disclosures } from "../../src/protocol/anp/screening.ts";
import { verifyLog } from "../../src/protocol/anp/verify.ts";
import { signerOf } from "../../src/protocol/authorization.ts";
import { recode } from "../../src/protocol/bytes.ts";
import { agentCard, verifyCard } from "../../src/protocol/card.ts";
import { ChainVerifier } from "../../src/protocol/chain-verifier.ts";
import { verifyCheckpoint } from "../../src/protocol/checkpoint.ts";
import { config } from "../../src/protocol/config.ts";
import { checkConfig, configChanges } from "../../src/protocol/config-rules.ts";
import { manifest } from "../../src/protocol/evidence.ts";
import { readFileUrl } from "../../src/protocol/files.ts";
import { aidOfToken, newToken } from "../../src/protocol/ids.ts";
import { compileInputSchema } from "../../src/protocol/input-schema.ts";
import { type JsonObject, parseJson } from "../../src/protocol/json.ts";
import { refusalOfRpcError } from "../../src/protocol/json-rpc.ts";
import { verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { readListenerFrame } from "../../src/protocol/listen.ts";
import { listingId, summarize } from "../../src/protocol/listing.ts";
import { isLocalService } from "../../src/protocol/local-service.ts";
import { outcomeOfResponse } from "../../src/protocol/outcome.ts";
import { verifyReceiptText } from "../../src/protocol/receipt-text.ts";
import { recordProof, verifyRecordProof } from "../../src/protocol/record-proof.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { verifyReview } from "../../src/protocol/review.ts";
import { pairText, readPairText } from "../../src/protocol/seal-key.ts";
import { signRequest, verifyRequest } from "../../src/protocol/signed-request.ts";
import { validate } from "../../src/protocol/validate.ts";
import { usageIn } from "../../src/protocol/wallet.ts";
import { authorizationIn, progressIn, quoteOf } from "../../src/protocol/x402.ts";
import { saying } from "../anp/support.ts";
import { jsonText, mutated, mutatedJson, mutatedText, runs } from "./mutations.ts";
import * as good from "./samples.ts";

type Parse = (text: string) => unknown;

const REFUSALS = [Refusal, InvalidArgumentError, UsageError];

/** Undefined for a refusal. Any other error is a crash, and is thrown. */
async function attempt(parse: Parse, text: string): Promise<unknown> {
  try {
    return await parse(text);
  } catch (error) {
    if (!REFUSALS.some((kind) => error instanceof kind)) throw error;
    return undefined;
  }
}

async function neverCrashes(valid: string, texts: fc.Arbitrary<string>, parse: Parse) {
  expect(await parse(valid)).toBeDefined();
  await fc.assert(
    fc.asyncProperty(texts, (text) => attempt(parse, text).then(() => {})),
    runs(300),
  );
}

const base64url = (text: string) => recode(text, "utf8", "base64url");
const inParts = (jws: string) => jws.split(".").map((part) => recode(part, "base64url", "utf8"));
const { history, signer } = good;

/** The signer is the one who bends the claims, so its signature holds. */
function signedAgain(jws: string, claims: unknown): string {
  const signed = `${jws.split(".")[0]}.${base64url(jsonText(claims))}`;
  return `${signed}.${signer.sign(signed)}`;
}
const claimsIn = (jws: string) => JSON.parse(String(inParts(jws)[1]));

function verifyChain(given: unknown, lines: string) {
  const verifier = new ChainVerifier(validate(manifest, given), history);
  for (const line of lines.split("\n")) verifier.add(line);
  return verifier.finish();
}

const JSON_PARSERS: Record<string, [valid: unknown, parse: (value: unknown) => unknown]> = {
  "a key history": [
    JSON.parse(recode(history.encoded, "base64url", "utf8")),
    (events) => verifyKeyHistory(base64url(jsonText(events))),
  ],
  "a receipt's claims": [
    claimsIn(good.receipt),
    (claims) => verifyReceiptText(signedAgain(good.receipt, claims)),
  ],
  "a task with its receipt": [good.task, (given) => verifyReceiptText(jsonText(given))],
  "a review": [claimsIn(good.review), (claims) => verifyReview(good.reviewOf(claims))],
  "a manifest": [good.manifest, (given) => verifyChain(given, good.lines.join("\n"))],
  "a proof": [good.proof, (proof) => verifyRecordProof(validate(recordProof, proof))],
  "a card": [
    good.card,
    (given) => summarize(validate(agentCard, given), verifyCard(validate(agentCard, given)), good.url),
  ],
  "a task in ProtoJSON": [good.task, (given) => validate(task, normalize(given))],
  "a JSON-RPC error": [
    { code: -32001, message: "Gone", data: [{ metadata: { "anet.reason": "not_found" } }] },
    refusalOfRpcError,
  ],
  "a quote": [
    good.quote,
    (metadata) => [quoteOf({ metadata: Object(metadata) }), progressIn(Object(metadata))],
  ],
  "a payment": [
    good.payment.metadata,
    (metadata) => {
      const given = authorizationIn({ ...good.payment, metadata: Object(metadata) }, good.LEDGER);
      return typeof given === "string" ? undefined : signerOf(given, history);
    },
  ],
  "a negotiation's log": [good.log, verifyLog],
  "a sealed envelope": [
    good.sealedPart.metadata,
    (metadata) => open(verifyEnvelope({ metadata: Object(metadata) }).sealed, [good.sealingKeys]),
  ],
  "a service's usage": [{ model: "m", usage: { prompt_tokens: 1, output_tokens: 2 } }, usageIn],
  "a config": [
    good.config,
    (given) => {
      const parsed = validate(config, given);
      checkConfig(parsed, { loopback: false });
      return structuredClone(configChanges(config.parse(good.config), parsed));
    },
  ],
  "an input schema": [
    good.inputSchema,
    (input_schema) => {
      const capabilities = [{ id: "a", url: good.url, input_schema }];
      checkConfig(validate(config, { modules: { service: { capabilities } } }), { loopback: false });
      // Once a schema is taken, no arguments may crash it.
      return good.ARGUMENTS.map(compileInputSchema(input_schema as JsonObject));
    },
  ],
  "a call's arguments": [
    good.ARGUMENTS[0],
    (args) => [compileInputSchema(good.inputSchema)({ ...Object(args) })],
  ],
};

test.each(Object.entries(JSON_PARSERS))("%s", (_name, [valid, parse]) =>
  neverCrashes(jsonText(valid), mutatedJson(valid), (text) => parse(parseJson(text))),
);

const launch = { command: "postern", args: ["mcp"], env: {} };
const TEXT_PARSERS: Record<string, [valid: string, parse: Parse]> = {
  "a key history as it travels": [history.encoded, verifyKeyHistory],
  "a receipt": [good.receipt, verifyReceiptText],
  "a checkpoint": [good.manifest.checkpoint, (note) => verifyCheckpoint(note, history)],
  "evidence lines": [good.lines.join("\n"), (lines) => verifyChain(good.manifest, lines)],
  "a token": [newToken(history.aid), aidOfToken],
  "a buyer's handle": [newHandle(history.aid), aidOfHandle],
  "a pair of sealing keys": [pairText(good.sealingKeys), readPairText],
  "a file's link": [`${good.url}files/blob_${"0".repeat(32)}/${"A".repeat(43)}`, readFileUrl],
  "an agent's address": ["https://a/.well-known/agent-card.json", listingId],
  "a local service's URL": ["unix:///run/a.sock:/work", isLocalService],
  "a node's URL": ["https://node.example", parseOrigin],
  "an ANP time": ["2016-12-31t23:59:60.5z", parseInstant],
  "figures in a message": [
    "1.234,5k or five hundred and ٧٠ thousand",
    (text) => disclosures(saying(text), [{ terms: ["Heron 7000"], figures: [570_000] }]),
  ],
  "a service's error": ['{"error":{"code":"bad_input"}}', (body) => outcomeOfResponse(400, body)],
  "an assistant's JSON config": [
    '{"mcpServers":{"a":{"env":{}}}}',
    (text) => withServer("json", text, launch),
  ],
  "an assistant's TOML config": ["[mcp_servers.a]\nargs = [1]\n", (text) => withServer("toml", text, launch)],
  "JSON on the command line": ['{"a":[1]}', jsonArgument],
  "a time on the command line": ["2027-01-31T09:00Z", pastTime],
};

test.each(Object.entries(TEXT_PARSERS))("%s", (_name, [valid, parse]) =>
  neverCrashes(valid, mutatedText(valid), parse),
);

test("a listener's frame", () =>
  neverCrashes(jsonText(good.FRAMES[0]), mutatedJson(...good.FRAMES), readListenerFrame));

test("a signed request's headers pass only as they were signed", async () => {
  const request = { method: "POST", url: good.url, body: "{}" };
  const signed = signRequest({ role: "peer", history, signer }, request, 0);
  const verify = (text: string) => {
    const headers = Object(parseJson(text));
    return verifyRequest(
      (name) => jsonText(headers[name]).replaceAll('"', ""),
      { ...request, urls: [good.url] },
      0,
    );
  };
  const proven = verify(jsonText(signed));
  await fc.assert(
    fc.asyncProperty(mutated(signed).map(jsonText), async (text) => {
      expect([undefined, proven]).toContainEqual(await attempt(verify, text));
    }),
    runs(300),
  );
});

test.each([
  ["a duration", "30s", duration],
  ["an amount", "250", wholeNumber(1)],
])("%s on the command line is a safe whole number, or is refused", (_name, valid, parse) =>
  neverCrashes(valid, mutatedText(valid), (text) => expect(parse(text)).toSatisfy(Number.isSafeInteger)),
);

test("no search term holds the full-text index's own syntax", () =>
  neverCrashes("c++", mutatedText('code-review "c++" 翻译'), (text) =>
    expect(queryWords(text).join("")).toMatch(/^[\p{L}\p{N}\p{M}+#]*$/u),
  ));

describe("a backup, or an export of keys", () => {
  const dir = mkdtempSync(join(tmpdir(), "postern-sealed-"));
  afterAll(() => rmSync(dir, { recursive: true }));

  test("gives its own frames or a refusal, whichever of its bytes change", async () => {
    const [path, frames] = [join(dir, "file"), [Buffer.from("one"), Buffer.alloc(70, 2)]];
    await writeSealed(path, "backup", "passphrase", frames);
    const whole = readFileSync(path, "latin1");
    // Each pass reads the file again, so the passphrase is stretched once.
    const opened = readSealed(path, "backup", () => "passphrase");
    await neverCrashes(whole, mutatedText(whole), (text) => {
      writeFileSync(path, text, "latin1");
      expect([...opened]).toEqual(frames);
      return true;
    });
  });
});
