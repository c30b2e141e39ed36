// Who a command acts as: `asIdentity()` for an identity's operations, `asNodeAdmin()` for the node's.
import { existsSync } from "node:fs";
import {
  type Client,
  type IdentityClient,
  identityClient,
  type NodeClient,
  nodeClient,
} from "../client/client.ts";
import { asAdmin, asOperator, bearer, type Credentials } from "../client/credentials.ts";
import { sendingInClear } from "../client/seal/clear.ts";
import type { OperationName } from "../operations/index.ts";
import { createSigner } from "../protocol/crypto.ts";
import { AID_PATTERN, aidOfToken } from "../protocol/ids.ts";
import { Refusal, type RefusalCode } from "../protocol/refusal.ts";
import { globals, UsageError } from "./arguments.ts";
import { askToConfirm } from "./confirm.ts";
import {
  adminKeyPath,
  homePath,
  identityNamed,
  identityWithAid,
  nextOwnerKeyPath,
  openKey,
  ownerKeyPath,
  readKey,
  readSettings,
} from "./home.ts";
import { adviceWhenDown, chooseNode, healthOf } from "./nodes.ts";
import { sealMemoryInUse } from "./seal-home.ts";

interface Session {
  /** The node's origin. */
  node: string;
  /** For ★ commands: shows the change, and throws unless it is confirmed. */
  confirm(change: string | string[]): Promise<void>;
}

export interface IdentitySession extends Session, IdentityClient {
  aid: string;
  role: "operator" | "agent";
  /** Absent if the command acts with an agent's token. */
  ownerKey?: string;
  /** For what is no operation, such as a socket: the proof, and the next step after each refusal. */
  credentials: Credentials;
  advice: Advice;
  /** The client that neither seals nor opens. */
  plain: IdentityClient;
  /** A command line to suggest, which acts as this identity too. */
  command(rest: string): string;
}

export type AdminSession = Session & NodeClient;

type Advice = Partial<Record<RefusalCode, string>>;

/** Adds the next step to a refusal that names none. */
export const advise = (advice: Advice) => (error: unknown) => {
  if (!(error instanceof Refusal) || !advice[error.code] || /postern [a-z-]/.test(error.message)) throw error;
  throw new Refusal(error.code, `${error.message}\n${advice[error.code]}`);
};

const advised = <Names extends OperationName>(client: Client<Names>, advice: Advice): Client<Names> => ({
  run: (name, input, signal) => client.run(name, input, signal).catch(advise(advice)),
});

const askNobody = async () => {};

function keyFromEnvironment(): string | undefined {
  const key = process.env.POSTERN_OPERATOR_KEY?.trim();
  return key ? openKey(key, "POSTERN_OPERATOR_KEY") : undefined;
}

function chooseIdentity(asked: string | undefined, token: string | undefined) {
  const tokensAid = token && aidOfToken(token);
  if (token && !tokensAid)
    throw new UsageError("POSTERN_TOKEN does not hold a token from: postern token new");
  const chosen = asked ?? tokensAid ?? readSettings().identity;
  if (!chosen)
    throw new Refusal("not_found", "This home has no identity yet. Create one with: postern id new NAME");

  const identity: { aid: string; name?: string; node?: string } | undefined = AID_PATTERN.test(chosen)
    ? (identityWithAid(chosen) ?? { aid: chosen })
    : identityNamed(chosen);
  if (!identity) {
    throw new Refusal(
      "not_found",
      `${homePath()} has no identity "${chosen}". List them with: postern id ls`,
    );
  }
  if (tokensAid && tokensAid !== identity.aid) {
    throw new UsageError(
      `POSTERN_TOKEN is the token of ${tokensAid}, not of ${chosen}. Unset it, or leave out --id.`,
    );
  }
  return identity;
}

/** The node of the identity with this name or AID, or else the home's. */
export const nodeOf = (identity: string | undefined): string =>
  chooseNode(identity && (identityNamed(identity) ?? identityWithAid(identity))?.node);

