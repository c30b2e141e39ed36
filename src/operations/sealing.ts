import * as z from "zod";
import { sealKey } from "../protocol/seal-key.ts";
import { agentReference, nothing, operation } from "./declare.ts";
import { taskKey } from "./tasks.ts";

export const sealOperations = {
  "seal.publish": operation({
    notInConsole: true,
    description: "Put a sealing key, signed by the owner key, on the identity's card.",
    input: z.strictObject({ key: sealKey }),
    output: nothing,
  }),
  "clear.check": operation({
    role: "agent",
    description:
      "Refuse as clear text would be refused: to an agent, in a task, or with neither, to many. Ask before an upload.",
    input: z.strictObject({ to: agentReference, ...taskKey }).partial(),
    output: nothing,
  }),
  "seal.withdraw": operation({
    notInConsole: true,
    description: "Take the sealing key off the identity's card.",
    input: nothing,
    output: nothing,
  }),
};
