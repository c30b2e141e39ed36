// A restore is directed from the Worker. It spends no nonce: each step acts once, on an object that is closed.
import { checkProof } from "../../durable-objects/runtime/custody/proof.ts";
import { callStep } from "../../durable-objects/runtime/custody/steps.ts";
import { unauthorized } from "../protocol/refusal.ts";
import type { Session, WorkerHandlers } from "./request.ts";

function admitted({ env, envelope }: Session, proof: string) {
  if (envelope.credential.kind !== "admin") throw unauthorized();
  checkProof(env, proof);
  return env;
}

export const restoreHandlers = {
  "restore.check": (session, { proof, object, ...snapshot }) =>
    callStep(admitted(session, proof), object, "custody.inspect", snapshot),

  "restore.load": async (session, { proof, object, ...page }) => {
    await callStep(admitted(session, proof), object, "custody.load", page);
    return {};
  },

  "restore.open": async (session, { proof, object, taken_at, moved_from, ...loaded }) => ({
    doubtful: await callStep(admitted(session, proof), object, "custody.open", {
      ...loaded,
      name: object.name,
      origin: session.envelope.origin,
      takenAt: Date.parse(taken_at),
      movedFrom: moved_from,
    }),
  }),
} satisfies Partial<WorkerHandlers>;
