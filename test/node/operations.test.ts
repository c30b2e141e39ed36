// Walks every declared operation, so a new one is covered as soon as it is declared.

import { type Schema, Validator } from "@cfworker/json-schema";
import { afterAll, describe, expect, test } from "vitest";
import {
  anonymous,
  asAdmin,
  asOperator,
  bearer,
  type Credentials,
  newIdentity,
  uploadPart,
} from "../../src/client/index.ts";
import { exchange } from "../../src/client/transport.ts";
import { isOnApi, type Role } from "../../src/operations/declare.ts";
import { declarations, type LocatedDeclaration } from "../../src/operations/index.ts";
import { jsonSchemaOf } from "../../src/operations/openapi.ts";
import { custodyProof, THE_HUB } from "../../src/protocol/backup.ts";
import { sha256 } from "../../src/protocol/crypto.ts";
import { secretFingerprint } from "../../src/protocol/health.ts";
import { isObject, type JsonObject } from "../../src/protocol/json.ts";
import type { Result } from "../../src/protocol/refusal.ts";
import { consoleOf } from "../console/session.ts";
import { peerOf, rowsOf } from "../support/calls.ts";
import { TestNode } from "../support/node.ts";
import { serving, startService } from "../support/service.ts";

const [node, service] = await Promise.all([TestNode.start(), startService()]);
const identity = await node.identity("provider", serving("work", service.url));
const peer = peerOf(identity.url);
const callers = {
  anonymous,
  peer: peer.credentials,
  guest: bearer((await identity.run("guests.add", { name: "guest" })).token),
  agent: bearer((await identity.run("token.new", {})).token),
  admin: asAdmin(node.adminKey),
  operator: asOperator(identity.aid, identity.ownerKey),
};
const task = await peer.call("work", {});
const storedFile = async (name: string) => ({ file: (await uploadPart(identity, Buffer.from(name))).url });
// An open task, so that `identity.remove` leaves the identity for the operations after it.
await identity.run("task.delegate", { to: identity.aid, text: "Stay open." });
const { code: invite } = await node.admin.run("invite.new", {});

afterAll(() => Promise.all([node.stop(), service.stop()]));

/** Stated apart from the node's own table, so that a change to that one is noticed. */
const PASSES: Partial<Record<Role, string[]>> = {
  admin: ["admin"],
  operator: ["operator"],
  agent: ["agent", "operator"],
  peer: ["peer"],
  guest: ["guest", "peer", "agent", "operator"],
  anonymous: Object.keys(callers),
};

const TEXTS = [
  "sample",
  identity.aid,
  task.id,
  "0".repeat(64),
  "A".repeat(43),
  "30d",
  `job_${"0".repeat(32)}`,
  "2027-01-01T00:00:00Z",
];

/** The least that a schema asks for. */
function sample(schema: Schema): unknown {
  const [variant] = schema.anyOf ?? schema.oneOf ?? [];
  if (variant) return sample(variant);
  if (schema.const !== undefined || schema.enum) return schema.const ?? schema.enum?.[0];
  if (schema.type === "string") return TEXTS.find((text) => new RegExp(schema.pattern ?? "").test(text));
  if (schema.type === "integer" || schema.type === "number") return Math.max(schema.minimum ?? 1, 1);
  if (schema.type === "boolean") return false;
  if (schema.type === "array")
    return Array.from({ length: schema.minItems ?? 0 }, () => sample(schema.items as Schema));
  return Object.fromEntries(
    (schema.required ?? []).map((key) => [key, sample(schema.properties?.[key] as Schema)]),
  );
}

const nodeSecret = String(node.variables.POSTERN_NODE_SECRET);
const proof = custodyProof(nodeSecret, String(node.variables.POSTERN_ADMIN_KEY));

/** For the operations that ask for more than their schema can say, or that `sample` would not get far in. */
const INPUTS: Record<string, JsonObject> = {
  "backup.read": { proof, object: THE_HUB },
  "secret.rewrap": { fingerprint: secretFingerprint(nodeSecret) },
  "identity.adopt": { proof, aid: identity.aid, name: "provider" },
  "restore.check": { proof, object: THE_HUB, version: 1 },
  "restore.load": { proof, object: THE_HUB, backup: "none", version: 1, index: 0, page: "" },
  "restore.open": {
    proof,
    object: THE_HUB,
    backup: "none",
    pages: 1,
    taken_at: "2027-01-01T00:00:00Z",
    doubtful: [],
  },
  "identity.create": newIdentity({ name: "another" }).founding,
  "identity.join": { ...newIdentity({ name: "invited" }).founding, invite },
  "identity.suspend": { aid: identity.aid, suspended: false },
  "task.delegate": { to: identity.aid, capability: "work" },
  "task.message": { id: task.id, text: "Hello" },
  "message.send": { to: identity.aid, text: "Hello" },
  "broadcast.send": { to: [identity.aid], text: "Hello" },
  "invoke.run": { slot: "absent" },
  "invoke.pay": { slot: "absent" },
  "transfer.create": { to: identity.aid, amount: "1", currency: "USD", method: "usdc" },
  "transfer.confirm": { id: `tr_${"0".repeat(32)}`, reference: "0x1" },
  "transfer.ack": { id: `tr_${"0".repeat(32)}` },
  "transfer.notice": {
    id: `tr_${"0".repeat(32)}`,
    terms: { amount: "1", currency: "USD", method: "usdc" },
    reference: "0x1",
  },
  "capability.test": { id: "work" },
  "capability.resume": { id: "work" },
  "task.get": { id: task.id },
  "task.files": { id: task.id },
  "blob.get": await storedFile("get"),
  "blob.extend": { ...(await storedFile("extend")), days: 1, dry_run: true },
  "blob.revoke": await storedFile("revoke"),
  "blob.delete": await storedFile("delete"),
  "task.wait": { id: task.id },
  "a2a.get": { id: task.id },
  "a2a.send": {
    message: { messageId: "1", role: "ROLE_USER", parts: [{ text: "Hello" }] },
    configuration: { returnImmediately: true },
  },
  "peers.set": { aid: peerOf(identity.url).aid, list: "allow" },
};

