// The buyer host of ANP/0.1 (section 6).
import { Hono } from "hono";
import { cors } from "hono/cors";
import * as z from "zod";
import { callObject, THE_NODE } from "../../durable-objects/runtime/call-object.ts";
import type { Input, OperationName, OperationOf } from "../operations/index.ts";
import {
  ANP,
  API_BASE,
  move as moveFormat,
  registration,
  type SessionTarget,
  sessionRequest,
} from "../protocol/anp/formats.ts";
import { aidOfHandle } from "../protocol/anp/negotiation.ts";
import {
  ANP_PROFILE,
  authorshipText,
  fingerprintOf,
  payloadHash,
  registrationText,
} from "../protocol/anp/signing.ts";
import { verifySignature } from "../protocol/crypto.ts";
import { parseJson } from "../protocol/json.ts";
import { notVerified, REFUSAL_STATUS, Refusal, unauthorized } from "../protocol/refusal.ts";
import { verifySigned } from "../protocol/signed-request.ts";
import { addressGroup } from "../protocol/url-guard.ts";
import { validate } from "../protocol/validate.ts";
import { asRefusal } from "./errors.ts";
import { type App, type AppContext, originOf, readBody } from "./request.ts";

const WELL_KNOWN = "/.well-known/anp.json";

/** Any page may call: a request carries its own proof, and no cookie counts. */
const anyOrigin = cors({
  allowMethods: ["GET", "POST"],
  allowHeaders: ["content-type", "x-anp-agent", "x-anp-timestamp", "x-anp-nonce", "x-anp-signature"],
  maxAge: 86_400,
});

const submission = z.looseObject({ signature: z.string() });

const answer = (body: object, status = 200): Response =>
  Response.json({ ...body, protocol: ANP }, { status });

const asNode = <Name extends OperationName>(
  context: AppContext,
  object: string,
  name: Name,
  input: Input<Name>,
) =>
  callObject(context.env, object, name, { credential: { kind: "node" }, origin: originOf(context) }, input);

const addressOf = ({ req }: AppContext): string => addressGroup(req.header("cf-connecting-ip") ?? "");

/** The hub counts the address first, so nothing is served while it cannot. An unknown id reaches no other object. */
async function signedVendor(context: AppContext) {
  const { req, env } = context;
  const body = await readBody(context);
  const agent_id = req.header("x-anp-agent") ?? "";
  const { public_key: key, status } = await asNode(context, THE_NODE, "anp.admit", {
    address: addressOf(context),
    agent_id,
  });
  const request = { method: req.method, urls: [req.url], body };
  const nonce = verifySigned(
    ANP_PROFILE,
    (name) => req.header(name),
    request,
    Date.now(),
    (claim) => ({
      key,
      signedBy: claim.nonce,
    }),
  );
  if (!status) throw unauthorized();
  const envelope = { credential: { kind: "vendor", key, nonce }, origin: originOf(context) } as const;
  const run = <Name extends OperationOf<"vendor">>(name: Name, input: Input<Name>) =>
    callObject(env, agent_id, name, envelope, input);
  return { key, status, body, run };
}

async function buyerAt(context: AppContext, target: SessionTarget, verified: boolean) {
  if ("sandbox" in target) return "sandbox";
  const aid = verified && aidOfHandle(target.org_handle);
  if (!aid) return "unknown";
  try {
    return { aid, ...(await asNode(context, aid, "anp.invitation", { handle: target.org_handle })) };
  } catch (error) {
    // Whatever an identity refuses for is its own affair; only a fault of the node's is passed on.
    if (error instanceof Refusal && REFUSAL_STATUS[error.code] < 500) return "unknown";
    throw error;
  }
}

const endpoints = new Hono<App>()
  .use(anyOrigin)
  .post("/register", async (context) => {
    const body = await readBody(context);
    const address = addressOf(context);
    await asNode(context, THE_NODE, "anp.admit", { address });
    const { proof, ...claimed } = validate(registration, parseJson(body));
    if (!verifySignature(claimed.public_key, registrationText(claimed.public_key), proof)) {
      throw notVerified("proof is not this key's signature over the registration string.");
    }
    const { agent_id, fingerprint, status } = await asNode(context, THE_NODE, "anp.register", {
      ...claimed,
      address,
    });
    return answer({ agent_id, fingerprint, status });
  })
  .post("/sessions", async (context) => {
    const { status, body, run } = await signedVendor(context);
    const { target, envelope } = validate(sessionRequest, parseJson(body));
    return answer(
      await run("vendor.open", { envelope, buyer: await buyerAt(context, target, status === "verified") }),
    );
  })
  .post("/sessions/:id/events", async (context) => {
    const { key, body, run } = await signedVendor(context);
    const { signature, ...given } = validate(submission, parseJson(body));
    const move = validate(moveFormat, given);
    const payload_hash = payloadHash(move.payload);
    if (!verifySignature(key, authorshipText(move.kind, payload_hash), signature)) {
      throw notVerified("signature is not this agent's over the kind and the payload's canonical JSON.");
    }
    return answer(
      await run("vendor.append", { session: context.req.param("id"), move, payload_hash, signature }),
    );
  })
  .get("/sessions/:id", async (context) => {
    const { run } = await signedVendor(context);
    const session = await run("vendor.status", { session: context.req.param("id") });
    // The specification names the two fields but not their place, and clients look in either.
    return answer({ session, event_count: session.event_count, chain_head: session.chain_head });
  })
  .get("/sessions/:id/log", async (context) => {
    const { run } = await signedVendor(context);
    return answer(await run("vendor.log", { session: context.req.param("id") }));
  })
  .all("*", () => {
    throw new Refusal("not_found", `${ANP} has no such endpoint.`);
  })
  .onError((error) => {
    const refusal = asRefusal(error);
    return answer({ error: refusal }, REFUSAL_STATUS[refusal.code]);
  });

export const anp = new Hono<App>()
  .route(API_BASE, endpoints)
  .use(WELL_KNOWN, anyOrigin)
  .get(WELL_KNOWN, async (context) => {
    const { public_key, created_at } = await asNode(context, THE_NODE, "anp.host_key", {});
    const key = { public_key, fingerprint: fingerprintOf(public_key), roles: ["events"] };
    const platform_keys = [{ ...key, valid_from: created_at, valid_to: null }];
    context.header("cache-control", "public, max-age=3600");
    return context.json({ protocol_versions: [ANP], api_base: API_BASE, platform_keys });
  });
