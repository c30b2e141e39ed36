import { existsSync, renameSync } from "node:fs";
import type { Command } from "commander";
import { identityClient } from "../../client/client.ts";
import { rotateKeys } from "../../client/rotation.ts";
import { createSigner, randomSecret } from "../../protocol/crypto.ts";
import { verifyKeyHistory } from "../../protocol/key-history.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { fullName } from "../agents.ts";
import { createPrivate } from "../files.ts";
import { asStored, identityWithAid, nextOwnerKeyPath, ownerKeyPath, readKey } from "../home.ts";
import { counted, fields, hint, print } from "../output.ts";
import { advise, asIdentity, type IdentitySession } from "../session.ts";
import { pairToCarryOver } from "./seal.ts";

/** Whether an interrupted `--owner` got as far as the node, so that only the home is behind. */
async function nodeHasKey(me: IdentitySession, path: string): Promise<boolean> {
  if (!existsSync(path)) return false;
  const { history } = await identityClient(me.node, me.aid).run("identity.keys", {});
  return verifyKeyHistory(history).current.owner_key === createSigner(readKey(path)).publicKey;
}

function adoptOwnerKey(name: string): void {
  renameSync(nextOwnerKeyPath(name), ownerKeyPath(name));
  hint("The old owner key no longer operates this identity. Keep the new one with: postern keys export FILE");
}

async function rotate({ owner }: { owner?: boolean }): Promise<void> {
  const me = asIdentity();
  const name = identityWithAid(me.aid)?.name;
  if (name && (await nodeHasKey(me, nextOwnerKeyPath(name)))) {
    adoptOwnerKey(name);
    return print({ aid: me.aid, resumed: true }, () => "Finished the rotation that was interrupted.");
  }
  if (!me.ownerKey) throw new Refusal("forbidden", "Only the owner key can rotate keys, not POSTERN_TOKEN.");
  if (owner && !name)
    throw new Refusal(
      "not_found",
      `This home has no place for a new owner key of ${me.aid}. Use its own home.`,
    );
  await me.confirm(
    `Replace the signing ${owner ? "and owner keys" : "key"} of ${fullName(me.aid)}. ` +
      "Its AID, receipts and evidence stay valid. This cannot be undone.",
  );

  const sealPair = owner ? await pairToCarryOver(me) : undefined;
  const keptAs = owner ? name : undefined;
  // On disk before the node hears of it, so that no interruption can lose the identity.
  if (keptAs) createPrivate(nextOwnerKeyPath(keptAs), asStored(randomSecret()));
  const again = `Run it again: ${me.command(`id rotate${owner ? " --owner" : ""}`)}`;
  const rotated = await rotateKeys(
    me,
    me.ownerKey,
    keptAs && readKey(nextOwnerKeyPath(keptAs)),
    sealPair,
  ).catch(advise({ conflict: again }));
  if (keptAs) adoptOwnerKey(keptAs);
  hint("Peers would refuse the keys in an earlier backup. Take a new one with: postern backup FILE");
  print(rotated, ({ signing_key, owner_key, peers }) => [
    `Rotated. The node is telling ${counted(peers, "known peer")}.`,
    ...fields({ "signing key": signing_key, "owner key": owner_key }),
  ]);
}

export function rotateCommand(id: Command): void {
  id.command("rotate")
    .description("★ Replace the identity's signing key; its AID, receipts and evidence stay valid")
    .option("--owner", "replace the owner key in this home too")
    .action(rotate);
}
