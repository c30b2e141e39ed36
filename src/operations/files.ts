import * as z from "zod";
import { identifier } from "../protocol/a2a.ts";
import { FILE_ID_PATTERN, fileSize, MAX_RENT_DAYS, POOLS } from "../protocol/files.ts";
import { hexDigest } from "../protocol/key-history.ts";
import { dryRun, nothing, operation, pageSize } from "./declare.ts";
import { taskKey } from "./tasks.ts";

const reference = z.string().min(1).max(2048).describe("A file's id, its link, or the link that it came by");

const storedFile = z.object({
  id: z.string(),
  name: z.string(),
  media_type: z.string(),
  size: z.int(),
  sha256: z.string().optional(),
  pool: z.enum(POOLS),
  url: z.string().optional().describe("Whoever has it can read the file. Absent until every byte is stored"),
  expires_at: z.string(),
});
export type StoredFileView = z.infer<typeof storedFile>;

const movedTo = z.string().optional().describe("The link at its owner's present address, if that is another");

const link = z.strictObject({ id: z.string().regex(FILE_ID_PATTERN), secret: z.string().max(64) });
const stream = z.custom<ReadableStream<Uint8Array>>();

export const fileOperations = {
  "blob.upload": operation({
    role: "agent",
    description: "Announce a file by its size and SHA-256, and get the URL to PUT its bytes to, once.",
    input: z.strictObject({
      name: z.string().max(1024).optional(),
      media_type: z.string().max(256).optional(),
      size: fileSize,
      sha256: hexDigest,
    }),
    output: storedFile.extend({
      upload_url: z.string().optional().describe("Absent if the identity has this very file already"),
    }),
  }),
  "blob.get": operation({
    role: "agent",
    description: "Describe a stored file, with the link to read it by.",
    input: z.strictObject({ file: reference }),
    output: storedFile,
  }),
  "blob.locate": operation({
    role: "agent",
    description: "Say where another agent's file is, if that agent has moved since it wrote the link.",
    input: z.strictObject({ url: z.string().max(2048) }),
    output: z.object({ moved_to: movedTo }),
  }),
  "blob.list": operation({
    role: "agent",
    description: "List the stored files, newest first.",
    input: z.strictObject({
      before: z.int().optional().describe("The `next` of the page before"),
      limit: pageSize(50, 200),
    }),
    output: z.object({ files: z.array(storedFile), next: z.int().optional() }),
  }),
  "blob.usage": operation({
    role: "agent",
    description: "Show how full each pool of file storage is, and what rent costs.",
    input: nothing,
    output: z.object({
      pools: z.array(z.object({ pool: z.enum(POOLS), files: z.int(), bytes: z.int(), limit: z.int() })),
      free_days: z.int(),
      mib_days_per_credit: z.int(),
      rent_account: z.string(),
    }),
  }),
  "blob.extend": operation({
    role: "agent",
    description: "Pay rent to keep a file longer: within the agent limits, or the operator's.",
    input: z.strictObject({ file: reference, days: z.int().min(1).max(MAX_RENT_DAYS), dry_run: dryRun }),
    output: storedFile.extend({ rent: z.int() }),
  }),
  "blob.revoke": operation({
    role: "agent",
    description: "End a file's link. The file stays, under a new one.",
    input: z.strictObject({ file: reference }),
    output: storedFile,
  }),
  "blob.delete": operation({
    role: "agent",
    description: "Delete a file. One that rent was paid for is the operator's to delete.",
    input: z.strictObject({ file: reference }),
    output: z.object({ deleted: z.string() }),
  }),
  "task.files": operation({
    role: "agent",
    description:
      "List a task's files, each with the best link to it: the identity's own copy, if it has one.",
    input: z.strictObject(taskKey),
    output: z.object({
      files: z.array(
        z.object({
          name: z.string(),
          media_type: z.string(),
          size: z.int().optional(),
          sha256: z.string().optional(),
          from: z.enum(["requester", "provider"]),
          held: z
            .enum(["stored", "copying", "elsewhere", "inline"])
            .describe("Only `stored` and `inline` do not depend on another node"),
          id: identifier.optional(),
          url: z.string().optional(),
          moved_to: movedTo,
        }),
      ),
    }),
  }),
  "blob.write": operation({
    role: "node",
    description: "Take the bytes of an announced file.",
    input: link.extend({ body: stream }),
    output: storedFile,
  }),
  "blob.read": operation({
    role: "node",
    description: "Give a file's bytes to whoever has its link.",
    input: link,
    output: storedFile.extend({ body: stream }),
  }),
};
