// Walks every declared operation, so a new one is covered as soon as it is declared.
import type { Schema } from "@cfworker/json-schema";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Agent, asAdmin, asOperator, barePeer, newPrivateKey } from "../../src/client/index.ts";
import { isOnApi } from "../../src/operations/declare.ts";
import { declarations, type LocatedDeclaration } from "../../src/operations/index.ts";
import { jsonSchemaOf } from "../../src/operations/openapi.ts";
import { custodyProof } from "../../src/protocol/backup.ts";
import { isObject } from "../../src/protocol/json.ts";
import { REFUSAL_STATUS } from "../../src/protocol/refusal.ts";
import { startBed } from "./bed.ts";
import { fromSchema } from "./from-schema.ts";
import { jsonText, mutation, runs } from "./mutations.ts";

const { node, seller, buyer, ids, likely, probe, stop } = await startBed();
afterAll(stop);

const peer = barePeer(newPrivateKey());
await seller.run("peers.set", { aid: peer.aid, list: "allow" });
const { POSTERN_NODE_SECRET = "", POSTERN_ADMIN_KEY = "" } = node.variables;
const values = {
  ...likely,
  proof: [custodyProof(POSTERN_NODE_SECRET, POSTERN_ADMIN_KEY)],
  config: [await seller.run("config.show", {})],
};

/** What `id` most likely names, by the start of the operation's name. */
const IDS = Object.entries({
  task: [ids.open, ids.free],
  capability: ["free"],
  notify: [ids.notice],
  review: [ids.paid],
  transfer: [ids.transfer],
  job: [ids.job],
  subnet: [ids.subnet],
  a2a: [(await new Agent(seller.url, peer.credentials).call("free", {})).id],
});

function valuesFor(name: string) {
  const id = IDS.find(([start]) => name.startsWith(start))?.[1];
  return id ? { ...values, id, taskId: id, others: Object.values(ids) } : values;
}

/** These take away what the others work on, so they come last, in this order. */
const ENDINGS = [
  /\.(cancel|delete|revoke|disable|pause|leave)$/,
  /^(config\.apply|peers\.(set|remove))$/,
  /^(identity\.(remove|suspend)|restore\.(load|open))$/,
  /^keys\.prepare$/,
];
const turnOf = (name: string) => ENDINGS.findLastIndex((pattern) => pattern.test(name));

/** A wait that was asked for is no hang, so none is. */
function withoutWait(input: unknown, schema: Schema): unknown {
  if (!isObject(input)) return input;
  if (schema.properties?.wait_ms) return { ...input, wait_ms: 0 };
  const configuration = { ...Object(input.configuration), returnImmediately: true };
  return schema.properties?.configuration ? { ...input, configuration } : input;
}

function callersOf({ role, object }: LocatedDeclaration) {
  return [seller, buyer].map(({ aid, ownerKey }) => {
    const asPeer = role === "peer" || (role === "anonymous" && (object !== "identity" || aid === seller.aid));
    const own = asPeer ? peer.credentials : asOperator(aid, ownerKey);
    return {
      base: object === "identity" ? `/api/v1/agents/${aid}/` : "/api/v1/",
      credentials: role === "admin" ? asAdmin(node.adminKey) : own,
    };
  });
}

const offered = [...declarations]
  .filter(([, declaration]) => isOnApi(declaration))
  .sort(([one], [other]) => turnOf(one) - turnOf(other));
const answered = new Set<string>();

test.each(offered)("%s answers any input, or refuses it with a code", async (name, declaration) => {
  const schema = jsonSchemaOf(declaration.input, "input") as Schema;
  const inputs = fc
    .tuple(
      fromSchema(schema, valuesFor(name)),
      fc.oneof({ weight: 2, arbitrary: fc.constant(null) }, mutation),
    )
    .map(([input, mutate]) => jsonText(withoutWait(mutate ? mutate(input) : input, schema)));
  const callers = fc.constantFrom(...callersOf(declaration));
  const fields = Object.keys(schema.properties ?? {}).length;
  await fc.assert(
    fc.asyncProperty(fc.noBias(inputs), callers, async (body, { base, credentials }) => {
      const { status, text } = await probe({ path: base + name, body, credentials });
      if (status === 200) answered.add(name);
      else expect(REFUSAL_STATUS).toHaveProperty(JSON.parse(text).error.code, status);
    }),
    // The node keeps what it is sent, so a smaller input would not meet the same node.
    { ...runs(fields === 0 ? 1 : 3 + 2 * fields, name), endOnFailure: true },
  );
});

test("the inputs are good enough to make most operations act", () => {
  expect(answered.size).toBeGreaterThan(offered.length / 2);
});
