import { dereference, type Schema, validate } from "@cfworker/json-schema";
import type { JsonObject } from "./json.ts";

const TYPES = new Set(["object", "array", "string", "number", "integer", "boolean", "null"]);

/** Returns why arguments fail the schema, or undefined. */
export type ArgsCheck = (args: JsonObject) => string | undefined;

/** Throws for a schema that would fail, or silently pass everything, once calls arrive. */
export function compileInputSchema(source: JsonObject): ArgsCheck {
  // The library annotates the schema that it is given.
  const schema = structuredClone(source) as Schema;
  const lookup = dereference(schema);
  for (const node of Object.values(lookup)) if (typeof node === "object") checkNode(node, lookup);
  const check: ArgsCheck = (args) => {
    const error = validate(args, schema, "2020-12", lookup).errors.at(-1);
    return error && `${error.instanceLocation.replace("#", "args")}: ${error.error}`;
  };
  try {
    for (const node of Object.values(lookup)) validate({}, node, "2020-12", lookup);
  } catch {
    throw new Error('cannot be evaluated; does a "$ref" lead back to itself?');
  }
  return check;
}

function checkNode(node: Schema, lookup: Record<string, unknown>): void {
  if (node.__absolute_ref__ && !(node.__absolute_ref__ in lookup)) {
    throw new Error(`"$ref" ${node.$ref} does not point inside the schema`);
  }
  const unknownType = [node.type ?? []].flat().find((type) => !TYPES.has(type));
  if (unknownType) throw new Error(`${JSON.stringify(unknownType)} is not a JSON Schema type`);
  for (const pattern of [node.pattern ?? [], Object.keys(node.patternProperties ?? {})].flat()) {
    new RegExp(pattern, "u");
  }
}
