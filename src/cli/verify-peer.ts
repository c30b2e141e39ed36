import { identityClient } from "../client/client.ts";
import { type PeerVerdict, verifyPeer } from "../client/witness.ts";
import { recipientOf } from "./agents.ts";
import { counted, fields, hint, print } from "./output.ts";
import { asIdentity } from "./session.ts";

function faultIn({ verdict, head, contradicted: [first] }: PeerVerdict): string | undefined {
  if (!first) return undefined;
  const receipt = `its receipt for ${first.task} (${first.at})`;
  return verdict === "rolled_back"
    ? `The provider's chain was rolled back: it has ${counted(head.size, "record")}, and ${receipt} signed ${first.size}.`
    : `The provider's chain was rewritten: it cannot show the ${counted(first.size, "record")} that ${receipt} signed.`;
}

export async function checkPeer(agent: string): Promise<void> {
  const me = asIdentity();
  const peer = await me.run("peers.resolve", { agent: recipientOf(agent, me.node) });
  const found = await verifyPeer(me, identityClient(peer.url ?? me.node, peer.aid), peer);
  const fault = faultIn(found);
  print({ verified: !fault, ...found }, ({ aid, receipts, head, contradicted }) => [
    fault
      ? "The chain is not verified."
      : "The provider's chain extends every one that its receipts to you signed.",
    ...fields({
      aid,
      records: head.size,
      root: head.root,
      receipts,
      contradicted: contradicted.length || undefined,
    }),
  ]);
  if (!fault) return;
  hint([
    `postern: ${fault}`,
    `Keep that receipt: ${me.command(`task get ${found.contradicted[0]?.task} --json`)}`,
  ]);
  process.exitCode = 1;
}