const pathOf = (name: string, { object }: LocatedDeclaration, aid = identity.aid) =>
  `/api/v1/${object === "identity" ? `agents/${aid}/` : ""}${name}`;

const inputOf = (name: string, { input }: LocatedDeclaration) =>
  INPUTS[name] ?? sample(jsonSchemaOf(input, "input") as Schema);

function run(name: string, declaration: LocatedDeclaration, credentials: Credentials) {
  const json = inputOf(name, declaration);
  expect(declaration.input.safeParse(json).error, `Give ${name} an entry in INPUTS.`).toBeUndefined();
  return exchange({ method: "POST", url: node.origin + pathOf(name, declaration), json, credentials });
}

const openApi = await (await fetch(`${node.origin}/api/v1/openapi.json`)).json();
const inOpenApi = (...path: string[]) =>
  path.reduce((at, key) => (isObject(at) ? at[key] : undefined), openApi);
const offered = [...declarations].filter(([, declaration]) => isOnApi(declaration));

test("a stranger who tries every operation writes no row", async () => {
  const before = await rowsOf(node, identity.aid);
  for (const [name, declaration] of offered.filter(([, { object }]) => object === "identity")) {
    await Promise.all(
      [anonymous, peerOf(identity.url).credentials].map((who) => run(name, declaration, who)),
    );
    expect(await node.sql(identity.aid, "SELECT * FROM nonces"), name).toEqual(before.nonces);
  }
  expect(await rowsOf(node, identity.aid)).toEqual(before);
});

test("nothing that widens trust is open to an agent", () => {
  // With `token.rotate` an agent trades its own token for one of the same authority.
  const widening =
    /^(config\.apply|inbound\.(policy|approve)|peers\.(set|remove)|payments\.(set|pay)|payees\.add|invoke\.pay|wallet\.set|transfer\.ack|seal\.|anp\.(enable|release|accept)|token\.(?!rotate)|guests\.)/;
  const roles = offered.filter(([name]) => widening.test(name)).map(([, { role }]) => role);
  expect(new Set(roles)).toEqual(new Set(["operator"]));
});

test("a console session is the operator, but for key events, issuing tokens and accepting offers", async () => {
  const operated = await node.identity("operated");
  await operated.run("task.delegate", { to: operated.aid, text: "Stay open." });
  const { secret } = await consoleOf(operated);
  const envelope = { origin: node.origin, credential: { kind: "console", hash: sha256(secret) } };
  // The pages run only some operations, so this asks the object itself, as they do.
  const objects = await node.runtime.getDurableObjectNamespace("IDENTITY");
  const object = objects.get(objects.idFromName(operated.aid)) as unknown as {
    run(name: string, envelope: object, input: unknown): Promise<Result<unknown>>;
  };
  const withheld: string[] = [];
  for (const [name, declaration] of offered.filter(([, { object }]) => object === "identity")) {
    const given = name === "console.revoke" ? { id: "another" } : inputOf(name, declaration);
    const result = await object.run(name, envelope, declaration.input.parse(given));
    const code = "refusal" in result ? result.refusal.code : undefined;
    expect(code, name).not.toBe("unauthorized");
    if (!PASSES[declaration.role]?.includes("operator")) expect(code, name).toBe("forbidden");
    else if (code === "forbidden") withheld.push(name);
  }
  expect(withheld.sort()).toEqual([
    "anp.accept",
    "backup.identity",
    "console.open",
    "guests.add",
    "keys.prepare",
    "keys.rotate",
    "restore.declare",
    "seal.publish",
    "seal.withdraw",
    "token.new",
    "token.rotate",
  ]);
});

describe("each operation", () => {
  test.each(offered)(
    "%s is refused below its role, and answers as OpenAPI says",
    async (name, declaration) => {
      const responses = ["paths", pathOf(name, declaration, "{aid}"), "post", "responses"];
      const passing = PASSES[declaration.role] ?? [];
      for (const [role, credentials] of Object.entries(callers)) {
        const { status, answer } = await run(name, declaration, credentials);
        if (name === "token.rotate" && status === 200) callers.agent = bearer(String(answer.token));
        const response = status === 200 ? [...responses, "200"] : ["components", "responses", "Refusal"];
        const schema = inOpenApi(...response, "content", "application/json", "schema") as Schema;
        expect(new Validator(schema, "2020-12").validate(answer).errors, role).toEqual([]);
        expect(status, role).toBeLessThan(500);
        if (!passing.includes(role)) expect([401, 403], role).toContain(status);
        else if (role === declaration.role) expect([401, 403], role).not.toContain(status);
      }
    },
  );

  test.each([...declarations].filter(([, declaration]) => !isOnApi(declaration)))(
    "%s is the node's own, and has no path",
    async (name, declaration) => {
      const url = node.origin + pathOf(name, declaration);
      for (const credentials of Object.values(callers)) {
        expect(await exchange({ method: "POST", url, json: {}, credentials })).toMatchObject({ status: 404 });
      }
      expect(inOpenApi("paths", pathOf(name, declaration, "{aid}"))).toBeUndefined();
    },
  );
});
