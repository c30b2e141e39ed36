/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import { aidOfToken } from "../../protocol/ids.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { type AppContext, sessionAs } from "../../routes/request.ts";
import { PublicPage } from "../layout.tsx";
import { Empty } from "../parts.tsx";
import { runner } from "../run.ts";
import { keepSecret, readForm, submissionOf } from "./visit.ts";

const Entrance = ({ title, takesLink }: { title: string; takesLink?: boolean }) => (
  <PublicPage title={title} section="Console">
    <Empty title={title} command="postern console">
      <p>
        Run this where the identity's owner key is. It prints a link that works once, within five minutes.
      </p>
      {takesLink && (
        <form method="post" action="/console/enter">
          <input type="hidden" name="link" />
          <noscript>The link needs JavaScript.</noscript>
        </form>
      )}
    </Empty>
  </PublicPage>
);

export const signedOutPage = (context: AppContext) =>
  context.html(<Entrance title="Sign in from your terminal" />, 401);

/** The page's script moves the link's secret from the fragment into the form. */
export const linkPage = (context: AppContext) =>
  context.html(<Entrance title="Open the console" takesLink />);

export async function enter(context: AppContext) {
  const { link = "" } = await readForm(context);
  const aid = aidOfToken(link);
  const session =
    aid &&
    (await runner(sessionAs(context, aid, { kind: "node" }))("console.enter", { link }).catch((error) => {
      if (!(error instanceof Refusal) || !["unauthorized", "unknown_agent"].includes(error.code)) throw error;
    }));
  if (!session)
    return context.html(<Entrance title="This link is used, expired or not valid" takesLink />, 401);
  keepSecret(context, session.secret, new Date(session.expires_at));
  return context.redirect("/console", 303);
}

export async function leave(context: AppContext) {
  const { visit } = await submissionOf(context);
  await visit.run("console.revoke", { id: visit.sessions.own?.id ?? "" });
  keepSecret(context, "", new Date(0));
  return context.redirect("/console", 303);
}
