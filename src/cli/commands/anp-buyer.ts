import { Argument, type Command } from "commander";
import { signAcceptance } from "../../client/anp/buyer.ts";
import type { Held, Negotiation } from "../../operations/anp.ts";
import { type BuyerMove, SESSION_ID_PATTERN } from "../../protocol/anp/formats.ts";
import { acceptableOffer } from "../../protocol/anp/negotiation.ts";
import { mandate as mandateFormat } from "../../protocol/anp/screening.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { describeEvents, describePayload } from "../anp-view.ts";
import { matching } from "../arguments.ts";
import { readJson } from "../files.ts";
import { counted, fields, hint, oneLine, print, shorten, table } from "../output.ts";
import { limitOption, newest } from "../pages.ts";
import { asIdentity } from "../session.ts";

export const sessionArgument = (): Argument =>
  new Argument("<session>").argParser(matching(SESSION_ID_PATTERN, "Give a session's id."));

function offerState({ offer, acceptance }: Negotiation): string {
  if (!offer) return "none";
  if (acceptance) return "accepted";
  if (offer.declined) return "declined";
  if (Date.parse(offer.expires_at) <= Date.now()) return "expired";
  return offer.actor === "buyer" ? "ours" : "theirs";
}

const describeSession = (session: Negotiation): string[] =>
  fields({
    session: session.id,
    vendor: session.vendor.vendor_name,
    status: session.status,
    events: session.event_count,
    offer: [offerState(session), session.offer?.event_hash].filter(Boolean).join(", "),
  });

const describeHeld = ({ id, session, move, reason, matches }: Held): string[] => [
  `${id}: a ${move.kind} in ${session}`,
  reason === "screening_failed"
    ? "Screening could not run on it."
    : `It states what is private${matches ? `: ${oneLine(matches.join("; "))}` : "."}`,
  ...describePayload(move.payload),
];

export async function sendAsBuyer(session: string, move: BuyerMove): Promise<void> {
  const me = asIdentity();
  const result = await me.run("anp.send", { session, move });
  print(result, () => [
    result.sent ? "Sent, as the buyer." : "Not sent: screening held it.",
    ...describeSession(result.session),
  ]);
  if (result.sent) return;
  hint(`The operator decides, with: ${me.command(`anp release ${result.held}`)}`);
  process.exitCode = 1;
}

export async function showAsBuyer(id: string): Promise<void> {
  const me = asIdentity();
  let page = await me.run("anp.read", { session: id });
  const { events } = page;
  while (page.next !== undefined) {
    page = await me.run("anp.read", { session: id, after: page.next });
    events.push(...page.events);
  }
  print({ session: page.session, events }, ({ session }) => [
    ...describeEvents(events),
    "",
    ...describeSession(session),
  ]);
}

async function enable(file: string, { name }: { name?: string }): Promise<void> {
  const me = asIdentity();
  const mandate = readJson(file, mandateFormat);
  const { private: kept, ...envelope } = mandate;
  await me.run("anp.enable", { name, mandate, dry_run: true });
  await me.confirm([
    "Let any verified vendor that has the handle negotiate with this identity, and see this envelope:",
    ...describePayload(envelope),
    `Screened from all that it sends: ${counted(kept.terms.length, "private term")} and ${counted(kept.figures.length, "figure")}.`,
  ]);
  print(await me.run("anp.enable", { name, mandate }), ({ host, org_handle }) => [
    "Give these to the vendors that you invite:",
    ...fields({ host, handle: org_handle }),
  ]);
}

async function accept(id: string, { offer: named }: { offer?: string }): Promise<void> {
  const me = asIdentity();
  if (!me.ownerKey) throw new Refusal("forbidden", "Only the operator accepts an offer, with the owner key.");
  const { session } = await me.run("anp.read", { session: id, limit: 1 });
  const offer = acceptableOffer(session, Date.now());
  if (named && named !== offer.event_hash) {
    throw new Refusal(
      "conflict",
      `That is not the latest offer. Read it with: ${me.command(`anp status ${id} --buyer`)}`,
    );
  }
  const { events } = await me.run("anp.read", { session: id, after: offer.seq - 1, limit: 1 });
  const signed = signAcceptance(me.aid, me.ownerKey, id, offer.event_hash);
  await me.confirm([
    `Accept this offer from ${oneLine(session.vendor.vendor_name)}, and sign that with the owner key:`,
    ...describePayload(events[0]?.payload),
  ]);
  print(await me.run("anp.accept", signed), (after) => ["Accepted.", ...describeSession(after)]);
}

async function release(id: string): Promise<void> {
  const me = asIdentity();
  const held = (await me.run("anp.held", {})).held.find((one) => one.id === id);
  if (held) await me.confirm(["Send this to the vendor:", ...describeHeld(held)]);
  else throw new Refusal("not_found", `Nothing is held as ${id}. See: ${me.command("anp held")}`);
  print(await me.run("anp.release", { id }), (after) => ["Sent.", ...describeSession(after)]);
}

async function remove(session: string): Promise<void> {
  const me = asIdentity();
  await me.confirm([
    `Delete the log of ${session} for good, for its vendor too.`,
    `To keep a copy, first run: ${me.command(`anp log ${session} --buyer`)} > log.json`,
  ]);
  print(await me.run("anp.delete", { session }), () => "Deleted.");
}

async function listSessions({ limit }: { limit: number }): Promise<void> {
  const me = asIdentity();
  const sessions = await newest(limit, 200, async (page) => {
    const { sessions: items, next } = await me.run("anp.sessions", page);
    return { items, next };
  });
  const rows = sessions.map((session) => ({
    session: session.id,
    vendor: shorten(session.vendor.vendor_name, 30),
    mandate: session.mandate,
    status: session.status,
    events: session.event_count,
    offer: offerState(session),
  }));
  print({ sessions }, () => table(rows, "No vendor has opened a session."));
}

export function buyerCommands(anp: Command): void {
  const mandateName = ["--name <name>", "which mandate, for an identity with several"] as const;

  anp
    .command("enable")
    .description("★ Buyer: set a mandate, and print the handle that vendors open sessions with")
    .argument("<file>", "the mandate as JSON: an envelope, with private terms and figures under `private`")
    .option(...mandateName)
    .action(enable);

  anp
    .command("disable")
    .description("Buyer: retire a handle; open sessions go on")
    .option(...mandateName)
    .action(async (which: { name?: string }) =>
      print(await asIdentity().run("anp.disable", which), () => "The handle opens no more sessions."),
    );

  anp
    .command("sessions")
    .description("Buyer: list the negotiations, newest first")
    .addOption(limitOption(50))
    .action(listSessions);

  anp
    .command("accept")
    .description("★ Buyer: accept the vendor's latest offer")
    .addArgument(sessionArgument())
    .option("--offer <hash>", "only if this is its event_hash; automation should always say")
    .action(accept);

  anp
    .command("delete")
    .description("★ Buyer: delete a closed session's log; a deal's is otherwise kept")
    .addArgument(sessionArgument())
    .action(remove);

  anp
    .command("held")
    .description("Buyer: list what screening has held")
    .action(async () =>
      print(await asIdentity().run("anp.held", {}), ({ held }) =>
        held.length > 0 ? held.flatMap(describeHeld) : "Nothing is held.",
      ),
    );

  anp
    .command("release")
    .description("★ Buyer: send a held payload as it is")
    .argument("<id>")
    .action(release);

  anp
    .command("discard")
    .description("Buyer: drop a held payload")
    .argument("<id>")
    .action(async (id: string) =>
      print(await asIdentity().run("anp.discard", { id }), () => "Dropped, unsent."),
    );
}
