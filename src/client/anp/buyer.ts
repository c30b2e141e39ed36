import type { Request } from "../../operations/index.ts";
import { signOffText } from "../../protocol/anp/acceptance.ts";
import { createSigner } from "../../protocol/crypto.ts";

/** The input of `anp.accept`. `offer` is the `event_hash` of the offer that the operator has read. */
export const signAcceptance = (
  aid: string,
  ownerKey: string,
  session: string,
  offer: string,
): Request<"anp.accept"> => ({
  session,
  offer,
  signature: createSigner(ownerKey).sign(signOffText(aid, session, offer)),
});
