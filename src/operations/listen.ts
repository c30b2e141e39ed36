import * as z from "zod";
import { AUDIENCES } from "../protocol/config.ts";
import { instant, nothing, operation } from "./declare.ts";

export const listenOperations = {
  "listen.status": operation({
    role: "agent",
    description: "List the connected listeners, and count the events that none has handled yet.",
    input: nothing,
    output: z.object({
      listeners: z.array(
        z.object({
          since: instant,
          from: z.enum(AUDIENCES).optional().describe("Whose events it takes, if it takes any"),
          handling: z.int(),
          serves: z.array(z.string()),
        }),
      ),
      waiting: z.int(),
    }),
  }),
};
