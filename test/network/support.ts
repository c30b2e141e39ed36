import { once } from "node:events";
import { type IncomingMessage, request, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { expect, vi } from "vitest";
import type { Task } from "../../src/client/index.ts";
import type { TestIdentity, TestNode } from "../support/node.ts";
import { type Received, startService } from "../support/service.ts";

export const PATIENT = { timeout: 45_000, interval: 20 };

export const textsOf = (task: Task) => task.history?.map(({ parts }) => parts[0]?.text);

/** Once every task has ended, nothing is left to do but the purge of their content. */
export const expectNoJobs = (node: TestNode, aid: string) =>
  vi.waitFor(
    async () => expect(await node.sql(aid, "SELECT kind FROM jobs WHERE kind <> 'purge'")).toEqual([]),
    PATIENT,
  );

export const allow = (host: TestIdentity, peer: TestIdentity) =>
  host.run("peers.set", { aid: peer.url, list: "allow" });

interface Passing extends Received {
  /** The JSON-RPC method. */
  method: string;
  /** Hands the request to the node, and returns its answer. */
  forward(): Promise<string>;
  response: ServerResponse;
}

export type Meddle = (passing: Passing) => unknown;

export const pass: Meddle = async ({ forward, response }) => response.end(await forward());

/** Stands between a requester and a provider's node, where it can delay, drop or change what passes. */
export async function startRelay(node: TestNode) {
  const relay = { meddle: pass };
  const service = await startService(async (received, response) => {
    const forward = async () => {
      // The Host header stays the relay's, since that is the URL that the requester signed.
      const sent = request(node.origin + received.path, {
        method: "POST",
        headers: received.headers,
        agent: false,
      });
      const [answer] = (await once(sent.end(received.body), "response")) as [IncomingMessage];
      response.statusCode = answer.statusCode ?? 502;
      response.setHeader("content-type", "application/json");
      return text(answer);
    };
    try {
      await relay.meddle({ ...received, method: JSON.parse(received.body).method, forward, response });
    } catch {
      response.destroy();
    }
  });
  return Object.assign(relay, service, {
    to: ({ aid }: TestIdentity) => `${service.url}/agents/${aid}/`,
    /** Meddles with the next request of this method only. */
    next(method: string, meddle: Meddle): Promise<void> {
      return new Promise((resolve) => {
        relay.meddle = async (passing) => {
          if (passing.method !== method) return pass(passing);
          relay.meddle = pass;
          await meddle(passing);
          resolve();
        };
      });
    },
  });
}

export type Relay = Awaited<ReturnType<typeof startRelay>>;
