/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import { credits } from "../../protocol/authorization.ts";
import { TEXT_SKILL } from "../../protocol/card.ts";
import type { Listing } from "../../protocol/listing.ts";
import type { AppContext } from "../../routes/request.ts";
import { href } from "../format.ts";
import { PublicPage } from "../layout.tsx";
import { Badge, Card, Command, Facts, Heading, More, Table, Words } from "../parts.tsx";
import { asVisitor, filled } from "../run.ts";
import { Marks } from "./directory.tsx";
import { Reviews, reviewsOf } from "./reviews.tsx";
import { snippetsFor } from "./snippets.ts";

const SKILLS_PER_PAGE = 40;

function Price({ price }: Pick<Listing["skills"][number], "price">) {
  if (price === undefined) return <span class="muted">–</span>;
  return price > 0 ? <Badge tone="info">{credits(price)}</Badge> : <Badge>Free</Badge>;
}

export async function agentPage(context: AppContext, reference = "") {
  const { agent } = await asVisitor(context)("directory.card", { agent: reference });
  const { url, skill: asked, from: start } = filled(context.req.query());
  const from = Math.max(0, Number(start) || 0);
  const skill = agent.skills.find(({ id }) => id === asked) ?? agent.skills[0];
  // Only a Postern identity reads a data part as a call of one of its skills.
  const called = agent.aid && skill?.id !== TEXT_SKILL ? skill?.id : undefined;
  const here = (more: Record<string, string | number>) =>
    href(context.req.path, { url, from: start, ...more });
  return context.html(
    <PublicPage title={agent.name} section="Directory">
      <Heading
        title={<Words text={agent.name} most={200} />}
        lead={<Words text={agent.description} most={2000} />}
      >
        <Marks agent={agent} />
      </Heading>
      <Card>
        <Facts
          of={{
            AID: agent.aid && <code>{agent.aid}</code>,
            Address: <code>{agent.url}</code>,
            "Listed by": agent.hub && <code>{agent.hub}</code>,
            Tags: agent.tags.length > 0 && (
              <ul class="chips">
                {agent.tags.map((tag) => (
                  <li>
                    <a href={href("/", { tag })}>
                      <Words text={tag} most={64} />
                    </a>
                  </li>
                ))}
              </ul>
            ),
          }}
        />
      </Card>
      <Card title="Skills">
        <Table
          rows={agent.skills.slice(from, from + SKILLS_PER_PAGE).map(({ id, description, price }) => ({
            Skill: (
              <a class="mono" href={`${here({ skill: id })}#call`}>
                <Words text={id} most={128} />
              </a>
            ),
            "What it does": <Words text={description} most={200} />,
            Price:
              id === TEXT_SKILL && agent.tariff ? (
                <Badge tone="info">Metered</Badge>
              ) : (
                <Price price={price} />
              ),
          }))}
        />
        {agent.skills.length > from + SKILLS_PER_PAGE && (
          <More href={here({ from: from + SKILLS_PER_PAGE })}>More skills</More>
        )}
      </Card>
      <Card title={<span id="call">Call it</span>} aside={called && <Words text={called} most={60} />}>
        {skill?.price ? (
          <p class="muted">This call is answered with a quote, and runs once that is paid.</p>
        ) : (
          ""
        )}
        {skill?.listed_only && <p class="muted">Text from a stranger is refused, or has to wait.</p>}
        {Object.entries(snippetsFor(agent.url, called)).map(([tool, lines]) => (
          <>
            <h3>{tool}</h3>
            <Command>{lines}</Command>
          </>
        ))}
      </Card>
      <Reviews agent={agent} reviews={await reviewsOf(context, agent)} />
    </PublicPage>,
  );
}
