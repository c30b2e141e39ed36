/** @jsxRuntime automatic @jsxImportSource hono/jsx */
// Every decision takes two steps: a page that says what will happen, and then its form.
import { sha256 } from "../../protocol/crypto.ts";
import { canonicalJson } from "../../protocol/json.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { AppContext } from "../../routes/request.ts";
import { href } from "../format.ts";
import { Facts, Heading } from "../parts.tsx";
import type { Decision, Decisions } from "./decision.ts";
import { type DecisionName, decisionPath, Form, type Page, SECTIONS } from "./frame.tsx";
import { settingDecisions } from "./setting-decisions.tsx";
import { taskDecisions } from "./task-decisions.tsx";
import { submissionOf, type Visit } from "./visit.ts";

const decisions: Required<Decisions> = { ...taskDecisions, ...settingDecisions };

async function prepare(visit: Visit) {
  const name = visit.context.req.param("name") as DecisionName;
  if (!Object.hasOwn(decisions, name)) throw new Refusal("not_found", "There is no such decision.");
  const decision: Decision = await decisions[name](visit, visit.query);
  return { ...decision, name, seal: sha256(canonicalJson(decision.terms ?? null)) };
}

export async function askPage(visit: Visit): Promise<Page> {
  const { name, seal, section, question, effect, facts, content, button, danger, obstacle } =
    await prepare(visit);
  const { changed, ...parameters } = visit.query;
  const body = (
    <div class="decision stack">
      {changed && (
        <p class="notice warn">This changed while you were reading, so nothing was done. Look again.</p>
      )}
      <Heading title={question} lead={effect} />
      <section class="card">
        <Facts of={facts} />
        {content}
        {obstacle && <p class="notice warn">{obstacle}</p>}
        <Form visit={visit} action={href(decisionPath(name), parameters)} hidden={{ seal }} class="actions">
          <a class="button" href={SECTIONS[section]}>
            Back
          </a>
          {!obstacle && (
            <button type="submit" class={danger ? "danger" : "primary"}>
              {button}
            </button>
          )}
        </Form>
      </section>
    </div>
  );
  return { section, title: question, body };
}

export async function decide(context: AppContext) {
  const { visit, form } = await submissionOf(context);
  const { name, seal, section, obstacle, act } = await prepare(visit);
  if (form.seal !== seal || obstacle)
    return context.redirect(href(decisionPath(name), { ...visit.query, changed: 1 }), 303);
  const { path = SECTIONS[section], parameters } = (await act()) ?? {};
  return context.redirect(href(path, { ...parameters, done: name }), 303);
}
