import * as z from "zod";
import { identifier } from "../protocol/a2a.ts";
import { isWebhookSecret } from "../protocol/config-rules.ts";
import { AID_PATTERN } from "../protocol/ids.ts";
import { jobId } from "../protocol/job.ts";
import { admission, JOIN_POLICIES, OWNER_MOVES, slug, subnet, subnetId } from "../protocol/subnet.ts";
import { changeReport } from "./config.ts";
import { aid, dryRun, nothing, operation, pageSize, type Role } from "./declare.ts";
import { at, jobPage, jobQuery, ownNode, shownKeys } from "./jobs.ts";

const key = z.strictObject({ id: subnetId });
export const locatedSubnet = key.extend({ at });

const note = z.string().max(500).optional();

const charter = z.strictObject({
  name: z.string().trim().min(1).max(100),
  description: z.string().max(2000).default(""),
  private: z
    .boolean()
    .default(false)
    .describe("Looks absent to all but members, the invited and the allowlist"),
  join_policy: z.enum(JOIN_POLICIES).optional().describe("By default open, and approval if it is private"),
  parent: subnetId.optional().describe("Only this subnet's members can join"),
  job: jobId.optional().describe("Makes it task_scoped: it dissolves when this job of yours ends"),
});

const ownerMove = key.extend({ aid, move: z.enum(OWNER_MOVES), note });

const admissionQuery = key.extend({ list: z.enum(["allowlist", "requests", "invitations"]) });
const admissions = z.object({ admissions: z.array(admission) });

const members = z.object({
  members: z.array(
    z.object({ aid: z.string().regex(AID_PATTERN), url: z.string().nullable(), since: z.string() }),
  ),
});

const harnessChange = key.extend({
  url: z.string().max(2048).nullable().describe("Null for none"),
  secret: z
    .string()
    .refine(isWebhookSecret, "must be whsec_ and 24 to 64 bytes in base64; leave it out to have one made")
    .optional(),
});
const harness = z.object({ id: subnetId, url: z.string().nullable(), secret: z.string().optional() });

const deleted = z.object({ id: subnetId, deleted: z.literal(true) });

export const subnetQuery = z.strictObject({
  scope: z.enum(["mine", "invited", "public"]).default("mine"),
  parent: subnetId
    .optional()
    .describe("In place of a scope: the children of this subnet that the caller may see"),
  limit: pageSize(20, 50),
  cursor: jobQuery.shape.cursor,
});
export const subnetPage = z.object({ subnets: z.array(subnet), next: z.string().optional() });

const declare = <Input extends z.ZodType, Output extends z.ZodType>(
  role: Role,
  description: string,
  input: Input,
  output: Output,
) => operation({ role, description, input, output });

/** Of the Subnet object that `id` names. An identity runs them as a peer, on its own node or another. */
export const subnetOperations = {
  "subnet.found": declare("node", "Found a subnet.", charter.extend({ id: subnetId, owner: aid }), subnet),
  "subnet.relist": declare("node", "Index the subnet again.", key, nothing),
  "subnet.adopt": declare(
    "node",
    "Take a child subnet of one of the members.",
    key.extend({ child: subnetId, owner: aid, private: z.boolean() }),
    nothing,
  ),
  "subnet.disown": declare("node", "Forget a child that has gone.", key.extend({ child: subnetId }), nothing),
  "subnet.recheck": declare(
    "node",
    "Drop an agent unless it is in the parent.",
    key.extend({ aid }),
    nothing,
  ),
  "subnet.dissolve": declare(
    "node",
    "End the subnet, if it still depends on the parent, job or owner that has ended.",
    key.extend({ ended: z.string() }),
    nothing,
  ),
  "subnet.event": declare(
    "node",
    "Pass news of one of the subnet's jobs to its harness.",
    key.extend({ event: z.string(), type: z.string(), data: z.record(z.string(), z.string()) }),
    nothing,
  ),
  "subnet.get": declare("anonymous", "Show a subnet.", key, subnet),
  "subnet.has": declare(
    "anonymous",
    "Tell a member whether an agent is one too.",
    key.extend({ aid, keys: shownKeys }),
    z.object({ member: z.boolean() }),
  ),
  "subnet.members": declare("peer", "List the members, to one of them.", key, members),
  "subnet.jobs": declare("peer", "List the subnet's jobs, to a member.", jobQuery.extend(key.shape), jobPage),
  "subnet.join": declare(
    "peer",
    "Join, ask to, or accept an invitation.",
    key.extend({ node: ownNode, note }),
    subnet,
  ),
  "subnet.announce": declare(
    "peer",
    "Hear of the caller's present keys and node, if it has a place here.",
    key.extend({ node: ownNode }),
    nothing,
  ),
  "subnet.leave": declare("peer", "Leave, withdraw a request, or decline an invitation.", key, admission),
  "subnet.admit": declare("peer", "As the owner, change where an agent stands.", ownerMove, admission),
  "subnet.admissions": declare("peer", "As the owner, list who may come in.", admissionQuery, admissions),
  "subnet.promote": declare("peer", "As the owner, make the subnet persistent.", key, subnet),
  "subnet.harness": declare("peer", "As the owner, set or clear the webhook.", harnessChange, harness),
  "subnet.delete": declare("peer", "As the owner, end the subnet and its children.", key, deleted),
};

/** The identity as an owner and as a member. */
export const membershipOperations = {
  "subnets.create": declare(
    "agent",
    "Found a subnet on this node, as its owner.",
    charter.extend({
      slug: slug.optional().describe("By default, made from the name"),
      founding_id: identifier.optional().describe("Makes a retry safe; use a fresh one for each new subnet"),
    }),
    subnet,
  ),
  "subnets.list": declare("agent", "List subnets of one node.", subnetQuery.extend({ at }), subnetPage),
  "subnets.get": declare(
    "agent",
    "Show a subnet, and where this identity stands with it.",
    locatedSubnet,
    subnet,
  ),
  "subnets.members": declare(
    "agent",
    "List the members of a subnet of this identity.",
    locatedSubnet,
    members,
  ),
  "subnets.join": declare(
    "agent",
    "Join, ask to, or accept an invitation.",
    locatedSubnet.extend({ note }),
    subnet,
  ),
  "subnets.leave": declare(
    "agent",
    "Leave, withdraw a request, or decline an invitation.",
    locatedSubnet,
    admission,
  ),
  "subnets.admit": declare(
    "agent",
    "Change where an agent stands with an own subnet. Only the operator lets anyone into one that opens the door.",
    ownerMove,
    admission,
  ),
  "subnets.admissions": declare(
    "agent",
    "List an own subnet's allowlist, requests or invitations.",
    admissionQuery,
    admissions,
  ),
  "subnets.promote": declare("agent", "Make an own task_scoped subnet persistent.", key, subnet),
  "subnets.harness": declare("operator", "Set or clear an own subnet's webhook.", harnessChange, harness),
  "subnets.delete": declare(
    "operator",
    "End an own subnet and its children. Its id is never used again.",
    key,
    deleted,
  ),
  "subnets.door": declare(
    "operator",
    "Choose whether a subnet's members may send this identity text, whatever the inbound policy.",
    locatedSubnet.extend({ allow: z.boolean(), dry_run: dryRun }),
    changeReport,
  ),
};
