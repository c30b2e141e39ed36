// What an identity signs for others to keep: an EdDSA JWS whose header carries the signer's key history,
// so that it verifies with nothing beside it.
import * as z from "zod";
import { recode } from "./bytes.ts";
import { type Signer, verifySignature } from "./crypto.ts";
import { canonicalJson, parseJson } from "./json.ts";
import { type KeyHistory, verifyKeyHistory } from "./key-history.ts";
import { notVerified } from "./refusal.ts";
import { validate } from "./validate.ts";

export interface Verified<Claims> {
  claims: Claims;
  /** The signer's keys as the statement carries them. */
  history: KeyHistory;
}

const encodePart = (value: unknown): string => recode(canonicalJson(value), "utf8", "base64url");
const decodePart = (text: string): unknown => parseJson(recode(text, "base64url", "utf8"));

/** The type is signed, so that one kind of statement cannot pass for another. `author` is for messages. */
export function statementKind<Claims extends { iss: string }>(
  name: string,
  author: string,
  schema: z.ZodType<Claims>,
) {
  const typ = `postern-${name.replace(" ", "-")}+jwt`;
  const headerSchema = z.object({ alg: z.literal("EdDSA"), typ: z.literal(typ), keys: z.string() });
  const headerOf = (keys: string) => encodePart({ alg: "EdDSA", typ, keys });
  return {
    signer(history: KeyHistory, signer: Signer): (claims: Claims) => string {
      const header = headerOf(history.encoded);
      return (claims) => {
        const signed = `${header}.${encodePart(claims)}`;
        return `${signed}.${signer.sign(signed)}`;
      };
    },

    /** Whether a text says that it is of this kind. Only `verify` makes that worth anything. */
    isNamedIn: (text: string): boolean =>
      recode(text.split(".", 1).join(), "base64url", "utf8").includes(`"${typ}"`),

    /** Both parts are canonical JSON, so a statement can be put together again, byte for byte. */
    assemble: (keys: string, claims: Claims, signature: string): string =>
      `${headerOf(keys)}.${encodePart(claims)}.${signature}`,

    verify(statement: string): Verified<Claims> {
      const [, header, payload, signature] = /^([\w-]+)\.([\w-]+)\.([\w-]+)$/.exec(statement) ?? [];
      if (!header || !payload || !signature) throw notVerified(`The ${name} is not a compact JWS.`);
      const history = verifyKeyHistory(validate(headerSchema, decodePart(header), "not_verified").keys);
      if (!verifySignature(history.current.signing_key, `${header}.${payload}`, signature))
        throw notVerified(`The ${name}'s signature does not hold.`);
      const claims = validate(schema, decodePart(payload), "not_verified");
      if (claims.iss !== history.aid)
        throw notVerified(`The ${name} was not signed by the ${author} that it names.`);
      return { claims, history };
    },
  };
}
