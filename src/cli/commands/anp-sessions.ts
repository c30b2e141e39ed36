// The vendor's commands, and those that either side of a session uses.
import { Argument, type Command, Option } from "commander";
import { VendorAgent } from "../../client/anp/vendor-agent.ts";
import type { VendorSession } from "../../client/anp/vendor-session.ts";
import { type BuyerMove, envelope, type Move, offer, type SessionLog } from "../../protocol/anp/formats.ts";
import { describeEvents } from "../anp-view.ts";
import { UsageError } from "../arguments.ts";
import { readJson } from "../files.ts";
import { fields, hint, print } from "../output.ts";
import { asIdentity } from "../session.ts";
import {
  agentAt,
  isVendorSession,
  keyFor,
  parseHost,
  saveAgent,
  saveNewSession,
  withSession,
} from "../vendor-home.ts";
import { sendAsBuyer, sessionArgument, showAsBuyer } from "./anp-buyer.ts";

interface Side {
  buyer?: boolean;
}

/** The side is the vendor's for a session that this home opened. */
const isBuyer = (id: string, { buyer }: Side): boolean => buyer || !isVendorSession(id);

/** Where the session stands, with the events after the first `seen`. */
function report({ memory, verified }: VendorSession, log: SessionLog, seen: number): void {
  const { id: session_id, event_count, chain_head } = memory;
  const { accepted_offer } = verified?.verdict ?? {};
  const status = log.events.some(({ kind }) => kind === "session_close")
    ? "closed"
    : (log.session.status ?? "open");
  const events = log.events.slice(seen);
  print({ session_id, status, event_count, chain_head, verified: true, accepted_offer, events }, () => [
    ...describeEvents(events),
    "The whole chain verifies.",
    ...fields({
      session: session_id,
      status,
      events: event_count,
      head: chain_head,
      accepted: accepted_offer,
    }),
  ]);
}

const sendAsVendor = (id: string, move: Move): Promise<void> =>
  withSession(id, async (session) => {
    const seen = session.memory.event_count;
    report(session, await session.send(move), seen);
  });

const send = (id: string, side: Side, move: BuyerMove): Promise<void> =>
  isBuyer(id, side) ? sendAsBuyer(id, move) : sendAsVendor(id, move);

async function register(url: string, { name, vendor, email }: Record<"name" | "vendor" | "email", string>) {
  const host = parseHost(url);
  const details = { agent_name: name, vendor_name: vendor, contact_email: email };
  const { agent, status } = await VendorAgent.register(host, keyFor(host), details);
  saveAgent(agent);
  const registered = { agent_id: agent.id, fingerprint: agent.fingerprint, status, host };
  print(registered, () => ["Registered.", ...fields(registered)]);
  if (status === "sandbox") hint("For live sessions, give the host's admin this fingerprint.");
}

async function open(url: string | undefined, options: { envelope: string; handle?: string; sandbox?: true }) {
  if (!options.handle && !options.sandbox) throw new UsageError("Give the buyer's --handle, or --sandbox.");
  const agent = agentAt(url && parseHost(url));
  const target = options.handle ? { org_handle: options.handle } : ({ sandbox: true } as const);
  const { session, log } = await agent.open(target, readJson(options.envelope, envelope));
  saveNewSession(agent.host, session);
  report(session, log, 0);
}

const offerArgument = () => new Argument("<file>", "the offer as JSON, or - for standard input");

export function vendorCommands(anp: Command): void {
  anp
    .command("register")
    .description("Vendor: register at a buyer host, with a key made for that host")
    .argument("<host>", "its URL")
    .requiredOption("--name <name>", "the agent's name")
    .requiredOption("--vendor <name>", "the company that it speaks for")
    .requiredOption("--email <address>", "a person who can confirm that")
    .action(register);

  anp
    .command("open")
    .description("Vendor: open a session")
    .argument("[host]", "needed if this home is registered at several")
    .requiredOption("--envelope <file>", "the vendor's mandate envelope, as JSON")
    .option("--handle <handle>", "the org_handle that the buyer gave you")
    .addOption(new Option("--sandbox", "practise on the host's sandbox buyer").conflicts("handle"))
    .action(open);

  anp
    .command("offer")
    .description("Vendor: make an offer")
    .addArgument(sessionArgument())
    .addArgument(offerArgument())
    .action((id: string, file: string) =>
      sendAsVendor(id, { kind: "offer", payload: readJson(file, offer) }),
    );
}

export function sessionCommands(anp: Command): void {
  const eitherSide = (name: string, description: string) =>
    anp
      .command(name)
      .description(description)
      .addArgument(sessionArgument())
      .option("--buyer", "act as the buyer, though this home opened the session");

  eitherSide("counter", "Answer the latest offer with another")
    .addArgument(offerArgument())
    .action((id: string, file: string, side: Side) =>
      send(id, side, { kind: "counter_offer", payload: readJson(file, offer) }),
    );

  eitherSide("message", "Send free text")
    .argument("<text>")
    .option("--subject <text>")
    .action((id: string, body: string, { subject, ...side }: Side & { subject?: string }) =>
      send(id, side, { kind: "message", payload: { subject, body } }),
    );

  const endings = [
    ["decline", "decline", "Decline the latest offer"],
    ["close", "session_close", "End the session"],
  ] as const;
  for (const [name, kind, description] of endings) {
    eitherSide(name, description)
      .argument("[reason]")
      .action((id: string, reason: string | undefined, side: Side) =>
        send(id, side, { kind, payload: { reason } }),
      );
  }

  eitherSide("status", "Show where a session stands; a vendor sees what is new").action(
    (id: string, side: Side) =>
      isBuyer(id, side)
        ? showAsBuyer(id)
        : withSession(id, async (session) => {
            const seen = session.memory.event_count;
            report(session, await session.log(), seen);
          }),
  );

  eitherSide("log", "Print the whole log; piped, it is what `anp verify` reads").action(
    async (id: string, side: Side) => {
      const log = isBuyer(id, side)
        ? await asIdentity().run("anp.log", { session: id })
        : await withSession(id, (session) => session.log());
      print(log, ({ events }) => describeEvents(events));
    },
  );
}
