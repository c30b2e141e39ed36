// Opens what one task holds. Anything that is not what the other agent signed, for this place, is named.
import type { Artifact, Message, Part, Task } from "../../protocol/a2a.ts";
import { toBytes, toText } from "../../protocol/bytes.ts";
import { claimsOf, isFilePart } from "../../protocol/files.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { notVerified, Refusal } from "../../protocol/refusal.ts";
import { isSealedPart, SEAL, SEAL_PROBLEMS } from "../../protocol/sealed.ts";
import { ownRoleIn, stateOf } from "../../protocol/task-state.ts";
import { isEncryptedFile, plainFile } from "./cipher.ts";
import { idOf, open, type SealedContent, verifyEnvelope } from "./envelope.ts";
import type { Keyring, SealedTask } from "./keyring.ts";

type Role = Message["role"];

/** A task as the node describes it. Every envelope must say the same. */
export interface Thread {
  id: string;
  kind: string;
  peer: string;
  ownRole: Role;
}

export const threadOf = ({ id, metadata = {} }: Task): Thread => ({
  id,
  kind: String(metadata["anet.kind"] ?? "task"),
  peer: String(metadata["anet.peer_aid"]),
  ownRole: ownRoleIn({ metadata }),
});

export const artifactPlace = (artifactId: string): string => `artifact:${artifactId}`;

export const NOT_SEALED = "It came in clear, so a node could have written it.";
const GAP = "Something that was sent before it is missing, or out of order.";
const INJECTED = "Clear content was put into a sealed task; a node could have written it.";

const said = (label: string, text: string): Part => ({ text: `[postern: ${label}. ${text}]` });

const digestOf = (part: Part) => claimsOf(part)?.sha256;

/** A node that has no public address puts a file's bytes in place of its link. */
function inlined(part: Part, carriers: Part[]): Part {
  const raw = isEncryptedFile(part) && carriers.find((each) => digestOf(each) === digestOf(part))?.raw;
  if (typeof raw !== "string") return part;
  const { filename, mediaType } = part;
  return { raw: toText(plainFile(part, toBytes(raw, "base64")), "base64"), filename, mediaType };
}

export class Reader {
  readonly #keyring: Keyring;
  readonly #thread: Thread;
  readonly #known: SealedTask | undefined;
  readonly #seenBefore: Set<string>;
  /** Whether the other agent is known to seal. */
  readonly #expectsSeal: boolean;
  readonly #problems = new Set<string>();
  readonly #met = new Set<string>();
  readonly #current: string[] = [];
  #isWhole = false;
  #sawClear = false;
  /** Why the message that was read last is not to be acted on. */
  fault: string | undefined;

  constructor(keyring: Keyring, thread: Thread, isCall = false) {
    this.#keyring = keyring;
    this.#thread = thread;
    this.#known = keyring.task(thread.id);
    this.#seenBefore = new Set(this.#known?.seen);
    this.#expectsSeal = this.#known !== undefined || (!isCall && keyring.insistsOn(thread.peer));
    if (this.#known && this.#known.peer !== thread.peer)
      this.#problems.add(`The task is with ${this.#known.peer}, but the node names another agent.`);
  }

  #problem(label: string, text: string): Part {
    this.#problems.add(text);
    // A message may be missing only because it was refused, so the next one still counts.
    if (text !== GAP) this.fault = text;
    return said(label, text);
  }

