import { and, asc, count, eq, gt, ne } from "drizzle-orm";
import type { Input, Output } from "../../src/operations/index.ts";
import { createSigner } from "../../src/protocol/crypto.ts";
import { agentUrl } from "../../src/protocol/ids.ts";
import { verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { isoTime, SECOND_MS } from "../../src/protocol/time.ts";
import { callObject } from "../runtime/call-object.ts";
import { fromNode } from "../runtime/caller.ts";
import type { Later } from "../runtime/definition.ts";
import type { Settle } from "../runtime/outbox.ts";
import type { Hub, HubHandlers, HubJobs } from "./context.ts";
import { identities } from "./schema.ts";

const DEFAULT_IDENTITY = "default_identity";

/** The founding is tried at once; its job is there in case the node stops before that succeeds. */
const FOUNDING_RETRY_MS = 5 * SECOND_MS;

const defaultIdentity = ({ store }: Hub): string | null =>
  store.read<{ aid: string | null }>(DEFAULT_IDENTITY)?.aid ?? null;

export function dropDefault(hub: Hub, aid: string): void {
  if (defaultIdentity(hub) === aid) hub.store.write(DEFAULT_IDENTITY, { aid: null });
}

const isPresent = ne(identities.status, "removed");

export const hosted = ({ store }: Hub, aid: string) =>
  store.db.select().from(identities).where(eq(identities.aid, aid)).get();

export function requireHosted(hub: Hub, aid: string): void {
  if ((hosted(hub, aid)?.status ?? "removed") === "removed")
    throw new Refusal("unknown_agent", `This node has no identity ${aid}.`);
}

export function refuseIfRemoved(hub: Hub, aid: string): void {
  if (hosted(hub, aid)?.status === "removed")
    throw new Refusal("conflict", `${aid} was removed from this node, and cannot come back.`);
}

export async function foundIdentity(hub: Hub, { aid, origin, founding }: HubJobs["found"]): Promise<Settle> {
  const input = hub.vault.openText<Input<"identity.found">>(`founding:${aid}`, founding);
  await callObject(hub.env, aid, "identity.found", fromNode(origin), input);
  return () => hub.outbox.clear(`found:${aid}`);
}

export function createIdentity(
  hub: Hub,
  founding: Input<"identity.create">,
  origin: string,
  invite?: string,
): Later<Output<"identity.create">> {
  const { aid, events, current } = verifyKeyHistory(founding.keys);
  if (events.length > 1 || createSigner(founding.signing_key).publicKey !== current.signing_key) {
    throw new Refusal(
      "bad_request",
      "keys must be one inception event, and signing_key the key that it names.",
    );
  }
  refuseIfRemoved(hub, aid);
  const now = hub.store.now();
  hub.store.db
    .insert(identities)
    .values({ aid, name: founding.profile.name, createdAt: now, invite })
    .onConflictDoNothing()
    .run();
  const job = {
    aid,
    origin,
    founding: hub.vault.sealText(`founding:${aid}`, { ...founding, invited: invite !== undefined }),
  };
  hub.outbox.schedule(`found:${aid}`, "found", job, now + FOUNDING_RETRY_MS);
  return async () => {
    await hub.store.commit(await foundIdentity(hub, job));
    return { aid, url: agentUrl(origin, aid) };
  };
}

export const identityHandlers = {
  "node.status": (hub) => ({
    identities: hub.store.db.select({ count: count() }).from(identities).where(isPresent).get()?.count ?? 0,
    default: defaultIdentity(hub),
  }),

  "node.default": (hub) => ({ aid: defaultIdentity(hub) }),

  "identity.create": (hub, founding, { origin }) => createIdentity(hub, founding, origin),

  "identity.list": (hub, { after = "", limit }, { origin }) => {
    const { db } = hub.store;
    const rows = db
      .select()
      .from(identities)
      .where(and(gt(identities.aid, after), isPresent))
      .orderBy(asc(identities.aid))
      .limit(limit + 1)
      .all();
    const chosen = defaultIdentity(hub);
    const page = rows.slice(0, limit).map(({ aid, name, createdAt, status, invite }) => ({
      aid,
      name,
      url: agentUrl(origin, aid),
      created_at: isoTime(createdAt),
      default: aid === chosen,
      suspended: status === "suspended",
      invite: invite ?? undefined,
    }));
    return { identities: page, next: rows.length > limit ? page.at(-1)?.aid : undefined };
  },

  "identity.default": (hub, { aid }) => {
    if (aid) requireHosted(hub, aid);
    hub.store.write(DEFAULT_IDENTITY, { aid });
    return { default: aid };
  },
} satisfies HubHandlers;
