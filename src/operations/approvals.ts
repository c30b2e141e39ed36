import * as z from "zod";
import { identifier, task } from "../protocol/a2a.ts";
import { nothing, operation } from "./declare.ts";

const heldTask = z.object({
  id: z.string(),
  requester: z.string(),
  received_at: z.string(),
  expires_at: z.string(),
  bytes: z.int(),
  preview: z.string().optional().describe("The start of its text, for the operator only"),
});

export const approvalOperations = {
  "inbound.list": operation({
    role: "agent",
    description: "List the strangers' tasks that wait for the operator's approval, oldest first.",
    input: nothing,
    output: z.object({ pending: z.array(heldTask) }),
  }),
  "inbound.approve": operation({
    description: "Let one held task in. Its sender stays a stranger for any other task.",
    input: z.strictObject({ id: identifier }),
    output: task,
  }),
  "inbound.reject": operation({
    description: "Turn one held task away.",
    input: z.strictObject({ id: identifier }),
    output: task,
  }),
};
