import { identityClient } from "../client/client.ts";
import { isLostIn, type PeerVerdict, verifyPeer } from "../client/witness.ts";
import { recipientOf } from "./agents.ts";
import { counted, fields, hint, print } from "./output.ts";
import { asIdentity } from "./session.ts";

function faultIn({ verdict, head, contradicted, restores }: PeerVerdict): string | undefined {
  const restoreThatLost = (seen: (typeof contradicted)[number]) =>
    restores.find((restore) => isLostIn(seen, restore));
  const first = contradicted.find((seen) => !restoreThatLost(seen)) ?? contradicted[0];
  if (!first) return undefined;
  const restore = restoreThatLost(first);
  if (restore) {
    return (
      `The provider's owner has declared that at ${restore.restored_at} it was restored from a backup of ` +
      `${restore.backup_at}. That lost the records of ${counted(contradicted.length, "receipt")} to you, and nothing else is amiss.`
    );
  }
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
  print({ verified: !fault, ...found }, ({ aid, receipts, head, contradicted, restores }) => [
    fault
      ? "The chain is not verified."
      : "The provider's chain extends every one that its receipts to you signed.",
    ...fields({
      aid,
      records: head.size,
      root: head.root,
      receipts,
      contradicted: contradicted.length || undefined,
      "declared restores": restores.map(({ restored_at }) => restored_at).join(", "),
    }),
  ]);
  if (!fault) return;
  hint([
    `postern: ${fault}`,
    `Keep that receipt: ${me.command(`task get ${found.contradicted[0]?.task} --json`)}`,
  ]);
  process.exitCode = 1;
}
