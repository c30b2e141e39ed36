import * as z from "zod";
import { author } from "../../protocol/anp/chain.ts";
import {
  type MandateEnvelope,
  type Move,
  move as moveFormat,
  type SessionLog,
  sessionId,
} from "../../protocol/anp/formats.ts";
import { payloadHash } from "../../protocol/anp/signing.ts";
import { describeFinding, type Verdict, verifyLog } from "../../protocol/anp/verify.ts";
import type { Signer } from "../../protocol/crypto.ts";
import { canonicalJson, isObject, type JsonObject } from "../../protocol/json.ts";
import { notVerified, Refusal } from "../../protocol/refusal.ts";
import { validate } from "../../protocol/validate.ts";
import { firstReplay, lineOf, type SentEvents, sentSince } from "./sent-events.ts";

const MAX_FINDINGS_SHOWN = 5;

export const sessionMemory = z.object({
  id: sessionId,
  event_count: z.int(),
  chain_head: z.string().optional(),
  /** A digest of the signatures so far, which the chain's hashes do not cover. */
  signatures: z.string().optional(),
  /** The fingerprint of the host's key, once it has been seen. */
  buyer: z.string().optional(),
  /** Why the session is disputed. A dispute is never lifted. */
  disputed: z.string().optional(),
});
export type SessionMemory = z.infer<typeof sessionMemory>;

const signaturesOf = ({ events }: SessionLog, count: number): string =>
  payloadHash(events.slice(0, count).map(({ signature }) => signature ?? null));

interface Agent {
  signer: Signer;
  ask(path: string, json?: object): Promise<JsonObject>;
}

/**
 * One negotiation, from the vendor's side. Every log is verified whole and must extend the one before.
 * Save `memory` after each call, one that throws too: it is what catches a host that rewrites history.
 */
export class VendorSession {
  memory: SessionMemory;
  /** The last log that verified, and the verdict on it. */
  verified: { log: SessionLog; verdict: Verdict } | undefined;
  /** The document that caused the dispute. */
  refuted: unknown;
  readonly #agent: Agent;
  #sent: SentEvents | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  /** Without a lasting `sent`, replays are caught only from this object's first log on. */
  constructor(agent: Agent, memory: SessionMemory, sent?: SentEvents) {
    this.#agent = agent;
    this.#sent = sent;
    this.memory = validate(sessionMemory, memory);
  }

  /** The host builds the first event, so it is compared with what the vendor declared. */
  begin(document: unknown, declared: MandateEnvelope): SessionLog {
    return this.#take(document, ({ events: [first] }) => {
      const recorded = isObject(first?.payload) ? first.payload.envelope : undefined;
      return (
        canonicalJson(recorded) !== canonicalJson(declared) && "session_open does not hold the envelope sent"
      );
    });
  }

  send(move: Move): Promise<SessionLog> {
    return this.#inTurn(async () => {
      const { kind, payload, payload_hash, signature } = author(
        this.#agent.signer,
        validate(moveFormat, move),
      );
      this.#sent?.add(lineOf({ kind, payload_hash }));
      const answer = await this.#agent.ask(`sessions/${this.memory.id}/events`, { kind, payload, signature });
      return this.#take(answer.log ?? answer, ({ events }) => {
        const isAdded = events
          .slice(this.memory.event_count)
          .some(
            (event) =>
              event.actor === "vendor_agent" && event.kind === kind && event.payload_hash === payload_hash,
          );
        return !isAdded && `the ${kind} that was sent is not in the log`;
      });
    });
  }

  log(): Promise<SessionLog> {
    return this.#inTurn(async () => {
      const answer = await this.#agent.ask(`sessions/${this.memory.id}/log`);
      return this.#take(answer.log ?? answer);
    });
  }

  /** The cheap poll: whether `log` would bring anything new. */
  hasNews(): Promise<boolean> {
    return this.#inTurn(async () => {
      const answer = await this.#agent.ask(`sessions/${this.memory.id}`);
      return (isObject(answer.session) ? answer.session : answer).chain_head !== this.memory.chain_head;
    });
  }

  /** One call at a time, or an answer that arrives late would look like a log cut short. */
  #inTurn<Value>(call: () => Promise<Value>): Promise<Value> {
    const result = this.#turn.then(() => {
      if (this.memory.disputed) throw this.#disputed();
      return call();
    });
    this.#turn = result.catch(() => {});
    return result;
  }

  #disputed(): Refusal {
    return notVerified(`Session ${this.memory.id} is disputed: ${this.memory.disputed}.`);
  }

  #take(document: unknown, problemIn: (log: SessionLog) => string | false = () => false): SessionLog {
    const { id, event_count, chain_head: head, signatures, buyer } = this.memory;
    try {
      const verdict = verifyLog(document, { vendorKey: this.#agent.signer.publicKey, buyer, head });
      if (!verdict.verified)
        throw notVerified(verdict.failures.slice(0, MAX_FINDINGS_SHOWN).map(describeFinding).join("; "));
      const log = document as SessionLog;
      const problem = verdict.session_id === id ? problemIn(log) : "the log is another session's";
      if (problem) throw notVerified(problem);
      if (signatures && signatures !== signaturesOf(log, event_count))
        throw notVerified("an earlier event's signature has been changed or removed");
      this.#sent ??= sentSince(log.events);
      const replay = firstReplay(log.events, this.#sent);
      if (replay)
        throw notVerified(`event ${replay.seq} replays a signed ${replay.kind} that was not sent for it`);
      this.memory = {
        id,
        event_count: verdict.event_count,
        chain_head: verdict.chain_head,
        signatures: signaturesOf(log, verdict.event_count),
        buyer: verdict.buyer,
      };
      this.verified = { log, verdict };
      return log;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.memory = { ...this.memory, disputed: error.message };
      this.refuted = document;
      throw this.#disputed();
    }
  }
}
