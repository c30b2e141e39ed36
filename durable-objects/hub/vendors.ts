// The node's ANP vendors. The hub decides their status, and each Vendor object follows.

import { and, desc, eq, gte, lt, lte, or } from "drizzle-orm";
import type { Output } from "../../src/operations/index.ts";
import {
  PER_MINUTE,
  REGISTRATIONS_PER_DAY,
  refuseIfWaiting,
  UNVERIFIED_LIFETIME_MS,
} from "../../src/protocol/anp/limits.ts";
import type { VendorStatus } from "../../src/protocol/anp/negotiation.ts";
import { fingerprintOf } from "../../src/protocol/anp/signing.ts";
import { BoundedMap } from "../../src/protocol/bounded-map.ts";
import { createSigner, randomSecret } from "../../src/protocol/crypto.ts";
import { Refusal, unauthorized } from "../../src/protocol/refusal.ts";
import { count, minuteWaitMs, newTally, type Tally } from "../../src/protocol/tally.ts";
import { DAY_MS, isoTime, SECOND_MS } from "../../src/protocol/time.ts";
import { callObject } from "../runtime/call-object.ts";
import { fromNode } from "../runtime/caller.ts";
import type { Settle } from "../runtime/outbox.ts";
import type { Hub, HubHandlers, HubJobs } from "./context.ts";
import { objects } from "./schema.ts";
import { vendors } from "./vendor-schema.ts";

type VendorRow = typeof vendors.$inferSelect;

const HOST_KEY = "anp_host_key";

/** The object is told at once; its job is there in case the node stops before that succeeds. */
const SYNC_RETRY_MS = 5 * SECOND_MS;

/** In memory, so that a refused stranger writes nothing. A node has one hub. */
const addresses = new BoundedMap<string, Tally>(10_000);

function hostKey({ store, vault }: Hub): Output<"anp.host_key"> & { sealed: string } {
  const stored = store.read<ReturnType<typeof hostKey>>(HOST_KEY);
  if (stored) return stored;
  const privateKey = randomSecret();
  const made = {
    public_key: createSigner(privateKey).publicKey,
    created_at: isoTime(store.now()),
    sealed: vault.sealText(HOST_KEY, privateKey),
  };
  store.write(HOST_KEY, made);
  return made;
}

/** Signs nothing. An unknown agent's request is checked against it, and so takes as long as a known one's. */
let decoyKey: string | undefined;

const named = (vendor: string) => or(eq(vendors.id, vendor), eq(vendors.fingerprint, vendor));

const findVendor = ({ store }: Hub, vendor: string): VendorRow | undefined =>
  store.db.select().from(vendors).where(named(vendor)).get();

const viewOf = ({ id, details, publicKey, fingerprint, status, registeredAt }: VendorRow) => ({
  agent_id: id,
  ...details,
  public_key: publicKey,
  fingerprint,
  status,
  registered_at: isoTime(registeredAt),
});

const laneOf = (id: string): string => `vendor:${id}`;

/** Brings the Vendor object into step with the list, which drops a vendor that nobody verified in time. */
export async function syncVendor(hub: Hub, job: HubJobs["syncVendor"]): Promise<Settle> {
  const { store, env, vault, outbox } = hub;
  const envelope = fromNode(job.origin);
  const { row, sealed } = await store.commit(() => {
    const lapsed = and(
      eq(vendors.status, "sandbox"),
      lte(vendors.registeredAt, store.now() - UNVERIFIED_LIFETIME_MS),
    );
    store.db
      .delete(vendors)
      .where(and(eq(vendors.id, job.id), lapsed))
      .run();
    return { row: findVendor(hub, job.id), sealed: hostKey(hub).sealed };
  });
  if (row) {
    const host_key = vault.openText<string>(HOST_KEY, sealed);
    await callObject(env, job.id, "vendor.sync", envelope, { vendor: viewOf(row), host_key });
  } else {
    await callObject(env, job.id, "vendor.forget", envelope, {}).catch((error: Refusal) => {
      if (error.code !== "unauthorized") throw error;
    });
  }
  return () => {
    // A status that has changed meanwhile has a job of its own.
    if (findVendor(hub, job.id)?.status !== row?.status) return;
    if (!row)
      store.db
        .delete(objects)
        .where(and(eq(objects.kind, "vendor"), eq(objects.name, job.id)))
        .run();
    if (row?.status !== "sandbox") return outbox.clear(laneOf(job.id));
    outbox.schedule(laneOf(job.id), "syncVendor", job, row.registeredAt + UNVERIFIED_LIFETIME_MS);
  };
}

