// What an agent's machine remembers, because no node can be trusted to: its secrets, pins and sealed tasks.
import * as z from "zod";
import { BoundedMap } from "../../protocol/bounded-map.ts";
import { KEY_PATTERN, sha256 } from "../../protocol/crypto.ts";
import { AID_PATTERN } from "../../protocol/ids.ts";
import { isSamePair, type SealKey, sealKey, supersedes } from "../../protocol/seal-key.ts";
import { DAY_MS } from "../../protocol/time.ts";
import { keysFrom, type PrivateKeys } from "./envelope.ts";

/** Durable, private JSON values. A name is a word, or two with a slash between them. */
export interface SealMemory {
  read<Schema extends z.ZodType>(name: string, schema: Schema): z.output<Schema> | undefined;
  write(name: string, value: unknown): void;
}

/** These grow with use, so a memory may drop what has not been written for `REMEMBERED_MS`. */
export const PASSING = ["tasks", "handled"];
export const REMEMBERED_MS = 90 * DAY_MS;

/** A listener acts on nothing older, so no replay outlasts its record, even from a sender whose clock is ahead. */
export const HANDLED_WITHIN_DAYS = 60;

/** The secrets are newest first. Replaced ones stay, to open what was sealed to them. */
const own = z.object({ enabled: z.boolean(), secrets: z.array(z.string().regex(KEY_PATTERN)) });
type Own = z.infer<typeof own>;

/** A released pin demands nothing, but still keeps an older key from coming back. */
const pin = z.object({ key: sealKey, released: z.boolean() });
type Pin = z.infer<typeof pin>;

const sealedTask = z.object({
  peer: z.string(),
  /** Its opening was sealed, so nothing clear belongs in it. */
  whole: z.boolean(),
  /** The envelopes that were seen while their signer's key was current. */
  seen: z.array(z.string()),
});
export type SealedTask = z.infer<typeof sealedTask>;

const derived = new BoundedMap<string, Promise<PrivateKeys>>(100);

export class Keyring {
  readonly aid: string;
  readonly #memory: SealMemory;

  constructor(aid: string, memory: SealMemory) {
    this.aid = aid;
    this.#memory = memory;
  }

  get own(): Own {
    return this.#memory.read("own", own) ?? { enabled: false, secrets: [] };
  }

  changeOwn(change: Partial<Own>): void {
    this.#memory.write("own", { ...this.own, ...change });
  }

  privateKeys(): Promise<PrivateKeys[]> {
    return Promise.all(this.own.secrets.map((secret) => derived.ensure(secret, () => keysFrom(secret))));
  }

  /** The identity's own published key is pinned like any other. */
  pinOf(aid: string): Pin | undefined {
    return AID_PATTERN.test(aid) ? this.#memory.read(`pins/${aid}`, pin) : undefined;
  }

  /** Whether all text to and from this agent must be sealed. */
  insistsOn(aid: string): boolean {
    return this.pinOf(aid)?.released === false && this.own.enabled;
  }

  /** Moves the pin forward to a verified key, never back. False if the key has been replaced. */
  meet(aid: string, key: SealKey): boolean {
    const pinned = this.pinOf(aid)?.key;
    if (pinned && !supersedes(key, pinned)) return isSamePair(key, pinned);
    this.#memory.write(`pins/${aid}`, { key, released: false });
    return true;
  }

  setReleased(aid: string, released: boolean): void {
    const pinned = this.pinOf(aid);
    if (pinned && pinned.released !== released) this.#memory.write(`pins/${aid}`, { ...pinned, released });
  }

  /** The node resolves a peer's name, and must not point it at another agent later. */
  aidNamed(name: string): string | undefined {
    return this.#memory.read(`names/${sha256(name)}`, z.string());
  }

  pinName(name: string, aid: string): void {
    if (this.aidNamed(name) !== aid) this.#memory.write(`names/${sha256(name)}`, aid);
  }

  task(id: string): SealedTask | undefined {
    return this.#memory.read(`tasks/${sha256(id)}`, sealedTask);
  }

  noteTask(id: string, { peer, whole, seen }: SealedTask): void {
    const before = this.task(id);
    const all = [...new Set([...(before?.seen ?? []), ...seen])];
    if (before?.seen.length === all.length) return;
    this.#memory.write(`tasks/${sha256(id)}`, { peer, whole: before?.whole || whole, seen: all });
  }

  /** A listener's record of a message, so that no node can have it acted on twice. */
  handled(envelopeId: string): { replied: boolean } | undefined {
    return this.#memory.read(`handled/${envelopeId}`, z.object({ replied: z.boolean() }));
  }

  noteHandled(envelopeId: string, replied: boolean): void {
    this.#memory.write(`handled/${envelopeId}`, { replied });
  }
}
