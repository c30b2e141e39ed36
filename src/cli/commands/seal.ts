import { type Command, InvalidArgumentError, Option } from "commander";
import { keysFrom } from "../../client/seal/envelope.ts";
import { Keyring } from "../../client/seal/keyring.ts";
import { keyOnCard, recipientNamed } from "../../client/seal/recipients.ts";
import { createSigner, randomSecret } from "../../protocol/crypto.ts";
import { verifyKeyHistory } from "../../protocol/key-history.ts";
import { notVerified, Refusal } from "../../protocol/refusal.ts";
import { isSamePair, pairText, readPairText, type SealPair, signSealKey } from "../../protocol/seal-key.ts";
import { AGENT_HELP, aidOf, fullName, recipientOf, shortName } from "../agents.ts";
import { fields, hint, print, table } from "../output.ts";
import { pinnedAids, sealMemory, sealPath } from "../seal-home.ts";
import { asIdentity, type IdentitySession } from "../session.ts";

const keyringOf = ({ aid }: IdentitySession) => new Keyring(aid, sealMemory(aid));

const publishedBy = async (me: IdentitySession) =>
  keyOnCard((await me.run("identity.card", {})).card, me.aid);

function pairArgument(text: string): SealPair {
  const pair = readPairText(text.trim());
  if (!pair) throw new InvalidArgumentError("Give what `postern seal enable` printed on the agent's host.");
  return pair;
}

/** A new owner key signs only what this home knows to be the identity's: the old one may have been stolen. */
export async function pairToCarryOver(me: IdentitySession): Promise<SealPair | undefined> {
  const [published, pin] = [await publishedBy(me), keyringOf(me).pinOf(me.aid)];
  if (pin && !pin.released && isSamePair(published, pin.key)) return pin.key;
  if (published)
    hint(
      "This home did not publish the card's sealing key, so the rotation withdraws it. " +
        `Afterwards, publish the key that the agent's host shows: ${me.command("seal enable --key KEY")}`,
    );
  return undefined;
}

async function publish(me: IdentitySession, ownerKey: string, pair: SealPair, after: number): Promise<void> {
  const history = verifyKeyHistory((await me.run("identity.keys", {})).history);
  if (history.aid !== me.aid)
    throw notVerified(`The node gave the keys of ${history.aid}, not of ${me.aid}.`);
  const key = signSealKey(pair, history, createSigner(ownerKey), Math.max(Date.now(), after + 1));
  await me.run("seal.publish", { key });
  keyringOf(me).meet(me.aid, key);
}

async function enable({ key: given, replace }: { key?: SealPair; replace?: boolean }): Promise<void> {
  const me = asIdentity();
  const keyring = keyringOf(me);
  if (given && !me.ownerKey)
    throw new Refusal("forbidden", "Only the owner key can publish a sealing key, not POSTERN_TOKEN.");
  const [published, { secrets }] = [await publishedBy(me), keyring.own];
  const [secret = randomSecret(), ...older] = replace ? [randomSecret(), ...secrets] : secrets;
  const pair = given ?? (await keysFrom(secret));
  const [key, wasPublished] = [pairText(pair), isSamePair(published, pair)];
  if (published && !wasPublished && !given && !replace && me.ownerKey) {
    throw new Refusal(
      "conflict",
      "The card has a sealing key that is not this machine's newest. " +
        `To seal to this machine from now on: ${me.command("seal enable --replace")}`,
    );
  }
  if (me.ownerKey && !wasPublished) {
    await me.confirm([
      `${published ? "Replace the" : "Publish a"} sealing key of ${fullName(me.aid)}: ${key}`,
      `Agents that seal will send what only ${given ? "that key's" : "this"} machine can read: ` +
        "not the console, MCP over HTTP or auto_reply.",
    ]);
  }

  // On disk before anyone can seal to it.
  keyring.changeOwn({ enabled: true, secrets: given ? secrets : [secret, ...older] });
  const issuedBefore = Math.max(published?.issued_at ?? 0, keyring.pinOf(me.aid)?.key.issued_at ?? 0);
  if (published && wasPublished) keyring.meet(me.aid, published);
  else if (me.ownerKey) await publish(me, me.ownerKey, pair, issuedBefore);
  const isPublished = wasPublished || me.ownerKey !== undefined;
  print({ aid: me.aid, key, published: isPublished }, () =>
    isPublished ? `Sealing is on, with the key ${key}` : `Made the key ${key}`,
  );
  if (!isPublished) hint(`The operator publishes it with: postern --id ${me.aid} seal enable --key ${key}`);
  if (!given)
    hint(
      `Only ${sealPath(me.aid, "own.json")} opens what is sealed to it. Keep a copy with: postern keys export FILE`,
    );
}

