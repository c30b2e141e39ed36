/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import { VERSION } from "../../protocol/version.ts";
import { number } from "../format.ts";
import { Badge, Card, Command, Facts, Figures, Heading, Table, Time } from "../parts.tsx";
import { commandFor, Decide, type Page } from "./frame.tsx";
import type { Visit } from "./visit.ts";

const TONES = { ok: "good", note: "info", fail: "bad" } as const;
const SESSIONS_SHOWN = 20;

const FOR_THE_OWNER_KEY = {
  "Issue an agent token": "token new",
  "Admit a stock A2A client": "guests add NAME",
  "Rotate the signing key": "id rotate",
};

export function healthPage(visit: Visit): Page {
  const { me } = visit;
  const { sessions, own } = visit.sessions;
  const findings = (own?.findings ?? []).map(({ check, status, detail }) => ({
    Result: <Badge tone={TONES[status]}>{status}</Badge>,
    Check: check,
    Finding: detail,
  }));
  const open = sessions.slice(-SESSIONS_SHOWN).map(({ id, opened, created_at, expires_at }) => ({
    Session: (
      <>
        <code>{id}</code> {!opened && <Badge tone="warn">unused link</Badge>}
      </>
    ),
    Issued: <Time at={created_at} />,
    Ends: <Time at={expires_at} />,
    "": (
      <div class="actions">
        {id === own?.id ? (
          <Badge tone="info">this one</Badge>
        ) : (
          <Decide to="revoke" with={{ id }}>
            End
          </Decide>
        )}
      </div>
    ),
  }));
  const body = (
    <>
      <Heading title="Health" lead="How the identity stands, and who is in its console." />
      <Figures
        of={{
          "Node version": VERSION,
          "Deliveries to make": number(me.outbox),
          "Evidence records": number(me.evidence_records),
          "Key events": me.key_events,
        }}
      />
      <Card
        title="What doctor found"
        aside={
          findings.length > 0 && (
            <>
              when this session's link was made, <Time at={own?.created_at} />
            </>
          )
        }
      >
        {findings.length > 0 ? (
          <Table rows={findings} />
        ) : (
          <>
            <p class="muted">
              This session was opened without its findings. Doctor checks your machine too, so it runs there:
            </p>
            <Command>postern doctor</Command>
          </>
        )}
      </Card>
      <Card title="Identity">
        <Facts
          of={{
            AID: <code>{me.aid}</code>,
            Address: <code>{me.url}</code>,
            Directory: me.listed ? "Listed" : "Not listed",
          }}
        />
      </Card>
      <Card title="Console sessions">
        <Table rows={open} />
      </Card>
      <Card title="What needs the owner key" aside="the console never has it">
        {Object.entries(FOR_THE_OWNER_KEY).map(([what, command]) => (
          <>
            <h3>{what}</h3>
            <Command>{commandFor(visit, command)}</Command>
          </>
        ))}
      </Card>
    </>
  );
  return { section: "Health", body };
}
