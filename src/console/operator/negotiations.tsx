/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import type { Negotiation } from "../../operations/anp.ts";
import { counted } from "../../protocol/wording.ts";
import { href } from "../format.ts";
import { Badge, Card, Command, Empty, Facts, Heading, More, Table, Time, Words } from "../parts.tsx";
import { numeric } from "../run.ts";
import { commandFor, type Page, SECTIONS } from "./frame.tsx";
import { awaitsAcceptance, Comparison, gistOf, negotiationPath, offerIn } from "./offers.tsx";
import type { Visit } from "./visit.ts";

const EVENTS_SHOWN = 30;
const OFFERS_COMPARED = 3;

function Standing({ session }: { session: Negotiation }) {
  if (session.acceptance) return <Badge tone="good">accepted</Badge>;
  if (awaitsAcceptance(session)) return <Badge tone="warn">waits for you</Badge>;
  return <Badge tone={session.status === "open" ? "info" : undefined}>{session.status}</Badge>;
}

export async function negotiationsPage({ run, query }: Visit): Promise<Page> {
  const { sessions, next } = await run("anp.sessions", { before: numeric(query.before), limit: 30 });
  const rows = sessions.map((session) => ({
    Vendor: (
      <a href={negotiationPath(session.id)}>
        <Words text={session.vendor.vendor_name} most={60} />
      </a>
    ),
    Standing: <Standing session={session} />,
    Mandate: session.mandate,
    Events: session.event_count,
    Opened: <Time at={session.opened_at} />,
  }));
  const body = (
    <>
      <Heading title="Negotiations" lead="Vendors' agents bargain with yours. Only you accept an offer." />
      {rows.length > 0 ? (
        <Card>
          <Table rows={rows} />
          {next !== undefined && (
            <More href={href(SECTIONS.Negotiations, { before: next })}>Older negotiations</More>
          )}
        </Card>
      ) : (
        <Empty title="No vendor has opened a session" command="postern anp enable mandate.json">
          <p>Set a mandate, and give vendors the handle that this prints:</p>
        </Empty>
      )}
    </>
  );
  return { section: "Negotiations", body };
}

export async function negotiationPage(visit: Visit): Promise<Page> {
  const read = (after: number, limit: number) =>
    visit.run("anp.read", { session: visit.query.session ?? "", after, limit });
  const { session } = await read(0, 1);
  const earlier = Math.max(0, session.event_count - EVENTS_SHOWN);
  const { events } = await read(earlier, EVENTS_SHOWN);
  // The offer that stands is compared, however much has been said since.
  const isShown = !session.offer || events.some(({ seq }) => seq === session.offer?.seq);
  const standing = isShown ? [] : (await read((session.offer?.seq ?? 1) - 1, 1)).events;
  const vendor = <Words text={session.vendor.vendor_name} most={60} />;
  const offers = (isShown ? events : standing)
    .filter(({ seq }) => seq <= (session.offer?.seq ?? 0))
    .flatMap(({ seq, actor, payload }) => {
      const terms = offerIn(payload);
      const heading = (
        <>
          {actor === "buyer" ? "Your counter-offer" : "Their offer"}{" "}
          <Badge tone={seq === session.offer?.seq ? "info" : undefined}>
            {seq === session.offer?.seq ? "latest" : `event ${seq}`}
          </Badge>
        </>
      );
      return terms ? { heading, terms } : [];
    });
  const body = (
    <>
      <Heading title={vendor} lead={<code>{session.id}</code>}>
        <a class="button" href={href("/console/download/log", { session: session.id })}>
          Download the log
        </a>
      </Heading>
      <Card>
        <Facts
          of={{
            Standing: <Standing session={session} />,
            Mandate: session.mandate,
            "Vendor's key": <code>{session.vendor.fingerprint}</code>,
          }}
        />
      </Card>
      {offers.length > 0 && (
        <Card title="Offers" aside={offers.length > 1 && "changes are marked"}>
          <Comparison offers={offers.slice(-OFFERS_COMPARED)} />
        </Card>
      )}
      {awaitsAcceptance(session) && (
        <Card title="Accept the latest offer">
          <p class="muted">
            Acceptance is signed by the owner key, which the console never has. This command shows the whole
            offer, asks, and accepts no other.
          </p>
          <Command>
            {commandFor(visit, `anp accept ${session.id} --offer ${session.offer?.event_hash}`)}
          </Command>
        </Card>
      )}
      <Card title="Events" aside={earlier > 0 && `the log has ${counted(earlier, "earlier one")}`}>
        <ol class="thread">
          {events.map(({ seq, actor, kind, payload, at }) => (
            <li class={actor === "buyer" ? "own" : ""}>
              <span class="muted">
                {seq}. {actor === "buyer" ? "You" : "Vendor"} · {kind.replace("_", " ")} · <Time at={at} />
              </span>
              {gistOf(payload) && kind !== "envelope" && kind !== "session_open" && (
                <div class="said">
                  <Words text={gistOf(payload)} most={600} />
                </div>
              )}
            </li>
          ))}
        </ol>
      </Card>
    </>
  );
  return { section: "Negotiations", title: "Negotiation", body };
}
