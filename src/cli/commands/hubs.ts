import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { Output } from "../../operations/index.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { AGENT_HELP, listedAs } from "../agents.ts";
import { counted, hint, oneLine, print, table } from "../output.ts";
import { type AdminSession, asNodeAdmin } from "../session.ts";

type Hubs = Output<"hubs.list">;

const PATIENCE_MS = 30 * SECOND_MS;
const POLL_MS = 200;

/** The node works in the background; this waits a while for it. */
async function settled(admin: AdminSession, isBusy: (state: Hubs) => boolean): Promise<Hubs> {
  const giveUpAt = Date.now() + PATIENCE_MS;
  let state: Hubs;
  do {
    await sleep(POLL_MS);
    state = await admin.run("hubs.list", {});
  } while (isBusy(state) && Date.now() < giveUpAt);
  if (isBusy(state)) hint("The node is still at it. Follow it with: postern hubs list");
  return state;
}

function warnOf({ url, error, skipped, skipped_because }: Hubs["hubs"][number]): void {
  if (error) hint(`${url}: ${oneLine(error)}`);
  if (skipped) hint(`${url}: left out ${counted(skipped, "card")}, such as ${oneLine(skipped_because)}`);
}

async function add(url: string): Promise<void> {
  const admin = await asNodeAdmin();
  const added = await admin.run("hubs.add", { url });
  const inList = ({ hubs }: Hubs) => hubs.find((hub) => hub.url === added.url);
  const hub = inList(await settled(admin, (state) => inList(state)?.pulling === true));
  if (!hub)
    throw new Refusal("conflict", `${added.url} has moved, or was removed meanwhile. See: postern hubs list`);
  print(hub, () => `Following ${hub.url}: ${counted(hub.cards, "card")}.`);
  warnOf(hub);
}

async function list(): Promise<void> {
  const state = await (await asNodeAdmin()).run("hubs.list", {});
  print(state, ({ hubs, official }) => [
    ...table(
      hubs.map(({ url, kind, cards, pulling, pulled_at }) => ({
        url,
        kind,
        cards,
        pulled: pulling ? "now" : pulled_at,
      })),
      "The directory follows no other node. Add one with: postern hubs add URL",
    ),
    ...official.map((agent) => `Official: ${agent}`),
  ]);
  state.hubs.forEach(warnOf);
}

export function hubCommands(program: Command): void {
  const hubs = program.command("hubs").description("The other nodes and agents that the directory follows");

  hubs
    .command("add")
    .description("Follow another node's directory, or one A2A agent's card")
    .argument("<url>", "a node's origin, or an agent's or card's URL")
    .action(add);

  hubs.command("list").description("List what is followed, and who is official").action(list);

  hubs
    .command("remove")
    .description("Stop following a node or an agent, and drop its cards")
    .argument("<url>")
    .action(async (url: string) =>
      print(
        await (await asNodeAdmin()).run("hubs.remove", { url }),
        (gone) => `No longer following ${gone.url}.`,
      ),
    );

  hubs
    .command("official")
    .description("Mark an agent as official in this node's directory")
    .argument("<agent>", AGENT_HELP)
    .option("--off", "take the mark away")
    .action(async (agent: string, { off }: { off?: boolean }) => {
      const marked = await (await asNodeAdmin()).run("hubs.official", {
        agent: await listedAs(agent),
        official: !off,
      });
      print(marked, () => `${marked.agent} is ${off ? "not " : ""}official.`);
    });
}

export function reindexCommand(program: Command): void {
  program
    .command("reindex")
    .description("Rebuild the directory from the node's identities and hubs")
    .action(async () => {
      const admin = await asNodeAdmin();
      const isBusy = ({ reindexing, hubs }: Hubs) => reindexing || hubs.some(({ pulling }) => pulling);
      await admin.run("directory.reindex", {});
      const state = await settled(admin, isBusy);
      print({ done: !isBusy(state) }, ({ done }) =>
        done ? "Rebuilt the directory." : "Rebuilding the directory.",
      );
      state.hubs.forEach(warnOf);
    });
}
