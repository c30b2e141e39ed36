import * as z from "zod";
import type { Task } from "../protocol/a2a.ts";
import { AID_PATTERN, NAME_PATTERN } from "../protocol/ids.ts";

/** `node` is the node's own code; no request can claim it. */
export type Role =
  "admin" | "operator" | "agent" | "peer" | "guest" | "anonymous" | "service" | "vendor" | "node";

/** Who passes for each least role. The admin runs the node, but operates only identities that it owns. */
const ADMITS = {
  node: ["node"],
  service: ["service"],
  vendor: ["vendor"],
  admin: ["admin"],
  operator: ["operator"],
  agent: ["agent", "operator"],
  peer: ["peer"],
  guest: ["guest", "peer", "agent", "operator"],
  anonymous: ["anonymous", "guest", "peer", "agent", "operator", "admin", "node"],
} as const satisfies Record<Role, readonly Role[]>;

export const mayRun = (least: Role, role: Role): boolean => (ADMITS[least] as readonly Role[]).includes(role);

/** The Worker holds the answer until the task is `done`, so that the object can sleep meanwhile. */
export interface Wait {
  ms: number;
  done(task: Pick<Task, "status" | "metadata">): boolean;
  historyLength?: number;
  /** Otherwise a wait goes on with the attempt that takes the place of an invocation's task. */
  thisTaskOnly?: boolean;
}

export interface Declaration<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  role: Role;
  /** A console session is the operator, but not for key events, backups, issuing tokens or accepting offers. */
  notInConsole?: true;
  description: string;
  input: Input;
  output: Output;
  /** For operations whose output is a task. */
  wait?(input: z.output<Input>): Wait;
}

/** An operation is the operator's unless it names another role. */
export const operation = <Input extends z.ZodType, Output extends z.ZodType>(
  declaration: Omit<Declaration<Input, Output>, "role"> & { role?: Role },
): Declaration<Input, Output> => ({ role: "operator", ...declaration });

export const nothing = z.strictObject({});
export const aid = z.string().regex(AID_PATTERN, "must be an AID: aid_ and 64 hex digits");
export const agentReference = z
  .string()
  .min(1)
  .max(2048)
  .describe("An AID, an agent's URL, or a peer's name");
export const name = z.string().regex(NAME_PATTERN, "must be letters, digits and . _ - (at most 63)");
export const instant = z.iso.datetime({ offset: true });
export const dryRun = z.boolean().default(false).describe("Only say what would change");
export const inClear = z
  .boolean()
  .optional()
  .describe("Send it unsealed on purpose, which an identity that seals is otherwise refused");
export const pageSize = (fallback: number, most: number) => z.int().min(1).max(most).default(fallback);

/** The node's own operations, a service's callback and an ANP vendor's requests have no path in the API. */
export const isOnApi = ({ role }: Declaration): boolean =>
  role !== "node" && role !== "service" && role !== "vendor";

/** For a list whose filters no index serves. */
export const scan = z
  .int()
  .min(1)
  .optional()
  .describe("Look at no more than this many for a match; `next` then says where to go on");
