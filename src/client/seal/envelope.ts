// One message, or one piece of an artifact: encrypted for its two agents, and signed for one place in one task.
import * as z from "zod";
import { artifact, message, type Part, parts } from "../../protocol/a2a.ts";
import { toBytes, toText } from "../../protocol/bytes.ts";
import { createSigner, hmac, randomBytes, sha256, verifySignature } from "../../protocol/crypto.ts";
import { canonicalJson, parseJson } from "../../protocol/json.ts";
import { notVerified, Refusal } from "../../protocol/refusal.ts";
import { type SealKey, sealKey, verifySealKey } from "../../protocol/seal-key.ts";
import { ENVELOPE, SEALED_TEXT } from "../../protocol/sealed.ts";
import { validate } from "../../protocol/validate.ts";
import { decrypt, encrypt } from "./cipher.ts";

const envelope = z.strictObject({
  header: z.strictObject({
    /** It travels along, so that a first contact needs no card. */
    sender: sealKey,
    to: z.string(),
    task: z.string(),
    /** `task`, or the kind of post. */
    kind: z.string(),
    role: message.shape.role,
    /** `opening`, `message` or `artifact:ID`. */
    place: z.string(),
    /** When it was sealed, in milliseconds. */
    at: z.int(),
    /** The id of its author's envelope before it, in the history or in the artifact. */
    after: z.string().optional(),
  }),
  /** What opens the body, under each reader's encryption key. The sender is a reader too. */
  boxes: z.record(z.string(), z.string()),
  body: z.string(),
  signature: z.string(),
});
export type Envelope = z.infer<typeof envelope>;
export type Header = Envelope["header"];

const sealedContent = artifact.omit({ artifactId: true }).extend({ parts });
export type SealedContent = z.infer<typeof sealedContent>;

/** Everything that one secret stands for. */
export async function keysFrom(secret: string) {
  const derive = (use: string) => toBytes(hmac(toBytes(secret, "base64url"), `postern-seal\n${use}`), "hex");
  const { publicKey, unwrap } = await (await import("./hpke.ts")).keyPairFrom(derive("encryption"));
  const signer = createSigner(toText(derive("signing"), "base64url"));
  return {
    encryption_key: publicKey,
    signing_key: signer.publicKey,
    unwrap,
    sign: signer.sign,
    /** It follows from the file, so a retry uploads the same bytes and names the same link. */
    fileKey: (bytes: Uint8Array) => derive(`file\n${sha256(bytes)}`),
  };
}
export type PrivateKeys = Awaited<ReturnType<typeof keysFrom>>;

const signedText = (fields: Omit<Envelope, "signature">): string =>
  `postern-sealed\n${canonicalJson(fields)}`;

export const idOf = ({ signature }: Envelope): string => sha256(signature).slice(0, 32);

/** The boxes are bound to the header, so nobody can sign another's ciphertext as their own. */
export async function seal(content: SealedContent, header: Header, own: PrivateKeys, reader: SealKey) {
  const { wrap } = await import("./hpke.ts");
  // A reader refuses what `parseJson` does, so it must not leave.
  const plaintext = JSON.stringify(content);
  validate(sealedContent, parseJson(plaintext));
  const { ciphertext, opener } = encrypt(randomBytes(32), toBytes(plaintext));
  const boxes: Envelope["boxes"] = {};
  for (const { encryption_key } of [reader, own])
    boxes[encryption_key] = await wrap(encryption_key, opener, toBytes(canonicalJson(header))).catch(() => {
      throw notVerified(`The sealing key of ${header.to} is not a usable X25519 key.`);
    });
  const fields = { header, boxes, body: toText(ciphertext, "base64url") };
  return { ...fields, signature: own.sign(signedText(fields)) };
}

export const envelopePart = (sealed: Envelope): Part => ({
  text: SEALED_TEXT,
  metadata: { [ENVELOPE]: sealed },
});

/** The envelope in a part, and the AID that signed it. */
export function verifyEnvelope({ metadata }: Part): { sealed: Envelope; from: string } {
  const sealed = envelope.safeParse(metadata?.[ENVELOPE]).data;
  if (!sealed) throw notVerified("Its envelope is malformed.");
  const { signature, ...fields } = sealed;
  const { aid } = verifySealKey(sealed.header.sender);
  if (!verifySignature(sealed.header.sender.signing_key, signedText(fields), signature))
    throw notVerified("It was changed after it was signed.");
  return { sealed, from: aid };
}

export async function open({ header, boxes, body }: Envelope, held: PrivateKeys[]): Promise<SealedContent> {
  const keys = held.find(({ encryption_key }) => boxes[encryption_key]);
  if (!keys) throw new Refusal("forbidden", "It is sealed to a key that is not on this machine.");
  const opener = await keys
    .unwrap(boxes[keys.encryption_key] ?? "", toBytes(canonicalJson(header)))
    .catch(() => {
      throw notVerified("It was not sealed under the header that it bears.");
    });
  return validate(sealedContent, parseJson(decrypt(opener, toBytes(body, "base64url"))), "not_verified");
}
