import { auditOperations } from "../../operations/audit.ts";
import { pageSize } from "../../operations/declare.ts";
import { identityOperations } from "../../operations/identity.ts";
import { paymentOperations } from "../../operations/payments.ts";
import { tool } from "../tool.ts";

const records = auditOperations["audit.list"];
const identity = identityOperations["identity.show"];

export const nodeTools = {
  audit: tool({
    title: "Read the evidence",
    description: `${records.description} They say what was sent, received and paid, and hold no content.`,
    effect: "reads",
    operations: ["audit.list"],
    untrusted: "the skills and reasons in these records",
    input: records.input.extend({ limit: pageSize(20, 100) }),
    output: records.output,
    call: (run, filter) => run("audit.list", filter),
  }),

  node_status: tool({
    title: "Show this identity",
    description:
      "Check that the node answers, and show this identity: its AID, address, inbound policy and spending limits.",
    effect: "reads",
    operations: ["identity.show", "payments.show"],
    input: identity.input,
    output: identity.output.extend({ payments: paymentOperations["payments.show"].output }),
    async call(run) {
      const [shown, payments] = await Promise.all([run("identity.show", {}), run("payments.show", {})]);
      return { ...shown, payments };
    },
  }),
};
