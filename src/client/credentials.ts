import type { Payer } from "../protocol/authorization.ts";
import { createSigner } from "../protocol/crypto.ts";
import { incept } from "../protocol/key-history.ts";
import { type RequestFacts, type SigningIdentity, signRequest } from "../protocol/signed-request.ts";

/** The headers that prove who sends one request. */
export type Credentials = (request: RequestFacts) => Record<string, string>;

export const anonymous: Credentials = () => ({});

/** An agent token or a guest token. */
export const bearer =
  (token: string): Credentials =>
  () => ({ authorization: `Bearer ${token}` });

export const signedAs =
  (who: SigningIdentity): Credentials =>
  (request) =>
    signRequest(who, request);

export const asAdmin = (adminKey: string): Credentials =>
  signedAs({ role: "admin", signer: createSigner(adminKey) });

export const asOperator = (aid: string, ownerKey: string): Credentials =>
  signedAs({ role: "operator", aid, signer: createSigner(ownerKey) });

/** A peer with no node: the one key owns and signs, and the same key always gives the same AID. */
export function barePeer(privateKey: string): { aid: string; credentials: Credentials; payer: Payer } {
  const signer = createSigner(privateKey);
  const history = incept(signer, signer);
  return {
    aid: history.aid,
    credentials: signedAs({ role: "peer", history, signer }),
    payer: { history, signer },
  };
}
