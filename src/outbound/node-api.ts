import { declarationOf, type OperationName, type Output, type Request } from "../operations/index.ts";
import { MIB } from "../protocol/bytes.ts";
import { Refusal } from "../protocol/refusal.ts";
import { type SigningIdentity, signRequest } from "../protocol/signed-request.ts";
import { SECOND_MS } from "../protocol/time.ts";
import type { Reach } from "../protocol/url-guard.ts";
import { validate } from "../protocol/validate.ts";
import { exchange, NoAnswer, refusalOfStatus } from "./link.ts";
import { readAnswer } from "./node-link.ts";

/** Runs an operation of another node, or of its identity `aid`. No answer is refused as `unavailable`. */
export async function callNode<Name extends OperationName>(
  { origin, aid, reach }: { origin: string; aid?: string; reach: Reach },
  who: SigningIdentity,
  name: Name,
  input: Request<Name>,
): Promise<Output<Name>> {
  const url = `${origin}/api/v1/${aid ? `agents/${aid}/` : ""}${name}`;
  const body = JSON.stringify(input);
  const headers = { "Content-Type": "application/json", ...signRequest(who, { method: "POST", url, body }) };
  const answer = await exchange({ url, headers, body, reach, timeoutMs: 15 * SECOND_MS }, MIB).catch(
    (error) => {
      throw error instanceof NoAnswer ? new Refusal("unavailable", error.message) : error;
    },
  );
  if (answer.status >= 400) throw refusalOfStatus(answer.status, url);
  return validate(declarationOf(name).output, readAnswer(answer.body), "bad_answer") as Output<Name>;
}
