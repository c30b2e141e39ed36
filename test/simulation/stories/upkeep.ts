// What an identity keeps for itself: files, keys and credits.
import { toBytes } from "../../../src/protocol/bytes.ts";
import { createSigner } from "../../../src/protocol/crypto.ts";
import type { Sent, Uploaded } from "../acknowledged.ts";
import { type Member, RENT_DAYS, type Workload } from "../workload.ts";
import { CANNOT_PAY, ENDED, type Story } from "./story.ts";

/** A provider answers with a file, of which its requester keeps a copy, and pays rent for its own. */
export const share: Story = async (load, from, to) => {
  const text = load.newId();
  const { id } = await from.run("task.delegate", { to: to.url, text, message_id: text, wait_ms: 0 });
  const sent: Sent = { id, from: from.aid, to: to.aid, said: [{ by: from.aid, text }] };
  load.acknowledged.sent.push(sent);

  // An upload's URL serves once, so the second copy of a doubled request finds nothing there.
  const part = await load.persist(() => load.world.client.uploadPart(to, toBytes(text)), ["not_found"]);
  const url = String(part.url);
  const expiresAt = Date.parse((await to.run("blob.get", { file: url })).expires_at);
  const file: Uploaded = { owner: to.aid, url, text, expiresAt, rented: false };
  load.acknowledged.files.push(file);

  const reply = { id, parts: [part], message_id: `${text}-reply`, state: "completed" as const };
  if (await load.awaiting([...ENDED, "task_not_found"], () => to.run("task.message", reply)))
    [sent.completed, file.task] = [true, id];
  if (await load.unless(CANNOT_PAY, to.run("blob.extend", { file: url, days: RENT_DAYS })))
    file.rented = true;
};

async function rotateSigningKey(load: Workload, member: Member): Promise<void> {
  const rotating = load.world.client.rotateKeys(member, String(member.ownerKeys[0]));
  if (await load.unless(["conflict"], rotating)) load.acknowledged.rotations.push({ aid: member.aid });
}

/** Whatever became of an attempt, the key history says which key is the owner's. */
async function rotateOwnerKey(load: Workload, member: Member): Promise<void> {
  const { rotateKeys, newPrivateKey, verifyKeyHistory } = load.world.client;
  const [old, next] = [String(member.ownerKeys[0]), newPrivateKey()];
  member.ownerKeys = [old, next];
  const ownerKey = async () => verifyKeyHistory((await member.run("identity.keys", {})).history).current;
  while ((await ownerKey()).owner_key !== createSigner(next).publicKey)
    await load.unless(["conflict", "not_verified"], rotateKeys(member, old, next));
  member.ownerKeys = [next];
  load.acknowledged.rotations.push({ aid: member.aid, retiredOwnerKey: old });
}

export const rotate: Story = (load, member) => {
  const rotation = load.world.random.pick([rotateSigningKey, rotateOwnerKey]);
  member.rotating = member.rotating.then(() => rotation(load, member));
  return member.rotating;
};

export const topUp: Story = (load, _from, to) => load.grant(load.world.random.pick(load.world.nodes), to, 5);
