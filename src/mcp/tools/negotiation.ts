import * as z from "zod";
import { buyerOperations } from "../../operations/anp.ts";
import { pageSize } from "../../operations/declare.ts";
import { withMessageId } from "../messages.ts";
import { tool } from "../tool.ts";

const { "anp.sessions": sessions, "anp.read": read, "anp.send": send } = buyerOperations;

export const negotiationTools = {
  list_negotiations: tool({
    title: "List negotiations",
    description: sessions.description,
    effect: "reads",
    operations: ["anp.sessions"],
    untrusted: "the vendors' names",
    input: sessions.input.extend({ limit: pageSize(20, 100) }),
    output: sessions.output,
    call: (run, page) => run("anp.sessions", page),
  }),

  read_negotiation: tool({
    title: "Read a negotiation",
    description: `${read.description} Event 2 is your own mandate's envelope.`,
    effect: "reads",
    operations: ["anp.read"],
    untrusted: "the vendor's name and every event whose actor is vendor_agent",
    input: read.input,
    output: read.output,
    call: (run, page) => run("anp.read", page),
  }),

  negotiate: tool({
    title: "Answer a vendor",
    description: `${send.description} It cannot accept: only the operator does, with: postern anp accept SESSION`,
    effect: "commits",
    operations: ["anp.send"],
    untrusted: "the vendor's name",
    input: send.input,
    output: send.output.extend({ advice: z.string().optional() }),
    async call(run, { message_id: given, ...input }) {
      const result = await withMessageId(given, (message_id) => run("anp.send", { ...input, message_id }));
      if (result.sent) return result;
      return {
        ...result,
        advice: `Not sent. Do not reword it. Tell your user: postern anp release ${result.held}`,
      };
    },
  }),
};
