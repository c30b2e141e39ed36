// What every transport does first: bound the body, and establish who sent it.
import type { Context } from "hono";
import type { Credential, Envelope } from "../../durable-objects/runtime/caller.ts";
import type { Env } from "../../durable-objects/runtime/env.ts";
import type { Input, OperationName, Output } from "../operations/index.ts";
import { MIB, readAtMost } from "../protocol/bytes.ts";
import { sha256 } from "../protocol/crypto.ts";
import { AID_PATTERN, ORIGIN_HEADER } from "../protocol/ids.ts";
import { noSuchIdentity, Refusal, unauthorized } from "../protocol/refusal.ts";
import { SIGNATURE_HEADER, type SignedBy, verifyRequest } from "../protocol/signed-request.ts";
import { addressGroup, isLoopback } from "../protocol/url-guard.ts";

export type App = { Bindings: Env };
export type AppContext = Context<App>;

const MAX_BODY_BYTES = 2 * MIB;

/** A request whose sender is established, and the object that it is for. */
export interface Session {
  env: Env;
  /** An AID, or `THE_NODE`. */
  objectName: string;
  envelope: Envelope;
}

export type WorkerHandlers<Names extends OperationName = OperationName> = {
  [Name in Names]: (session: Session, input: Input<Name>) => Promise<Output<Name>>;
};

export async function readBody({ req }: AppContext): Promise<Uint8Array> {
  const body = await readAtMost(req.raw, MAX_BODY_BYTES);
  if (!body) throw new Refusal("too_large", `A request body may take ${MAX_BODY_BYTES / MIB} MiB at most.`);
  return body;
}

export const originOf = ({ env, req }: AppContext): string =>
  new URL(env.POSTERN_PUBLIC_ORIGIN || req.url).origin;

export function originHint(context: AppContext): Record<string, string> | undefined {
  if (!context.env.POSTERN_PUBLIC_ORIGIN) return undefined;
  const origin = originOf(context);
  if (context.req.url.startsWith(`${origin}/`)) return undefined;
  // A caller on the same machine as a published local node has the shorter way already.
  const isShortcut = isLoopback(new URL(context.req.url)) && !isLoopback(new URL(origin));
  return isShortcut ? undefined : { [ORIGIN_HEADER]: origin };
}

export function aidOf({ req }: AppContext): string {
  const aid = req.param("aid") ?? "";
  if (!AID_PATTERN.test(aid)) throw noSuchIdentity();
  return aid;
}

/** Cloudflare routes by host, but a local node gets whatever Host its caller writes. */
export function ownUrls({ env, req }: AppContext): string[] {
  const url = new URL(req.url);
  const urls = !env.POSTERN_LOCAL || isLoopback(url) ? [url.href] : [];
  if (env.POSTERN_PUBLIC_ORIGIN)
    urls.push(new URL(env.POSTERN_PUBLIC_ORIGIN).origin + url.pathname + url.search);
  return urls;
}

function credentialOfSignature(env: Env, { nonce, ...signer }: SignedBy): Credential {
  if (signer.role === "peer") return { kind: "peer", aid: signer.aid, keys: signer.keys, nonce };
  if (signer.role === "operator") return { kind: "owner", aid: signer.aid, key: signer.key, nonce };
  if (signer.key !== env.POSTERN_ADMIN_KEY) throw unauthorized();
  return { kind: "admin", nonce };
}

export function bearerToken({ req }: AppContext): string {
  const token = /^Bearer +(\S+)$/i.exec(req.header("authorization") ?? "")?.[1];
  if (!token) throw unauthorized();
  return token;
}

/** Bad credentials are refused, never taken for none. */
function credentialOf(context: AppContext, body: Uint8Array): Credential {
  const { env, req } = context;
  const { headers, method } = req.raw;
  if (headers.has(SIGNATURE_HEADER) || headers.has("x-postern-agent")) {
    const signedBy = verifyRequest(
      (name) => headers.get(name),
      { method, body, urls: ownUrls(context) },
      Date.now(),
    );
    return credentialOfSignature(env, signedBy);
  }
  if (headers.has("authorization")) return { kind: "bearer", hash: sha256(bearerToken(context)) };
  return { kind: "anonymous", address: addressGroup(headers.get("cf-connecting-ip") ?? "") };
}

export const sessionAs = (context: AppContext, objectName: string, credential: Credential): Session => ({
  env: context.env,
  objectName,
  envelope: { credential, origin: originOf(context) },
});

export const openSession = (context: AppContext, objectName: string, body: Uint8Array): Session =>
  sessionAs(context, objectName, credentialOf(context, body));