  async #openPart(part: Part, role: Role, places: string[], isCut: boolean) {
    const { sealed, from } = verifyEnvelope(part);
    const { header } = sealed;
    const { id: task, kind, ownRole } = this.#thread;
    const [me, peer] = [this.#keyring.aid, this.#known?.peer ?? this.#thread.peer];
    const [author, reader] = role === ownRole ? [me, peer] : [peer, me];
    if (header.task !== task) throw notVerified("It was sealed for another task, and moved into this one.");
    if (from !== author || header.to !== reader || header.role !== role)
      throw notVerified("It was sealed by or for someone other than the node says.");
    if (header.kind !== kind || !places.includes(header.place))
      throw notVerified("It was sealed for another place in this task.");
    const id = idOf(sealed);
    if (this.#met.has(id)) throw notVerified("It is a replay of something earlier in this task.");

    const warnings: Part[] = [];
    if (header.after && !isCut && !this.#met.has(header.after)) warnings.push(this.#problem("warning", GAP));
    if (this.#keyring.meet(from, header.sender)) this.#current.push(id);
    else if (!this.#seenBefore.has(id))
      warnings.push(this.#problem("warning", "It is signed by a sealing key that has since been replaced."));
    this.#met.add(id);
    this.#isWhole ||= header.place === "opening";
    return { warnings, content: await open(sealed, await this.#keyring.privateKeys()) };
  }

  /** Undefined for clear content that may be shown. */
  async #open(parts: Part[], role: Role, places: string[], isCut: boolean) {
    const envelopes = parts.filter(isSealedPart);
    if (envelopes.length === 0)
      return this.#known?.whole || this.#isWhole
        ? { parts: [this.#problem("withheld", INJECTED)] }
        : undefined;

    // Beside its envelopes stand only their files, for the nodes to copy.
    const carriers = parts.filter((part) => !isSealedPart(part) && isFilePart(part));
    const opened: SealedContent = { parts: [] };
    for (const part of envelopes) {
      try {
        const { warnings, content } = await this.#openPart(part, role, places, isCut);
        const { parts: inside, ...described } = content;
        opened.parts.push(...warnings, ...inside.map((each) => inlined(each, carriers)));
        Object.assign(opened, described);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        opened.parts.push(this.#problem("withheld", error.message));
      }
    }
    if (envelopes.length + carriers.length < parts.length)
      opened.parts.push(this.#problem("withheld", INJECTED));
    return opened;
  }

  #clear(parts: Part[], role: Role): Part[] {
    if (!this.#expectsSeal) return parts;
    this.#sawClear = true;
    this.fault = NOT_SEALED;
    return role === this.#thread.ownRole ? parts : [said("not sealed", NOT_SEALED), ...parts];
  }

  async message(message: Message, isCut = false): Promise<Message> {
    const { messageId, taskId, contextId, role, parts } = message;
    this.fault = undefined;
    const opened = await this.#open(parts, role, ["opening", "message"], isCut);
    if (opened) return { messageId, taskId, contextId, role, parts: opened.parts };
    return { ...message, parts: this.#clear(parts, role) };
  }

  async artifact(artifact: Artifact): Promise<Artifact> {
    const { artifactId, parts } = artifact;
    const opened = await this.#open(parts, "ROLE_AGENT", [artifactPlace(artifactId)], false);
    return opened ? { artifactId, ...opened } : { ...artifact, parts: this.#clear(parts, "ROLE_AGENT") };
  }

  /** A status message that is not in the history shown. A node may say why a task failed, but not answer it. */
  async status(task: Task, message: Message): Promise<Message> {
    // A post asks for no answer, and the node reports there on its fee.
    const isAnswer = this.#thread.kind === "task" && ["completed", "input-required"].includes(stateOf(task));
    if (isAnswer || message.parts.some(isSealedPart)) return this.message(message, true);
    if (!this.#expectsSeal && this.#met.size === 0) return message;
    return { ...message, parts: [said("not sealed", "A node says this."), ...message.parts] };
  }

  /** Remembers the task as sealed, and returns its metadata with the verdict, which no node can supply. */
  close({ [SEAL]: _verdict, [SEAL_PROBLEMS]: _problems, ...metadata }: JsonObject = {}): JsonObject {
    const { id, peer } = this.#thread;
    if (this.#current.length > 0)
      this.#keyring.noteTask(id, {
        peer: this.#known?.peer ?? peer,
        whole: this.#isWhole,
        seen: this.#current,
      });
    if (this.#problems.size > 0)
      return { ...metadata, [SEAL]: "unverified", [SEAL_PROBLEMS]: [...this.#problems] };
    if (this.#sawClear) return { ...metadata, [SEAL]: "clear" };
    return this.#known || this.#met.size > 0 ? { ...metadata, [SEAL]: "sealed" } : metadata;
  }
}
