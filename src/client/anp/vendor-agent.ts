import * as z from "zod";
import {
  type MandateEnvelope,
  type SessionTarget,
  sessionId,
  sessionRequest,
  type VendorDetails,
  vendorDetails,
} from "../../protocol/anp/formats.ts";
import { fingerprintOf, registrationText, signAnpRequest } from "../../protocol/anp/signing.ts";
import { createSigner, type Signer } from "../../protocol/crypto.ts";
import { validate } from "../../protocol/validate.ts";
import { anonymous } from "../credentials.ts";
import { askHost } from "./host.ts";
import type { SentEvents } from "./sent-events.ts";
import { type SessionMemory, VendorSession } from "./vendor-session.ts";

const registered = z.object({ agent_id: z.string().regex(/^[\w-]{1,128}$/), status: z.string() });
const opened = z.looseObject({ session_id: sessionId });

/** A vendor's agent at one ANP/0.1 buyer host. Give each host its own key: a signed request names no host. */
export class VendorAgent {
  readonly host: string;
  readonly id: string;
  readonly signer: Signer;

  constructor(host: string, privateKey: string, agentId: string) {
    this.host = host;
    this.id = agentId;
    this.signer = createSigner(privateKey);
  }

  /** Registering the same key again returns the same agent, with its status now. */
  static async register(host: string, privateKey: string, details: VendorDetails) {
    const { publicKey, sign } = createSigner(privateKey);
    const json = {
      ...validate(vendorDetails, details),
      public_key: publicKey,
      proof: sign(registrationText(publicKey)),
    };
    const { agent_id, status } = validate(
      registered,
      await askHost(host, "register", anonymous, json),
      "bad_answer",
    );
    return { agent: new VendorAgent(host, privateKey, agent_id), status };
  }

  get fingerprint(): string {
    return fingerprintOf(this.signer.publicKey);
  }

  async open(target: SessionTarget, envelope: MandateEnvelope) {
    const request = validate(sessionRequest, { target, envelope });
    const { session_id, log } = validate(opened, await this.ask("sessions", request), "bad_answer");
    const session = this.session({ id: session_id, event_count: 0 });
    return { session, log: session.begin(log, request.envelope) };
  }

  /** Goes on from what an earlier `VendorSession` remembered. */
  session(memory: SessionMemory, sent?: SentEvents): VendorSession {
    return new VendorSession(this, memory, sent);
  }

  /** One signed request, whose answer nothing has checked. */
  ask(path: string, json?: object) {
    return askHost(this.host, path, (request) => signAnpRequest(this.id, this.signer, request), json);
  }
}
