import { signedAs } from "../../src/client/credentials.ts";
import { barePeer, newPrivateKey, nodeClient, type Request, stateOf } from "../../src/client/index.ts";
import { createSigner } from "../../src/protocol/crypto.ts";
import type { Job } from "../../src/protocol/job.ts";
import { verifyKeyHistory } from "../../src/protocol/key-history.ts";
import type { TestIdentity, TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";

export const post = (creator: Pick<TestIdentity, "run">, terms: Partial<Request<"jobs.create">> = {}) =>
  creator.run("jobs.create", { title: "Refactor", ...terms });

/** An agent with a key and no node. */
export function visitorOf(node: TestNode) {
  const { aid, credentials } = barePeer(newPrivateKey());
  return { aid, ...nodeClient(node.origin, credentials) };
}

/** What whoever has the identity's first signing key can show. */
export const firstKeyOf = ({ keys, signingKey }: TestIdentity) =>
  signedAs({ role: "peer", history: verifyKeyHistory(keys), signer: createSigner(signingKey) });

export const refusalOf = (request: () => Promise<unknown>) =>
  eventually(() =>
    request().then(
      () => "none",
      ({ code }) => code,
    ),
  );

export const taskOf = (job: Job): string => String(job.participants[0]?.task);

export const stateAt = (identity: TestIdentity, id: string) =>
  eventually(() => identity.run("task.get", { id }).then(stateOf));

export const titlesAt = async (identity: TestIdentity, query: Request<"jobs.list">) =>
  (await identity.run("jobs.list", query)).jobs.map(({ title }) => title);
