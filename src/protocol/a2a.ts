// A2A 1.0 as it travels in JSON. This is also the form in which the node handles and stores it.
import * as z from "zod";
import { isObject, type JsonObject } from "./json.ts";

export const TASK_STATES = [
  "TASK_STATE_SUBMITTED",
  "TASK_STATE_WORKING",
  "TASK_STATE_COMPLETED",
  "TASK_STATE_FAILED",
  "TASK_STATE_CANCELED",
  "TASK_STATE_INPUT_REQUIRED",
  "TASK_STATE_REJECTED",
  "TASK_STATE_AUTH_REQUIRED",
] as const;

const ROLES = ["ROLE_USER", "ROLE_AGENT"] as const;

export const MAX_PARTS = 256;

export const identifier = z.string().min(1).max(256);

/** Passed through untouched: copying it would be slow, and would drop a key named `__proto__`. */
export const jsonObject = z
  .unknown()
  .refine(isObject, "must be a JSON object")
  .meta({ type: "object" }) as z.ZodType<JsonObject, JsonObject>;

export const part = z
  .object({
    text: z.string().optional(),
    raw: z
      .string()
      .regex(/^[\w+/-]*={0,2}$/, "must be base64")
      .optional(),
    url: z.string().optional(),
    data: z.unknown().optional(),
    metadata: jsonObject.optional(),
    filename: z.string().optional(),
    mediaType: z.string().optional(),
  })
  .refine(
    ({ text, raw, url, data }) =>
      [text, raw, url, data].filter((content) => content !== undefined).length === 1,
    { message: "needs exactly one of text, raw, url and data", abort: true },
  );
export type Part = z.infer<typeof part>;

export const parts = z.array(part).min(1, "needs at least one part").max(MAX_PARTS);

export const message = z.object({
  messageId: identifier,
  contextId: identifier.optional(),
  taskId: identifier.optional(),
  role: z.enum(ROLES),
  parts,
  metadata: jsonObject.optional(),
  extensions: z.array(z.string()).optional(),
  referenceTaskIds: z.array(z.string()).optional(),
});
export type Message = z.infer<typeof message>;

export const artifact = z.object({
  artifactId: identifier,
  name: z.string().optional(),
  description: z.string().optional(),
  parts: z.array(part).min(1),
  metadata: jsonObject.optional(),
  extensions: z.array(z.string()).optional(),
});
export type Artifact = z.infer<typeof artifact>;

export const taskStatus = z.object({
  state: z.enum(TASK_STATES),
  message: message.optional(),
  timestamp: z.string().optional(),
});
export type TaskStatus = z.infer<typeof taskStatus>;

export const task = z.object({
  id: identifier,
  contextId: identifier.optional(),
  status: taskStatus,
  artifacts: z.array(artifact).optional(),
  history: z.array(message).optional(),
  metadata: jsonObject.optional(),
});
export type Task = z.infer<typeof task>;

export const sendResponse = z.union([z.object({ task }), z.object({ message })]);
export type SendResponse = z.infer<typeof sendResponse>;

/** These travel in headers, where a line break would start another header. */
const headerText = z
  .string()
  .max(4096)
  .regex(/^[\x20-\x7e]*$/, "must be printable ASCII");

export const pushConfig = z.object({
  id: identifier.optional(),
  taskId: identifier.optional(),
  url: z.string().max(2048),
  token: headerText.optional(),
  authentication: z.object({ scheme: headerText, credentials: headerText.optional() }).optional(),
});
export type PushConfig = z.infer<typeof pushConfig>;

interface TaskEvent {
  taskId: string;
  contextId: string;
  metadata?: JsonObject;
}

export type StreamEvent =
  | { task: Task }
  | { statusUpdate: TaskEvent & { status: TaskStatus } }
  | { artifactUpdate: TaskEvent & { artifact: Artifact; append?: boolean; lastChunk?: boolean } };

export const A2A_VERSIONS = ["1.0", "0.3"] as const;
export type A2aVersion = (typeof A2A_VERSIONS)[number];

const OPAQUE_FIELDS = new Set(["data", "metadata"]);
const MEANINGFUL_WHEN_EMPTY = new Set(["text", "raw"]);
const INTEGERS = new Set(["historyLength", "pageSize"]);
const ENUMS: Record<string, readonly string[] | undefined> = {
  role: ROLES,
  state: TASK_STATES,
  status: TASK_STATES,
};

/** Zero is unset. A number that names nothing is left for the schema to refuse. */
const enumName = (name: string, number: number) =>
  number === 0 ? undefined : (ENUMS[name]?.[number - 1] ?? number);

/** Reduces ProtoJSON's spellings (snake_case, numbered enums, quoted integers, null or "" for unset) to one. */
export function normalize(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(normalize);
  if (!isObject(value)) return value;
  const normal: JsonObject = {};
  for (const key in value) {
    const field = value[key];
    const name = key.includes("_") ? key.replace(/_+(.?)/g, (_, next: string) => next.toUpperCase()) : key;
    if (field === null && name !== "data") continue;
    if (OPAQUE_FIELDS.has(name)) normal[name] = field;
    else if (typeof field === "number" && Object.hasOwn(ENUMS, name)) normal[name] = enumName(name, field);
    else if (typeof field === "string" && INTEGERS.has(name) && /^-?\d+$/.test(field))
      normal[name] = Number(field);
    else if (field !== "" || MEANINGFUL_WHEN_EMPTY.has(name)) normal[name] = normalize(field);
  }
  return normal;
}

export const textOf = (content: readonly Part[]): string =>
  content.flatMap(({ text }) => text ?? []).join("\n");
