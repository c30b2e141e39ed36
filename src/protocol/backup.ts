// What a backup is made of, between a node and its client.
import * as z from "zod";
import { toBytes } from "./bytes.ts";
import { hmac } from "./crypto.ts";

/** Every kind of object. A test holds this against the Worker's bindings. */
export const OBJECT_KINDS = ["hub", "ledger", "identity", "vendor", "job", "subnet"] as const;

export const objectRef = z.strictObject({ kind: z.enum(OBJECT_KINDS), name: z.string().min(1).max(200) });
export type ObjectRef = z.infer<typeof objectRef>;

export const THE_HUB: ObjectRef = { kind: "hub", name: "node" };
export const THE_LEDGER: ObjectRef = { kind: "ledger", name: "node" };

export const cursor = z.strictObject({
  snapshot: z.string().max(64),
  table: z.int().min(0),
  after: z
    .array(z.union([z.string(), z.number(), z.null(), z.tuple([z.string()])]))
    .max(8)
    .optional(),
});
export type Cursor = z.infer<typeof cursor>;

export const snapshotPage = z.object({
  version: z.int().describe("The format of the object's rows"),
  page: z.string().describe("Opaque, and secret: the first holds the key to the rest"),
  next: cursor.optional(),
});
export type SnapshotPage = z.infer<typeof snapshotPage>;

/** Shows that the admin holds the node secret, without sending it. */
export const custodyProof = (nodeSecret: string, adminPublicKey: string): string =>
  hmac(toBytes(nodeSecret, "base64url"), `postern-custody\n${adminPublicKey}`);
