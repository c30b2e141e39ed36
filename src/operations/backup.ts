import * as z from "zod";
import { cursor, objectRef, snapshotPage } from "../protocol/backup.ts";
import { hexDigest } from "../protocol/key-history.ts";
import { declaredRestoration, restoration } from "../protocol/restoration.ts";
import { aid, instant, nothing, operation, pageSize } from "./declare.ts";
import { holdKey } from "./ledger.ts";

const proof = hexDigest.describe("That the admin holds the node secret too");
const backup = z.string().min(1).max(64).describe("The backup's id");
const position = z.int().min(0);

export const custodyOperations = {
  "object.enrol": operation({
    role: "node",
    description: "List an object before it is founded, so that no backup or new secret can miss it.",
    input: z.strictObject({ object: objectRef, fingerprint: z.string() }),
    output: nothing,
  }),
  "backup.objects": operation({
    role: "admin",
    description: "List the node's objects, but for the hub and the ledger, in the order of their founding.",
    input: z.strictObject({ after: position.default(0), limit: pageSize(500, 1000) }),
    output: z.object({ objects: z.array(z.object({ n: z.int(), object: objectRef })) }),
  }),
  "backup.read": operation({
    role: "admin",
    description: "Read a page of an object's snapshot. Without a cursor, take the snapshot.",
    input: z.strictObject({ proof, object: objectRef, cursor: cursor.optional() }),
    output: z.object({
      read: snapshotPage.nullable().describe("Null if the object holds nothing"),
      objects: z.int().describe("The number of the last object that the hub lists"),
    }),
  }),
  "secret.rewrap": operation({
    role: "admin",
    description: "Wrap some objects' keys under the present node secret. Repeat it until there is no `next`.",
    input: z.strictObject({ fingerprint: z.string().max(64), after: position.default(0) }),
    output: z.object({ rewrapped: z.int(), next: z.int().optional() }),
  }),
  "identity.adopt": operation({
    role: "admin",
    description: "List an identity that is about to be restored from another node's backup.",
    input: z.strictObject({ proof, aid, name: z.string().max(200) }),
    output: nothing,
  }),
};

/** These run in the Worker, since the hub is among what they replace. */
export const restoreOperations = {
  "restore.check": operation({
    role: "admin",
    description: "Say whether an object could be restored from a snapshot of this version. Writes nothing.",
    input: z.strictObject({ proof, object: objectRef, backup: backup.optional(), version: z.int() }),
    output: z.object({
      vacant: z.boolean(),
      restored: z.boolean().describe("It was opened from this very backup"),
    }),
  }),
  "restore.load": operation({
    role: "admin",
    description:
      "Load a snapshot's next page into an object that is not in use, which is closed until it is opened.",
    input: z.strictObject({
      proof,
      object: objectRef,
      backup,
      version: z.int(),
      index: position,
      page: z.string(),
    }),
    output: nothing,
  }),
  "restore.open": operation({
    role: "admin",
    description: "Open a loaded object, ending what was in flight. The ledger goes first, and the hub last.",
    input: z.strictObject({
      proof,
      object: objectRef,
      backup,
      pages: position,
      taken_at: instant,
      moved_from: z.url().optional().describe("For an identity that comes alone: its former node"),
      doubtful: z.array(holdKey).describe("The holds that no object opened so far has claimed"),
    }),
    output: z.object({ doubtful: z.array(holdKey) }),
  }),
};

export const ownBackupOperations = {
  "backup.identity": operation({
    notInConsole: true,
    description:
      "Read a page of the identity's snapshot, its keys included. Without a cursor, take the snapshot.",
    input: z.strictObject({ cursor: cursor.optional() }),
    output: snapshotPage,
  }),
  "restore.undeclared": operation({
    description: "List the restores of this identity that its owner has yet to sign.",
    input: nothing,
    output: z.object({ restores: z.array(restoration) }),
  }),
  "restore.declare": operation({
    notInConsole: true,
    description: "Record the owner's signature on a restore, which peers are then shown.",
    input: declaredRestoration,
    output: z.object({ record: z.string() }),
  }),
};