function answerOnceSynced(hub: Hub, row: VendorRow, origin: string) {
  const job = { id: row.id, origin };
  hub.outbox.schedule(laneOf(row.id), "syncVendor", job, hub.store.now() + SYNC_RETRY_MS);
  return async () => {
    await hub.store.commit(await syncVendor(hub, job));
    return viewOf(row);
  };
}

function checkRegistrationRate({ store }: Hub, countedAs: string): void {
  const now = store.now();
  const today = store.db
    .select({ countedAs: vendors.countedAs })
    .from(vendors)
    .where(gte(vendors.registeredAt, now - (now % DAY_MS)))
    .all();
  const fromAddress = today.filter((row) => row.countedAs === countedAs);
  if (fromAddress.length >= REGISTRATIONS_PER_DAY.address || today.length >= REGISTRATIONS_PER_DAY.node)
    refuseIfWaiting(DAY_MS - (now % DAY_MS), "Registration");
}

function setStatus(hub: Hub, vendor: string, status: VendorStatus, origin: string) {
  const row = findVendor(hub, vendor);
  if (!row)
    throw new Refusal("not_found", "No such vendor has registered. List them with: postern anp vendors");
  if (row.status === "revoked" && status !== "revoked") {
    throw new Refusal("conflict", "That key is revoked for good. The vendor must register a new one.");
  }
  hub.store.db.update(vendors).set({ status }).where(eq(vendors.n, row.n)).run();
  return answerOnceSynced(hub, { ...row, status }, origin);
}

export const vendorListHandlers = {
  "anp.host_key": (hub) => {
    const { public_key, created_at } = hostKey(hub);
    return { public_key, created_at };
  },

  "anp.admit": (hub, { address, agent_id }) => {
    const tally = addresses.ensure(address, newTally);
    refuseIfWaiting(minuteWaitMs(tally, PER_MINUTE.address, hub.store.now()), "This address");
    count(tally, hub.store.now());
    const row = agent_id ? findVendor(hub, agent_id) : undefined;
    if (row && row.id === agent_id && row.status !== "revoked")
      return { public_key: row.publicKey, status: row.status };
    decoyKey ??= createSigner(randomSecret()).publicKey;
    return { public_key: decoyKey };
  },

  "anp.register": (hub, { address, public_key: publicKey, ...details }, { origin }) => {
    const fingerprint = fingerprintOf(publicKey);
    const known = findVendor(hub, fingerprint);
    if (known?.status === "revoked") throw unauthorized();
    // A proof can be replayed by anyone who saw it, so registering again changes nothing.
    if (known) return viewOf(known);

    const countedAs = hub.vault.tag("anp-address", address);
    checkRegistrationRate(hub, countedAs);
    const id = crypto.randomUUID();
    const row = hub.store.db
      .insert(vendors)
      .values({
        id,
        fingerprint,
        publicKey,
        details,
        status: "sandbox",
        countedAs,
        registeredAt: hub.store.now(),
      })
      .returning()
      .get();
    return answerOnceSynced(hub, row, origin);
  },

  "anp.vendors": ({ store }, { vendor, before, limit }) => {
    const rows = store.db
      .select()
      .from(vendors)
      .where(
        and(vendor === undefined ? undefined : named(vendor), before ? lt(vendors.n, before) : undefined),
      )
      .orderBy(desc(vendors.n))
      .limit(limit + 1)
      .all();
    return {
      vendors: rows.slice(0, limit).map(viewOf),
      next: rows.length > limit ? rows[limit - 1]?.n : undefined,
    };
  },

  "anp.approve_vendor": (hub, { vendor }, { origin }) => setStatus(hub, vendor, "verified", origin),

  "anp.revoke": (hub, { vendor }, { origin }) => setStatus(hub, vendor, "revoked", origin),
} satisfies HubHandlers;
