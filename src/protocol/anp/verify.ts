// Checks a session log with nothing but the log (section 4), and says what it leaves unproven.
import * as z from "zod";
import { verifySignature } from "../crypto.ts";
import { isObject } from "../json.ts";
import { Refusal } from "../refusal.ts";
import { validate } from "../validate.ts";
import { acceptedOffer } from "./acceptance.ts";
import { EMPTY_CHAIN, eventHash, type Head } from "./chain.ts";
import { ANP, event as eventFormat, publicKey, type SessionEvent, sessionLog } from "./formats.ts";
import { authorshipText, fingerprintOf, payloadHash } from "./signing.ts";

export interface Finding {
  /** Absent where it concerns the log as a whole. */
  seq?: number;
  check: string;
  detail: string;
}

export interface Verdict extends Head {
  verified: boolean;
  session_id: string;
  /** The fingerprints of the keys that signed. The log names them, so compare them with those you expect. */
  vendor?: string;
  buyer?: string;
  /** The `event_hash` of the offer that the buyer accepted, in a log that verifies. */
  accepted_offer?: string;
  failures: Finding[];
  unproven: Finding[];
}

/** What the verifier knows from elsewhere. */
export interface Expected {
  vendorKey?: string;
  /** Fingerprints. */
  vendor?: string;
  buyer?: string;
  /** An `event_hash` that was once the head. */
  head?: string;
}

export const describeFinding = ({ seq, check, detail }: Finding): string =>
  `${seq === undefined ? "log" : `event ${seq}`}, ${check}: ${detail}`;

/** Events are read one by one, so that a malformed one is named and the rest are still checked. */
const outline = sessionLog.extend({ events: z.array(z.unknown()) });
type Outline = z.infer<typeof outline>;

const listedKey = z.object({ public_key: publicKey, fingerprint: z.string().optional() });
const opening = z.object({ payload: z.object({ agent: z.object({ fingerprint: z.string() }) }) });

class LogCheck {
  readonly failures: Finding[] = [];
  readonly unproven: Finding[] = [];
  readonly vendor: string | undefined;
  buyer: string | undefined;
  accepted: string | undefined;
  head = EMPTY_CHAIN.chain_head;
  readonly #log: Outline;
  readonly #keys = new Map<string, string>();
  #vendorsOffer: string | undefined;

