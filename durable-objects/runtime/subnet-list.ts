import { entriesUnder } from "../../src/directory/market.ts";
import { subnetTerms } from "../../src/directory/market-entries.ts";
import type { Input, Output } from "../../src/operations/index.ts";
import { unlessAbsent } from "../../src/protocol/refusal.ts";
import { callObject, THE_NODE } from "./call-object.ts";
import type { Envelope } from "./caller.ts";
import { readDirectory } from "./directory.ts";
import type { Env } from "./env.ts";

/** The index only says which subnets to ask. Each of them decides what the caller sees of it. */
export async function listSubnets(
  env: Env,
  envelope: Envelope,
  query: Input<"directory.subnets">,
): Promise<Output<"directory.subnets">> {
  const peer = envelope.credential.kind === "peer" ? envelope.credential : undefined;
  const caller: Envelope = { ...envelope, credential: peer ?? { kind: "anonymous", address: "" } };
  const terms = subnetTerms(query, peer?.aid);
  const { found, next } = await readDirectory(env, (db) => entriesUnder<{ id: string }>(db, terms, query));
  const shown = await Promise.all(
    found.map(({ id }) => callObject(env, THE_NODE, "subnet.get", caller, { id }).catch(unlessAbsent)),
  );
  return { subnets: shown.flatMap((subnet) => subnet ?? []), next };
}
