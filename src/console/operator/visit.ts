// A request to the console: whose session it is, and whether a form came from the console's own page.
import { getCookie, setCookie } from "hono/cookie";
import type { Output } from "../../operations/index.ts";
import { toText } from "../../protocol/bytes.ts";
import { sha256 } from "../../protocol/crypto.ts";
import { aidOfToken } from "../../protocol/ids.ts";
import { Refusal, unauthorized } from "../../protocol/refusal.ts";
import { type AppContext, ownUrls, readBody, sessionAs } from "../../routes/request.ts";
import { filled, type Run, runner } from "../run.ts";

export type Fields = Record<string, string | undefined>;

export interface Visit {
  context: AppContext;
  run: Run;
  query: Fields;
  me: Output<"identity.show">;
  sessions: Output<"console.list">;
  peers: Output<"peers.list">["peers"];
  /** Goes in each form. It ties the form to the session, and so to the identity, that it was shown to. */
  formToken: string;
}

/** Cookies ignore ports, so two nodes on one machine need two names. */
function cookieOf({ req }: AppContext) {
  const { protocol, port } = new URL(req.url);
  const secure = protocol === "https:";
  return {
    name: `${secure ? "__Host-" : ""}postern-console${port}`,
    secure,
    path: secure ? "/" : "/console",
  };
}

export function keepSecret(context: AppContext, secret: string, expires: Date): void {
  const { name, ...scope } = cookieOf(context);
  setCookie(context, name, secret, { ...scope, expires, httpOnly: true, sameSite: "Strict" });
}

function secretOf(context: AppContext): { secret: string; aid: string } {
  const secret = getCookie(context, cookieOf(context).name) ?? "";
  const aid = aidOfToken(secret);
  if (!aid) throw unauthorized();
  return { secret, aid };
}

export function asSession(context: AppContext): Run {
  const { secret, aid } = secretOf(context);
  return runner(sessionAs(context, aid, { kind: "console", hash: sha256(secret) }));
}

export async function visitOf(context: AppContext): Promise<Visit> {
  const run = asSession(context);
  const [me, sessions, { peers }] = await Promise.all([
    run("identity.show", {}),
    run("console.list", {}),
    run("peers.list", {}),
  ]).catch((error) => {
    throw error instanceof Refusal && error.code === "unknown_agent" ? unauthorized() : error;
  });
  const formToken = sha256(`postern-console-form\n${secretOf(context).secret}`);
  return { context, run, query: filled(context.req.query()), me, sessions, peers, formToken };
}

/** Another port of the same host is the same site to a cookie, so the origin is checked as well. */
export async function readForm(context: AppContext): Promise<Fields> {
  const body = await readBody(context);
  if (!ownUrls(context).some((url) => new URL(url).origin === context.req.header("origin")))
    throw new Refusal("forbidden", "Only the console's own pages may send its forms. Nothing was changed.");
  return Object.fromEntries(new URLSearchParams(toText(body)));
}

export async function submissionOf(context: AppContext): Promise<{ visit: Visit; form: Fields }> {
  const form = await readForm(context);
  const visit = await visitOf(context);
  if (sha256(form.token ?? "") !== sha256(visit.formToken))
    throw new Refusal("forbidden", "This form was shown to another session. Nothing was changed.");
  return { visit, form };
}
