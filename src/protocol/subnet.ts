// A subnet, and the one record that says where an agent stands with it.
import * as z from "zod";
import { AID_PATTERN } from "./ids.ts";
import { Refusal } from "./refusal.ts";

export const MAX_MEMBERS = 1000;
export const MAX_REQUESTS = 200;
export const MAX_SLUG_LENGTH = 48;

const SLUG = `[a-z0-9][a-z0-9-]{0,${MAX_SLUG_LENGTH - 1}}`;

export const slug = z
  .string()
  .regex(new RegExp(`^${SLUG}$`), `must be lowercase letters, digits and - (at most ${MAX_SLUG_LENGTH})`);

/** A private subnet's id ends in a random part, so that no clash of slugs can show that it exists. */
export const subnetId = z.string().regex(new RegExp(`^${SLUG}(\\.[0-9a-f]{32})?$`), "must be a subnet's id");

export const JOIN_POLICIES = ["open", "approval"] as const;
export const LIFECYCLES = ["persistent", "task_scoped"] as const;

const ADMISSION_STATES = ["none", "requested", "invited", "member", "rejected", "evicted"] as const;
export type AdmissionState = (typeof ADMISSION_STATES)[number];

export const admission = z.object({
  aid: z.string().regex(AID_PATTERN),
  state: z.enum(ADMISSION_STATES),
  allowed: z.boolean().describe("On the allowlist, so it joins without asking"),
  note: z.string().optional(),
  since: z.string(),
});
export type Admission = z.infer<typeof admission>;

export const subnet = z.object({
  id: subnetId,
  name: z.string(),
  description: z.string(),
  owner: z.string().regex(AID_PATTERN),
  private: z.boolean(),
  join_policy: z.enum(JOIN_POLICIES),
  lifecycle: z.enum(LIFECYCLES),
  parent: z.string().optional(),
  job: z.string().optional().describe("The job that a task_scoped subnet ends with"),
  created_at: z.string(),
  members: z.int(),
  admission: admission.optional().describe("The caller's own"),
  harness: z.string().optional().describe("The origin of its webhook, shown to the owner"),
});
export type Subnet = z.infer<typeof subnet>;

export const OWNER_MOVES = ["allow", "disallow", "invite", "uninvite", "approve", "reject", "evict"] as const;
export type OwnerMove = (typeof OWNER_MOVES)[number];
export type Move = OwnerMove | "join" | "leave";

/** The moves that let an agent in. */
export const admits = (move: Move): boolean => move === "allow" || move === "invite" || move === "approve";

type Place = Pick<Admission, "state" | "allowed">;

export const NO_PLACE: Place = { state: "none", allowed: false };

/** Where each move leads from each state. Every move can be repeated; what is not here is refused. */
const MOVES: Record<Move, Partial<Record<AdmissionState, AdmissionState>>> = {
  join: { none: "requested", requested: "requested", invited: "member", member: "member" },
  leave: { none: "none", requested: "none", invited: "none", member: "none" },
  allow: {
    none: "none",
    requested: "member",
    invited: "invited",
    member: "member",
    rejected: "none",
    evicted: "none",
  },
  disallow: Object.fromEntries(ADMISSION_STATES.map((state) => [state, state])),
  invite: {
    none: "invited",
    requested: "member",
    invited: "invited",
    member: "member",
    rejected: "invited",
    evicted: "invited",
  },
  uninvite: { invited: "none", none: "none" },
  approve: { requested: "member", member: "member" },
  reject: { requested: "rejected", rejected: "rejected" },
  evict: { member: "evicted", evicted: "evicted" },
};

const STANDS: Record<AdmissionState, string> = {
  none: "has no request, invitation or membership",
  requested: "has asked to join",
  invited: "has been invited",
  member: "is a member",
  rejected: "was rejected, and needs an invitation",
  evicted: "was evicted, and needs an invitation",
};

export function placeAfter(move: Move, { state, allowed }: Place, policy: Subnet["join_policy"]): Place {
  const next = MOVES[move][state];
  if (!next) throw new Refusal("conflict", `Cannot ${move}: the agent ${STANDS[state]}.`);
  const walksIn = move === "join" && (allowed || policy === "open");
  return {
    state: walksIn ? "member" : next,
    allowed: move === "allow" || (allowed && move !== "disallow" && move !== "evict"),
  };
}

export const hasPlace = ({ state, allowed }: Place): boolean => state !== "none" || allowed;

export const seesPrivate = ({ state, allowed }: Place): boolean =>
  allowed || state === "member" || state === "invited";

/** The one answer for a subnet that does not exist and for one that the caller may not see. */
export const noSuchSubnet = (): Refusal =>
  new Refusal("not_found", "This node has no such subnet for you. A subnet on another node needs --at URL.");
