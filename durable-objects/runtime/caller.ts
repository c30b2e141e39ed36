import type { Role } from "../../src/operations/declare.ts";
import { ANONYMOUS } from "../../src/protocol/ids.ts";
import type { KeyHistory } from "../../src/protocol/key-history.ts";
import { unauthorized } from "../../src/protocol/refusal.ts";

/** What the Worker, or another object, has established about a request. */
export type Credential =
  | { kind: "admin"; nonce: string }
  | { kind: "owner"; aid: string; key: string; nonce?: string }
  | { kind: "peer"; aid: string; keys: string; nonce?: string }
  | { kind: "vendor"; key: string; nonce: string }
  | { kind: "bearer"; hash: string }
  | { kind: "console"; hash: string }
  | { kind: "callback"; taskId: string; token: string }
  | { kind: "anonymous"; address: string }
  | { kind: "node" };

export interface Envelope {
  credential: Credential;
  /** The node's public origin. */
  origin: string;
  /** Another object sent this, so the work that it causes waits for the alarm. */
  relayed?: boolean;
}

/** How one object speaks to another as the node itself. */
export const fromNode = (origin: string): Envelope => ({
  credential: { kind: "node" },
  origin,
  relayed: true,
});

/** Who the object has found the caller to be. */
export interface Caller {
  role: Role;
  /** An AID, `guest:<name>` or `anonymous`; for a service, the task that its token is good for. */
  id: string;
  /** The name of the bearer token that it came with. */
  token?: string;
  /** The id of the console session that it came with. */
  consoleSession?: string;
  /** A peer's keys. */
  history?: KeyHistory;
  /** A peer that a subnet which the identity allows has just vouched for. */
  inAllowedSubnet?: boolean;
  /** An anonymous caller's network. */
  address?: string;
}

/** One request, as its handler sees it. */
export class Call {
  readonly caller: Caller;
  readonly origin: string;
  readonly nonce: string | undefined;
  /** What is left to record once the handler returns. */
  trace: "nonce" | "acted" | "none" = "nonce";

  constructor(caller: Caller, origin: string, nonce: string | undefined) {
    this.caller = caller;
    this.origin = origin;
    this.nonce = nonce;
  }

  /** The handler stores the nonce in a row that it writes anyway, and checks it there. */
  takeNonce(): string | undefined {
    this.trace = "acted";
    return this.nonce;
  }

  /** Nothing was done or disclosed, so nothing is written, not even the nonce. */
  leaveNoTrace(): void {
    this.trace = "none";
  }
}

/** The callers that every object knows. Any other credential means nothing to it, and is refused. */
export function nodeWideCaller(credential: Credential): Caller {
  if (credential.kind === "admin" || credential.kind === "node")
    return { role: credential.kind, id: credential.kind };
  if (credential.kind === "anonymous")
    return { role: "anonymous", id: ANONYMOUS, address: credential.address };
  throw unauthorized();
}