  constructor(log: Outline, { vendorKey, vendor, buyer }: Expected) {
    this.#log = log;
    const listed = new Map(
      Object.entries(log.keys ?? {}).map(([party, key]) => [party, this.#learn(party, key)]),
    );
    const named = [
      vendor,
      this.#learn("vendor_agent", { public_key: vendorKey }),
      opening.safeParse(log.events[0]).data?.payload.agent.fingerprint,
      listed.get("vendor_agent"),
    ].filter((fingerprint) => fingerprint !== undefined);
    this.vendor = named[0];
    this.buyer = buyer ?? listed.get("buyer");
    const other = named.find((fingerprint) => fingerprint !== this.vendor);
    if (other) this.fail("keys", `the vendor's key is ${this.vendor}, but the log also names ${other}`);
  }

  fail(check: string, detail: string, seq?: number): void {
    this.failures.push({ seq, check, detail });
  }

  event(given: unknown, position: number): void {
    try {
      this.#check(validate(eventFormat, given), position);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.fail("schema", error.message, position);
    }
    // Going on from the declared hash reports a bad event once, and not again at each successor.
    if (isObject(given) && typeof given.event_hash === "string") this.head = given.event_hash;
  }

  #learn(party: string, entry: unknown): string | undefined {
    const key = listedKey.safeParse(entry).data;
    if (!key) return undefined;
    const fingerprint = fingerprintOf(key.public_key);
    if ((key.fingerprint ?? fingerprint) !== fingerprint) {
      this.fail("keys", `the fingerprint given for ${party} is not that of its key`);
    }
    this.#keys.set(fingerprint, key.public_key);
    return fingerprint;
  }

  #check(event: SessionEvent, position: number): void {
    const problems = {
      seq: event.seq !== position && `it stands at position ${position}`,
      kind:
        (event.kind === "session_open") !== (position === 1) && "session_open comes first, and only there",
      payload_hash: payloadHash(event.payload) !== event.payload_hash && "the payload does not hash to it",
      prev_hash: event.prev_hash !== this.head && "it is not the hash of the event before",
      event_hash:
        eventHash(this.#log.session.id, event) !== event.event_hash && "the fields do not hash to it",
      signature: this.#signatureProblem(event),
    };
    for (const [check, detail] of Object.entries(problems)) if (detail) this.fail(check, detail, event.seq);

    if (event.actor === "buyer" && event.signature && this.#vendorsOffer) {
      if (acceptedOffer(event) === this.#vendorsOffer) this.accepted ??= this.#vendorsOffer;
    }
    if (event.kind === "offer" || event.kind === "counter_offer" || event.kind === "decline") {
      const stands = event.actor === "vendor_agent" && event.kind !== "decline";
      this.#vendorsOffer = stands ? event.event_hash : undefined;
    }
  }

  #signatureProblem({ seq, actor, kind, payload_hash, signature, signer }: SessionEvent): string | undefined {
    const builtByHost = kind === "session_open";
    const doubt = (detail: string) => void this.unproven.push({ seq, check: "signature", detail });
    if (!signature) {
      if (actor === "vendor_agent" && !builtByHost) return "the vendor's signature is missing";
      return doubt("it is unsigned, so nothing shows who wrote it");
    }
    const key = signer && this.#keys.get(signer);
    if (!key) return "the log holds no key for its signer";
    if (!verifySignature(key, authorshipText(kind, payload_hash), signature)) return "it does not verify";
    if (actor === "vendor_agent" && signer === this.vendor) return undefined;
    if (actor === "vendor_agent" && !builtByHost) return "the signer is not the vendor";

    if (signer !== this.vendor) this.buyer ??= signer;
    if (signer !== this.buyer) return "the signer is not the buyer's host";
    return builtByHost
      ? doubt("the host built and signed it, so the vendor's envelope is the host's word")
      : undefined;
  }
}

/** Refuses what is no log at all; anything else that is wrong is a failure in the verdict. */
export function verifyLog(document: unknown, expected: Expected = {}): Verdict {
  const log = validate(outline, document, "not_verified");
  const check = new LogCheck(log, expected);
  if (log.protocol !== ANP) check.fail("protocol", `it is not ${ANP}`);
  if (log.events.length === 0) check.fail("event_count", "it holds no event");

  let holdsExpectedHead = expected.head === undefined;
  for (const [index, event] of log.events.entries()) {
    check.event(event, index + 1);
    holdsExpectedHead ||= check.head === expected.head;
  }
  if (!holdsExpectedHead) check.fail("head", `it does not extend the known head ${expected.head}`);

  const { id, chain_head, event_count = log.events.length } = log.session;
  if (event_count !== log.events.length) {
    check.fail("event_count", `it declares ${event_count} events and holds ${log.events.length}`);
  }
  const declared = [chain_head, log.chain?.head].filter((head) => head !== undefined);
  if (declared.some((head) => head !== check.head))
    check.fail("chain_head", "its last event is not its declared head");
  if (declared.length === 0) {
    check.unproven.push({
      check: "chain_head",
      detail: "it declares no head, so it may have been cut short",
    });
  }

  const { failures, unproven, vendor, buyer, head } = check;
  const verified = failures.length === 0;
  return {
    verified,
    session_id: id,
    event_count: log.events.length,
    chain_head: head,
    vendor,
    buyer,
    accepted_offer: verified ? check.accepted : undefined,
    failures,
    unproven,
  };
}
