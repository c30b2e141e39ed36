import * as z from "zod";
import { declarationOf, type OperationName, type Output, type Request } from "../operations/index.ts";
import { MIB } from "../protocol/bytes.ts";
import { ORIGIN_HEADER } from "../protocol/ids.ts";
import { Refusal } from "../protocol/refusal.ts";
import { type SigningIdentity, signRequest } from "../protocol/signed-request.ts";
import { SECOND_MS } from "../protocol/time.ts";
import type { Reach } from "../protocol/url-guard.ts";
import { validate } from "../protocol/validate.ts";
import { type Answer, exchange, NoAnswer, readAnswer, refusalOfStatus } from "./link.ts";

/** The refusals whose words are worth passing on. */
const explained = z.object({
  error: z.object({
    code: z.enum(["bad_request", "forbidden", "not_found", "conflict", "too_large"]),
    message: z.string().max(1000),
  }),
});

function refusalIn({ status, body }: Answer, url: string): Refusal {
  const error = explained.safeParse(readAnswer(body)).data?.error;
  return error
    ? new Refusal(error.code, `${new URL(url).host} says: ${error.message}`)
    : refusalOfStatus(status, url);
}

interface Place {
  origin: string;
  aid?: string;
  reach: Reach;
  onMoved?(to: string): Promise<void>;
}

/** The origin that a node says that it has now, if that is not the one that it was asked at. */
export function newOriginIn({ headers }: Answer, asked: string): string | undefined {
  const origin = URL.parse(headers.get(ORIGIN_HEADER) ?? "")?.origin;
  return origin === asked ? undefined : origin;
}

/** Runs an operation of another node, or of its identity `aid`. No answer is refused as `unavailable`. */
export async function callNode<Name extends OperationName>(
  { origin, aid, reach, onMoved }: Place,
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
  if (answer.status >= 400) throw refusalIn(answer, url);
  const moved = newOriginIn(answer, origin);
  if (moved) await onMoved?.(moved);
  return validate(declarationOf(name).output, readAnswer(answer.body), "bad_answer") as Output<Name>;
}