/** The node that commands talk to, for those that need no identity. */
export const currentNode = (): string => nodeOf(globals.id ?? readSettings().identity);

function identityProof(aid: string, name: string | undefined, token: string | undefined) {
  const key = keyFromEnvironment();
  if (key) {
    const unauthorized = `POSTERN_OPERATOR_KEY must be the owner key of ${name ?? aid}.`;
    return { ownerKey: key, credentials: asOperator(aid, key), confirm: askNobody, advice: { unauthorized } };
  }
  if (token) {
    const advice = {
      unauthorized:
        "POSTERN_TOKEN may have been revoked. Its operator issues another with: postern token new",
      forbidden: "POSTERN_TOKEN is an agent's token. Ask the operator to run this command.",
    };
    // There is nothing to ask: the node refuses to a token whatever would need a yes.
    return { credentials: bearer(token), confirm: askNobody, advice };
  }
  if (!name) throw new Refusal("unauthorized", `This home has no key for ${aid}. Set POSTERN_OPERATOR_KEY.`);
  const ownerKey = readKey(ownerKeyPath(name));
  const unauthorized = existsSync(nextOwnerKeyPath(name))
    ? `A rotation was interrupted. Finish it with: postern --id ${name} id rotate --owner`
    : "Check the key, the node and the clock with: postern doctor";
  return {
    ownerKey,
    credentials: asOperator(aid, ownerKey),
    confirm: (change: string | string[]) => askToConfirm(change, ownerKeyPath(name)),
    advice: { unauthorized },
  };
}

export function asIdentity(asked = globals.id): IdentitySession {
  const token = process.env.POSTERN_TOKEN?.trim() || undefined;
  const { aid, name, node: ownNode } = chooseIdentity(asked, token);
  const node = chooseNode(ownNode);
  const { ownerKey, credentials, confirm, advice } = identityProof(aid, name, token);
  const flags = `${asked ? ` --id ${name ?? aid}` : ""}${globals.node ? ` --node ${node}` : ""}`;
  const command = (rest: string) => `postern${flags} ${rest}`;
  const plain = advised(identityClient(node, aid, credentials), {
    unavailable: adviceWhenDown(node),
    task_not_found: `List the tasks with: ${command("task list")}`,
    ...advice,
  });
  const role = token && !keyFromEnvironment() ? "agent" : "operator";
  // Asked before each operation, because a listener outlives a `seal enable`.
  const run: IdentityClient["run"] = async (...call) => {
    const memory = sealMemoryInUse(aid);
    if (typeof memory !== "object") return sendingInClear(plain, memory === "off").run(...call);
    return (await import("../client/seal/client.ts")).sealing(plain, aid, memory).run(...call);
  };
  return { aid, role, node, ownerKey, credentials, advice, confirm, command, plain, run };
}

export async function asNodeAdmin(node = chooseNode()): Promise<AdminSession> {
  const advice = { unavailable: adviceWhenDown(node), unauthorized: "Check the clock with: postern doctor" };
  const { admin_key } = await healthOf(node).catch(advise(advice));
  const signingWith = (key: string) => advised(nodeClient(node, asAdmin(key)), advice);

  const passed = keyFromEnvironment();
  if (passed && createSigner(passed).publicKey === admin_key) {
    return { node, confirm: askNobody, ...signingWith(passed) };
  }
  const keyFile = adminKeyPath(admin_key);
  if (!existsSync(keyFile)) {
    throw new Refusal(
      "forbidden",
      `Only the admin of ${node} may do this, and its key is not at ${keyFile}\n` +
        "Run it where the node was set up, or pass the admin key in POSTERN_OPERATOR_KEY.",
    );
  }
  return { node, confirm: (change) => askToConfirm(change, keyFile), ...signingWith(readKey(keyFile)) };
}
