import { VendorAgent } from "../../src/client/index.ts";
import { author } from "../../src/protocol/anp/chain.ts";
import { API_BASE, type MandateEnvelope, type Move, type Offer } from "../../src/protocol/anp/formats.ts";
import { registrationText, signAnpRequest } from "../../src/protocol/anp/signing.ts";
import { createSigner, randomId, randomSecret } from "../../src/protocol/crypto.ts";
import type { TestNode } from "../support/node.ts";

export const DETAILS = {
  agent_name: "Seller",
  vendor_name: "Example Software",
  contact_email: "sales@vendor.example",
};

export const ENVELOPE: MandateEnvelope = {
  party: "Example Software",
  agent: { name: "Seller", declared_ai: true },
  may_discuss: ["price"],
  may_disclose: [],
  offer_authority: "propose_only",
};

export const MANDATE = {
  ...ENVELOPE,
  party: "Example Buyer",
  offer_authority: "bind_with_human_approval" as const,
  private: { terms: ["Project Heron"], figures: [570_000] },
};

export const SANDBOX = { target: { sandbox: true }, envelope: ENVELOPE } as const;

export const offerAt = (unit_price: number, expires_at = "2999-01-01T00:00:00Z"): Offer => ({
  currency: "USD",
  term_months: 12,
  expires_at,
  line_items: [{ description: "Seats", quantity: 500, unit: "seat/year", unit_price, currency: "USD" }],
});

export const saying = (body: string) => ({ kind: "message", payload: { body } }) as const;

let addresses = 0;

/** A local node believes this header, so each caller can have limits of its own. Nothing is sent there. */
export function newAddress(): Record<string, string> {
  addresses += 1;
  return { "cf-connecting-ip": `2001:db8:${addresses}::1` };
}

export async function callHost(node: TestNode, path: string, headers: Record<string, string>, json?: object) {
  const init = json ? { method: "POST", body: JSON.stringify(json), headers } : { headers };
  const response = await fetch(`${node.origin}${API_BASE}/${path}`, init);
  const text = await response.text();
  return { status: response.status, text, body: JSON.parse(text) };
}

export function registrationOf(key: string, public_key = createSigner(key).publicKey) {
  return { ...DETAILS, public_key, proof: createSigner(key).sign(registrationText(public_key)) };
}

/** A registered vendor: the product's own agent, and raw requests that a test may bend. */
export async function newVendor(node: TestNode, { verified = false } = {}) {
  const [key, address] = [randomSecret(), newAddress()];
  const { agent_id } = (await callHost(node, "register", address, registrationOf(key))).body;
  if (verified) await node.admin.run("anp.approve_vendor", { vendor: agent_id });
  const agent = new VendorAgent(node.origin, key, agent_id);

  function raw(path: string, json?: object, { now = Date.now(), nonce = randomId(), headers = {} } = {}) {
    const url = `${node.origin}${API_BASE}/${path}`;
    const request = { url, method: json ? "POST" : "GET", body: json ? JSON.stringify(json) : "" };
    const signed = signAnpRequest(agent_id, agent.signer, request, now, nonce);
    return callHost(node, path, { ...address, ...signed, ...headers }, json);
  }
  const append = (session: string, move: Move) =>
    raw(`sessions/${session}/events`, { ...move, signature: author(agent.signer, move).signature });
  const openSandbox = async (): Promise<string> => (await raw("sessions", SANDBOX)).body.session_id;
  return { key, agent, raw, append, openSandbox };
}

export const times = <Value>(count: number, make: (index: number) => Promise<Value>): Promise<Value[]> =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));
