import type { Command } from "commander";
import type { PeerList } from "../../protocol/admission.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { AGENT_HELP, fullName, learnPeerNames, nameOf, peerOf, recipientOf, validName } from "../agents.ts";
import { identityNamed } from "../home.ts";
import { fields, print, table } from "../output.ts";
import { asIdentity } from "../session.ts";
import { readToken } from "../token-file.ts";

const PEER_HELP = `${AGENT_HELP}; or guest:NAME`;

/** `grants` is what the operator has to confirm. */
const LISTS: Record<PeerList, { description: string; grants?: string }> = {
  allow: { description: "★ Let a peer send tasks", grants: "it can send tasks to this node" },
  trust: {
    description: "★ Let a peer send tasks that auto_reply, or a listener's command, answers",
    grants: "it can send tasks to this node, and drive the agent that answers them",
  },
  deny: { description: "Refuse everything from a peer, and cancel its open tasks" },
};

interface Pin {
  name?: string;
  tokenFile?: string;
}

async function putOnList(agent: string, list: PeerList, { name, tokenFile }: Pin): Promise<void> {
  const me = asIdentity();
  const token = tokenFile && readToken(tokenFile);
  const { aid, url } = await me.run("peers.resolve", { agent: recipientOf(agent, me.node) });
  // A name in this home comes first wherever an agent is named, so the peer could never be reached by it.
  if (name && (identityNamed(name)?.aid ?? aid) !== aid)
    throw new Refusal("conflict", `"${name}" is an identity in this home. Choose another --name.`);
  const who = name ? `${name} (${aid})` : fullName(aid);
  const grants =
    aid === url ? "it is a stock A2A server, which this node can send tasks to" : LISTS[list].grants;
  if (LISTS[list].grants) {
    await me.confirm([
      `Add ${who} to the ${list} list: ${grants}.`,
      ...fields({ address: url, token: tokenFile && `from ${tokenFile}, sent with each request` }),
    ]);
  }
  const change = await me.run("peers.set", { aid: url ?? aid, list, name, token });
  print(
    { ...change, pinned: change.list, name, url },
    () => `${who} ${change.changed ? "is now" : "was already"} on the ${list} list.`,
  );
}

export function peerCommands(program: Command): void {
  const peers = program
    .command("peers")
    .description("Who may send tasks, and who may not")
    .hook("preAction", learnPeerNames);

  for (const list of Object.keys(LISTS) as PeerList[]) {
    const command = peers
      .command(list)
      .description(LISTS[list].description)
      .argument("<agent>", PEER_HELP)
      .action((agent: string, pin: Pin) => putOnList(agent, list, pin));
    if (list === "deny") continue;
    command
      .option("--name <name>", "what to call it in commands; this pins its AID and address", validName)
      .option("--token-file <file>", "the bearer token that a stock A2A server asks for");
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
          listed.peers.map(({ aid, list, since, name, url }) => ({
            list,
            name: name ?? nameOf(aid),
            peer: aid,
            at: url && new URL(url).host,
            since,
          })),
          "No peers are listed.",
        ),
      ),
    );
}
