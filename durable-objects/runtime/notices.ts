// How an object tells a job or a subnet of a change, through its outbox, or asks a subnet about a member.
import type { Input } from "../../src/operations/index.ts";
import { unlessAbsent } from "../../src/protocol/refusal.ts";
import { callObject, THE_NODE } from "./call-object.ts";
import { type Caller, fromNode } from "./caller.ts";
import type { Env } from "./env.ts";
import type { Settle } from "./outbox.ts";

type Told = `subnet.${"disown" | "recheck" | "dissolve" | "event"}` | "job.abandon";

export type Notice = { [Name in Told]: { operation: Name; input: Input<Name> } }[Told];

export async function sendNotice({ env }: { env: Env }, { operation, input }: Notice): Promise<Settle> {
  await callObject(env, THE_NODE, operation, fromNode(""), input).catch(unlessAbsent);
  return () => {};
}

export async function isInSubnet(
  env: Env,
  id: string,
  agent: Pick<Caller, "id" | "history">,
): Promise<boolean> {
  const asked = { id, aid: agent.id, keys: agent.history?.encoded };
  const answer = await callObject(env, THE_NODE, "subnet.has", fromNode(""), asked).catch(unlessAbsent);
  return answer?.member ?? false;
}
