import type { Command } from "commander";
import type { PeerList } from "../../protocol/admission.ts";
import { AGENT_HELP, fullName, nameOf, peerOf } from "../agents.ts";
import { print, table } from "../output.ts";
import { asIdentity } from "../session.ts";

const PEER_HELP = `${AGENT_HELP}; or guest:NAME`;

/** `grants` is what the operator has to confirm. */
const LISTS: Record<PeerList, { description: string; grants?: string }> = {
  allow: { description: "★ Let a peer send tasks", grants: "it can send tasks to this node" },
  trust: {
    description: "★ Let a peer send tasks that auto_reply answers",
    grants: "it can send tasks to this node, and drive the agent that answers them",
  },
  deny: { description: "Refuse everything from a peer, and cancel its open tasks" },
};

async function putOnList(agent: string, list: PeerList): Promise<void> {
  const me = asIdentity();
  const aid = await peerOf(agent);
  const { grants } = LISTS[list];
  if (grants) await me.confirm(`Add ${fullName(aid)} to the ${list} list: ${grants}.`);
  const change = await me.run("peers.set", { aid, list });
  print(
    { ...change, pinned: change.list },
    () => `${fullName(aid)} ${change.changed ? "is now" : "was already"} on the ${list} list.`,
  );
}

export function peerCommands(program: Command): void {
  const peers = program.command("peers").description("Who may send tasks, and who may not");

  for (const list of Object.keys(LISTS) as PeerList[]) {
    peers
      .command(list)
      .description(LISTS[list].description)
      .argument("<agent>", PEER_HELP)
      .action((agent: string) => putOnList(agent, list));
  }

  peers
    .command("remove")
    .description("Take a peer off its list, which makes it a stranger again")
    .argument("<agent>", PEER_HELP)
    .action(async (agent: string) =>
      print(
        await asIdentity().run("peers.remove", { aid: await peerOf(agent) }),
        ({ aid, changed }) => `${fullName(aid)} ${changed ? "is a stranger again" : "was on no list"}.`,
      ),
    );

  peers
    .command("list")
    .description("List the peers on the allow, trust and deny lists")
    .action(async () =>
      print(await asIdentity().run("peers.list", {}), (listed) =>
        table(
          listed.peers.map(({ aid, list, since }) => ({ list, name: nameOf(aid), peer: aid, since })),
          "No peers are listed.",
        ),
      ),
    );
}
