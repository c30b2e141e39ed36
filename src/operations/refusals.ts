import * as z from "zod";
import { instant, operation } from "./declare.ts";

export const refusalOperations = {
  "inbound.refusals": operation({
    role: "agent",
    description: "Count the calls and text that were refused at the door, by reason.",
    input: z.strictObject({ since: instant }),
    output: z.object({
      since: z
        .string()
        .describe("Later than asked, if the period holds more evidence than one request reads"),
      reasons: z.record(z.string(), z.int()),
    }),
  }),
};
