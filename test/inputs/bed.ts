// A furnished node that is sent generated input. All that it sends in turn arrives at one local server.
import { expect } from "vitest";
import type { Credentials } from "../../src/client/index.ts";
import { MANDATE, offerAt, saying } from "../anp/support.ts";
import { ENCLOSED, furnish, SERVICE_URL } from "../support/furnished.ts";
import { TestNode } from "../support/node.ts";
import { echo, type Respond, startService } from "../support/service.ts";
import type { Likely } from "./from-schema.ts";

export interface Probe {
  method?: string;
  path: string;
  body?: string;
  headers?: Record<string, string>;
  credentials?: Credentials;
}

const notFound: Respond = (_request, response) => response.writeHead(404).end();

export async function startBed(elsewhere: Respond = notFound) {
  const outside = await startService((request, response) =>
    (request.path === `/${encodeURIComponent(SERVICE_URL)}` ? echo : elsewhere)(request, response),
  );
  const node = await TestNode.start({ TEST_OUTSIDE: outside.url }, ENCLOSED);
  const furnished = await furnish(node);
  const { seller, buyer, vendor, ids, secrets } = furnished;
  const aids = [seller.aid, buyer.aid];
  const agents = [...aids, seller.url, "https://far.example/"];

  const likely: Likely = {
    ...Object.fromEntries(["aid", "account", "worker", "peer"].map((name) => [name, aids])),
    ...Object.fromEntries(["to", "agent"].map((name) => [name, agents])),
    ...Object.fromEntries(["skill", "capability", "slot"].map((name) => [name, ["free", "paid"]])),
    ...Object.fromEntries(["id", "ids", "taskId", "job"].map((name) => [name, Object.values(ids)])),
    ...Object.fromEntries(["subnet", "parent"].map((name) => [name, [ids.subnet]])),
    session: [ids.session],
    file: [ids.file],
    invite: [secrets.invite],
    vendor: [vendor.agent.id],
    keys: [seller.keys],
    url: ["https://far.example/", ids.file],
    name: ["sample", "guest"],
    since: ["2027-01-01T00:00:00Z"],
    amount: ["0.50"],
    currency: ["USD"],
    method: ["usdc"],
    mandate: [MANDATE],
    move: [saying("Hello"), { kind: "counter_offer", payload: offerAt(90) }],
    parts: [
      [{ text: "Hello" }],
      [{ data: { skill: "free", args: {} } }],
      [{ url: ids.file }],
      [{ raw: "AA==" }],
    ],
  };

  const faults = () => node.logs.splice(0).filter((line) => /"event"|Uncaught/.test(line));

  /** Sends a request, which must be answered without a fault of the node's. A stream is left at once. */
  async function probe({ method = "POST", path, body, headers, credentials }: Probe) {
    const url = new URL(node.origin + path).href;
    const sent = method === "GET" ? undefined : body?.toWellFormed();
    const proof = credentials?.({ method, url, body: sent ?? "" });
    const response = await fetch(url, {
      method,
      body: sent,
      redirect: "manual",
      headers: { "content-type": "application/json", ...proof, ...headers },
    });
    const isStream = response.headers.get("content-type") === "text/event-stream" && path !== "/mcp";
    const text = isStream ? String(await response.body?.cancel()) : await response.text();
    const what = `${method} ${path} ${sent?.slice(0, 1000)} was answered ${text.slice(0, 300)}`;
    expect(faults(), what).toEqual([]);
    expect(response.status, what).not.toBe(500);
    expect(text, what).not.toContain("The node failed");
    return { status: response.status, text };
  }

  async function stop() {
    await Promise.all([node.stop(), outside.stop()]);
    expect(faults()).toEqual([]);
  }
  return { ...furnished, node, likely, probe, stop };
}
