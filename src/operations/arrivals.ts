import * as z from "zod";
import { task } from "../protocol/a2a.ts";
import { operation } from "./declare.ts";
import { historyLength, waitMs } from "./tasks.ts";

export const arrivalOperations = {
  "inbound.next": operation({
    role: "agent",
    description:
      "Wait for a text task that needs an answer: a new one, one just approved, or one with a new message. " +
      "They come oldest first, and each stays until it ends or asks for input.",
    input: z.strictObject({
      after: z.int().min(0).default(0).describe("The `cursor` of the answer before; 0 starts at the oldest"),
      history: historyLength,
      wait_ms: waitMs,
    }),
    output: z.object({ task: task.optional().describe("Absent if none came in time"), cursor: z.int() }),
  }),
};
