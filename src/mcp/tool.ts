import type * as z from "zod";
import type { Client } from "../client/client.ts";
import type { OperationOf } from "../operations/index.ts";
import type { JsonObject } from "../protocol/json.ts";

type Reachable = OperationOf<"identity"> | OperationOf<"directory">;

/** Runs an operation with the agent's token: inside the Worker, or over HTTP from the agent's machine. */
export type Run<Names extends Reachable = Reachable> = Client<Names>["run"];

/** What a call does, for the client that decides whether to ask its user first. */
export const ANNOTATIONS = {
  reads: { readOnlyHint: true, destructiveHint: false, idempotentHint: true },
  adds: { readOnlyHint: false, destructiveHint: false, idempotentHint: false },
  /** Spends credits or ends a task, which cannot be undone. */
  commits: { readOnlyHint: false, destructiveHint: true, idempotentHint: false },
};

/** How a result that is too large for one answer is read in pieces. */
export interface Pieces {
  /** Repeated with every piece. */
  head: JsonObject;
  /** What is cut up. */
  body: JsonObject;
  /** A call that only reads, and whose `body` is this one. */
  source: { tool: string; arguments: JsonObject };
}

export interface Tool<
  Names extends Reachable = Reachable,
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodObject = z.ZodObject,
> {
  title: string;
  description: string;
  effect: keyof typeof ANNOTATIONS;
  /** All that `call` can run. */
  operations: Names[];
  /** What in a result another agent may have written. Leave it out only if nothing is. */
  untrusted?: string;
  /** A tool with a `limit` gets a lower one while its result is too large. */
  input: Input;
  output: Output;
  call(run: Run<NoInfer<Names>>, input: z.output<Input>): Promise<z.output<Output>>;
  /** It does more than read, but what gives a large result can be repeated for each piece. */
  readsOn?: true;
  /** A tool that only reads needs none: it is called again for each piece. */
  pieces?(output: z.output<Output>, input: z.output<Input>): Pieces;
}

export const tool = <Names extends Reachable, Input extends z.ZodObject, Output extends z.ZodObject>(
  definition: Tool<Names, Input, Output>,
) => definition as unknown as Tool;