async function disable(): Promise<void> {
  const me = asIdentity();
  const keyring = keyringOf(me);
  // With a token, this only follows what the operator has done.
  if (await publishedBy(me)) {
    await me.confirm(`Withdraw the sealing key of ${fullName(me.aid)}. New tasks and messages go in clear.`);
    await me.run("seal.withdraw", {});
  }
  if (keyring.own.enabled) keyring.changeOwn({ enabled: false });
  keyring.setReleased(me.aid, true);
  print({ aid: me.aid, published: false }, () => "Sealing is off. What was sealed can still be read.");
  hint(`Agents that pinned the key send nothing until they run: postern seal forget ${me.aid}`);
}

async function status(): Promise<void> {
  const me = asIdentity();
  const keyring = keyringOf(me);
  const [published, held] = [await publishedBy(me), await keyring.privateKeys()];
  const pins = pinnedAids(me.aid).flatMap((aid) => {
    const pin = keyring.pinOf(aid);
    return pin && !pin.released && aid !== me.aid ? { aid, key: pairText(pin.key) } : [];
  });
  const [onCard, here] = [published, held[0]].map((pair) => (pair ? pairText(pair) : null));
  const { enabled } = keyring.own;
  print({ enabled, published_key: onCard, key_here: here, pins }, () => [
    `Sealing is ${enabled ? "on" : "off"} in this home.`,
    ...fields({ "on the card": onCard ?? "no key", "on this machine": here ?? "no key" }),
    "",
    ...table(
      pins.map(({ aid, key }) => ({ pinned: shortName(aid), key })),
      "No other agent's key is pinned.",
    ),
  ]);
}

async function pin(agent: string): Promise<void> {
  const me = asIdentity();
  const found = await recipientNamed(me, keyringOf(me), recipientOf(agent, me.node));
  if (!found) throw new Refusal("not_found", `The card of ${agent} has no sealing key.`);
  const key = pairText(found.key);
  print({ aid: found.aid, key }, () => `Pinned ${fullName(found.aid)}: ${key}`);
}

async function forget(agent: string): Promise<void> {
  const [me, aid] = [asIdentity(), await aidOf(agent)];
  const keyring = keyringOf(me);
  if (!keyring.pinOf(aid)) throw new Refusal("not_found", `No sealing key of ${aid} is pinned here.`);
  await me.confirm(`Allow clear text to and from ${fullName(aid)} while its card has no sealing key.`);
  keyring.setReleased(aid, true);
  print({ aid, pinned: false }, () => `${fullName(aid)} is no longer pinned.`);
}

export function sealCommands(program: Command): void {
  const seal = program.command("seal").description("Encrypt text and files so that no node can read them");
  seal
    .command("enable")
    .description("★ Make sealing keys on this machine and publish them; with a token, only make them")
    .option("--replace", "make new keys; the old ones stay, to open what was sealed to them")
    .addOption(
      new Option("--key <key>", "publish the key that the agent's own host made")
        .argParser(pairArgument)
        .conflicts("replace"),
    )
    .action(enable);
  seal.command("disable").description("★ Withdraw the sealing key, and send in clear again").action(disable);
  seal
    .command("status")
    .description("Show the published key, this machine's key and the pins")
    .action(status);
  seal
    .command("pin")
    .description("Pin an agent's sealing key before the first message; fails if it has none")
    .argument("<agent>", AGENT_HELP)
    .action(pin);
  seal
    .command("forget")
    .description("★ Allow clear text with an agent that has withdrawn its key")
    .argument("<agent>", AGENT_HELP)
    .action(forget);
}
