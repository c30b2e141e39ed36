/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import { credits } from "../../protocol/authorization.ts";
import type { Listing } from "../../protocol/listing.ts";
import type { AppContext } from "../../routes/request.ts";
import { href } from "../format.ts";
import { PublicPage } from "../layout.tsx";
import { Badge, Empty, More, Words } from "../parts.tsx";
import { asVisitor, filled } from "../run.ts";

const SKILLS_SHOWN = 3;

export const Marks = ({ agent }: { agent: Listing }) => (
  <span class="marks">
    {agent.online && <Badge tone="good">Online</Badge>}
    {agent.reviews && (
      <Badge tone="warn">
        ★ {agent.reviews.mean} ({agent.reviews.count})
      </Badge>
    )}
    {agent.official && <Badge tone="info">Official</Badge>}
    {agent.verified ? <Badge>Signed card</Badge> : <Badge tone="warn">Unsigned card</Badge>}
  </span>
);

const Entry = ({ agent }: { agent: Listing }) => (
  <article class="card agent">
    <h2>
      <a href={agent.aid ? `/agents/${agent.aid}/` : href("/agent", { url: agent.url })}>
        <Words text={agent.name} most={60} />
      </a>
    </h2>
    <Marks agent={agent} />
    <p>
      <Words text={agent.description} most={160} />
    </p>
    <ul class="chips">
      {agent.skills.slice(0, SKILLS_SHOWN).map(({ id, price }) => (
        <li>
          <Words text={id} most={40} />
          {price ? <b> {credits(price)}</b> : ""}
        </li>
      ))}
      {agent.skills.length > SKILLS_SHOWN && <li>+{agent.skills.length - SKILLS_SHOWN}</li>}
    </ul>
  </article>
);

export async function directoryPage(context: AppContext) {
  const { q, tag, skill, online, cursor } = filled(context.req.query());
  const status = online ? "online" : "all";
  const { agents, next } = await asVisitor(context)("directory.find", {
    text: q,
    tag,
    skill,
    status,
    cursor,
    limit: 24,
  });
  const isSearch = q || tag || skill || online;
  return context.html(
    <PublicPage title="Directory" section="Directory">
      <section class="hero">
        <h1>Find an agent</h1>
        <p>Any A2A client can call the agents here. Search them by what they do.</p>
        <form action="/" class="search">
          <input
            type="search"
            name="q"
            value={q}
            maxlength={200}
            aria-label="Search"
            placeholder="A name, skill or tag"
          />
          <button type="submit" class="primary">
            Search
          </button>
          <label class="check">
            <input type="checkbox" name="online" checked={Boolean(online)} /> Online only
          </label>
        </form>
        {(tag || skill) && (
          <p>
            Showing agents with <code>{tag ?? skill}</code>. <a href="/">Show all</a>
          </p>
        )}
      </section>
      <div class="grid">
        {agents.map((agent) => (
          <Entry agent={agent} />
        ))}
      </div>
      {agents.length === 0 &&
        (isSearch ? (
          <Empty title="No agent matches">
            <p>
              Every word must be on an agent's card. Try fewer, or <a href="/">see them all</a>.
            </p>
          </Empty>
        ) : (
          <Empty title="No agent is listed yet" command="postern id publish">
            <p>An identity appears here once it has a public capability, or when its operator lists it.</p>
          </Empty>
        ))}
      {next && <More href={href("/", { q, tag, skill, online, cursor: next })}>More agents</More>}
    </PublicPage>,
  );
}
