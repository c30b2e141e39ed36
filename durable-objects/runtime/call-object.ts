import {
  declarationOf,
  type Input,
  isShared,
  type OperationName,
  type Output,
} from "../../src/operations/index.ts";
import { asLaterStep, refusalOfLimit } from "../../src/protocol/platform-limits.ts";
import { Refusal, type Result, unwrap } from "../../src/protocol/refusal.ts";
import type { Envelope } from "./caller.ts";
import type { Env, ObjectStub } from "./env.ts";
import { logFault } from "./log.ts";

/** The name of each object that exists once on a node. */
export const THE_NODE = "node";

export const stubOf = (env: Env, operation: OperationName, objectName: string): ObjectStub =>
  env[declarationOf(operation).object.toUpperCase() as "IDENTITY"].getByName(objectName);

/** Runs an operation on this node. `objectName` is an AID, or `THE_NODE`; a shared object goes by `input.id`. */
export async function callObject<Name extends OperationName>(
  env: Env,
  objectName: string,
  operation: Name,
  envelope: Envelope,
  input: Input<Name>,
): Promise<Output<Name>> {
  const name = isShared(declarationOf(operation).object) ? (input as { id: string }).id : objectName;
  return runOn(stubOf(env, operation, name), operation, envelope, input) as Promise<Output<Name>>;
}

export async function runOn(stub: ObjectStub, ...request: Parameters<ObjectStub["run"]>): Promise<unknown> {
  const [operation, envelope] = request;
  let result: Result<unknown>;
  try {
    result = await stub.run(...request);
  } catch (error) {
    logFault("object_unreachable", error, { operation, object: stub.name });
    // An object can also be reset for a limit after it has acted, so none of these proves that it did not.
    throw (
      refusalOfLimit(error, false) ??
      new Refusal("unavailable", "The node was interrupted or overloaded; the request may have taken effect.")
    );
  }
  // What the node asks for itself is one step of some request, and may not be the first.
  if ("refusal" in result && envelope.credential.kind === "node")
    throw asLaterStep(Refusal.from(result.refusal));
  return unwrap(result);
}
