// Seals what one agent says in one task.
import { type Artifact, type Message, type Part, parts as someParts, type Task } from "../../protocol/a2a.ts";
import { randomId } from "../../protocol/crypto.ts";
import { JOB_KEY } from "../../protocol/job.ts";
import { canonicalJson } from "../../protocol/json.ts";
import { notVerified, Refusal } from "../../protocol/refusal.ts";
import { partsOf, type Reply } from "../../protocol/reply.ts";
import type { SealKey } from "../../protocol/seal-key.ts";
import { isSealed, isSealedPart } from "../../protocol/sealed.ts";
import { validate } from "../../protocol/validate.ts";
import type { IdentityClient } from "../client.ts";
import { carrierOf, uploadAttached } from "./attachments.ts";
import { envelopePart, idOf, open, type SealedContent, seal, verifyEnvelope } from "./envelope.ts";
import type { Keyring } from "./keyring.ts";
import { openTask } from "./open.ts";
import { artifactPlace, type Thread, threadOf } from "./reader.ts";
import { pinInviter, type Sender, senderOf } from "./recipients.ts";

/** The fields of a reply that are sealed. Its state and usage are for the nodes. */
type Words = Pick<Reply, "text" | "parts" | "artifacts">;

function envelopeIn(parts: Part[] = []) {
  const part = parts.findLast(isSealedPart);
  try {
    return part && verifyEnvelope(part).sealed;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export class Writer {
  readonly #me: IdentityClient;
  readonly #keyring: Keyring;
  readonly #thread: Thread;
  readonly #sender: Sender;
  readonly #reader: SealKey;
  /** This agent's latest envelope in the history, and in each artifact. */
  readonly #latest = new Map<string, string>();

  constructor(me: IdentityClient, keyring: Keyring, thread: Thread, sender: Sender, reader: SealKey) {
    this.#me = me;
    this.#keyring = keyring;
    this.#thread = thread;
    this.#sender = sender;
    this.#reader = reader;
  }

  /** For a task as the node holds it. Undefined if what is said in it goes in clear. */
  static async continuing(me: IdentityClient, keyring: Keyring, task: Task): Promise<Writer | undefined> {
    // Reading it pins the key of a sender that is new here.
    await openTask(keyring, task);
    const [thread, known] = [threadOf(task), keyring.task(task.id)];
    if (known && known.peer !== thread.peer)
      throw notVerified(`Task ${task.id} is with ${known.peer}, but the node names another agent.`);
    if (thread.kind === "session" && thread.ownRole === "ROLE_AGENT" && keyring.own.enabled)
      pinInviter(keyring, thread.peer, task.history?.[0]);
    // The nodes themselves read a capability call, and the task of a job's seat.
    const isText = (task.metadata?.["anet.skill"] ?? task.metadata?.[JOB_KEY]) === undefined;
    const reader = keyring.pinOf(thread.peer)?.key;
    if (!known && !(isText && keyring.insistsOn(thread.peer))) {
      if (!task.history?.some(isSealed)) return undefined;
      throw notVerified(`The seal of task ${task.id} does not hold, so nothing was sent.`);
    }
    if (!reader) throw notVerified(`The pin of ${thread.peer} is missing, so nothing was sent.`);

    const writer = new Writer(me, keyring, thread, await senderOf(me, keyring, false), reader);
    const own = task.history?.findLast((each) => each.role === thread.ownRole && isSealed(each));
    writer.#follow("message", own?.parts);
    for (const { artifactId, parts } of task.artifacts ?? [])
      writer.#follow(artifactPlace(artifactId), parts);
    return writer;
  }

  #follow(place: string, parts: Part[] | undefined): void {
    const sealed = envelopeIn(parts);
    if (sealed) this.#latest.set(place, idOf(sealed));
  }

  async #seal(given: SealedContent, place: string, earlier?: Message): Promise<Part[]> {
    const { published, keys } = this.#sender;
    const content = { ...given, parts: await uploadAttached(this.#me, given.parts, this.#sender) };
    const { id: task, kind, peer: to, ownRole: role } = this.#thread;

    // Sealing is random, so a retry sends what was sealed the first time, or the node would see a reuse.
    const first = envelopeIn(earlier?.parts);
    if (earlier && first?.header.task === task && first.header.role === role) {
      const before = await open(first, await this.#keyring.privateKeys());
      if (canonicalJson(before) === canonicalJson(content)) return earlier.parts;
    }

    const header = {
      sender: published,
      to,
      task,
      kind,
      role,
      place,
      at: Date.now(),
      after: this.#latest.get(place),
    };
    const sealed = await seal(content, header, keys, this.#reader);
    this.#latest.set(place, idOf(sealed));
    this.#keyring.noteTask(task, { peer: to, whole: place === "opening", seen: [idOf(sealed)] });
    return validate(someParts, [envelopePart(sealed), ...content.parts.flatMap(carrierOf)]);
  }

  /** `earlier` is the message that was sent under the same id before, if one was. */
  opening(parts: Part[], earlier?: Message): Promise<Part[]> {
    return this.#seal({ parts }, "opening", earlier);
  }

  async reply({ text, parts, artifacts }: Words, earlier?: Message): Promise<Words> {
    const words = partsOf({ text, parts });
    const sealedWords = words.length > 0 ? await this.#seal({ parts: words }, "message", earlier) : undefined;
    const results: (Artifact & { append?: boolean; lastChunk?: boolean })[] = [];
    for (const { artifactId = randomId(), append, lastChunk, ...content } of artifacts ?? []) {
      const place = artifactPlace(artifactId);
      if (!append) this.#latest.delete(place);
      results.push({ artifactId, append, lastChunk, parts: await this.#seal(content, place) });
    }
    return { text: undefined, parts: sealedWords, artifacts: artifacts && results };
  }
}
