// What a Vendor object does for its vendor, over the ANP routes, and for the node's other objects.
import * as z from "zod";
import { buyerMove, envelope, move, sessionLog } from "../protocol/anp/formats.ts";
import { signOff } from "../protocol/anp/negotiation.ts";
import { eventPage, invitation, negotiation, vendor } from "./anp.ts";
import { aid, nothing, operation } from "./declare.ts";

const ownSession = z.strictObject({ session: z.string() });
const buyersSession = ownSession.extend({ buyer: aid });

export const vendorOperations = {
  "vendor.sync": operation({
    role: "node",
    description: "Found the object, or bring its registration up to date.",
    input: z.strictObject({ vendor, host_key: z.string() }),
    output: nothing,
  }),
  "vendor.forget": operation({
    role: "node",
    description: "Erase a vendor that was never verified.",
    input: nothing,
    output: nothing,
  }),
  "vendor.open": operation({
    role: "vendor",
    description: "Open a session.",
    input: z.strictObject({
      envelope,
      buyer: z.union([z.enum(["sandbox", "unknown"]), invitation.extend({ aid, envelope })]),
    }),
    output: z.object({ session_id: z.string(), buyer_envelope: envelope, log: sessionLog }),
  }),
  "vendor.append": operation({
    role: "vendor",
    description: "Append an event whose signature has been checked.",
    input: ownSession.extend({ move, payload_hash: z.string(), signature: z.string() }),
    output: z.object({ log: sessionLog }),
  }),
  "vendor.status": operation({
    role: "vendor",
    description: "Name a session's head.",
    input: ownSession,
    output: sessionLog.shape.session,
  }),
  "vendor.log": operation({
    role: "vendor",
    description: "Fetch a session's log.",
    input: ownSession,
    output: sessionLog,
  }),
  "vendor.buyer_read": operation({
    role: "node",
    description: "Read a page of a live session for its buyer.",
    input: buyersSession.extend({ after: z.int(), limit: z.int() }),
    output: eventPage,
  }),
  "vendor.buyer_log": operation({
    role: "node",
    description: "Fetch a live session's log for its buyer.",
    input: buyersSession,
    output: sessionLog,
  }),
  "vendor.buyer_append": operation({
    role: "node",
    description: "Append what has passed the buyer's screening, once for each `ref`.",
    input: buyersSession.extend({ move: buyerMove, ref: z.string(), answers: z.string().optional() }),
    output: negotiation,
  }),
  "vendor.buyer_erase": operation({
    role: "node",
    description: "Delete a live session whose buyer has left, or keeps it no longer.",
    input: buyersSession,
    output: nothing,
  }),
  "vendor.buyer_accept": operation({
    role: "node",
    description: "Decide an acceptance that the buyer's owner key has signed.",
    input: buyersSession.extend({ sign_off: signOff }),
    output: negotiation,
  }),
};
