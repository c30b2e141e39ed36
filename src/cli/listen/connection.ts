// One outbound WebSocket to the node, opened again whenever it is lost.
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import type { Credentials } from "../../client/credentials.ts";
import { isObject } from "../../protocol/json.ts";
import {
  CLOSE_BAD_FRAME,
  CLOSE_UNAUTHORIZED,
  type ListenerFrame,
  listenPath,
  type NodeFrame,
  PING,
  PING_EVERY_MS,
  PONG,
} from "../../protocol/listen.ts";
import { Refusal, type RefusalCode } from "../../protocol/refusal.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { hint } from "../output.ts";

export interface Address {
  node: string;
  aid: string;
  credentials: Credentials;
}

/** Sends on one connection. Once that has closed, it does nothing. */
export type Send = (frame: ListenerFrame) => void;

export interface Party {
  opened(send: Send): void;
  heard(frame: NodeFrame, send: Send): void;
}

const HANDSHAKE_MS = 10 * SECOND_MS;
const MAX_PAUSE_MS = 15 * SECOND_MS;

/** The node's own word that trying again is no use. Any other answer may be a proxy's, and pass. */
const FINAL = new Set<unknown>(["unauthorized", "forbidden", "unknown_agent", "not_found"]);

function troubleIn(status: number | undefined, answer: unknown): Error {
  const { code, message } =
    isObject(answer) && isObject(answer.error) ? answer.error : { code: "", message: "" };
  if (FINAL.has(code)) return new Refusal(code as RefusalCode, String(message));
  return new Error(`HTTP ${status} ${message}`.trim());
}

function troubleOfClose(code: number, reason: string): Error {
  if (code === CLOSE_UNAUTHORIZED) return new Refusal("unauthorized", reason);
  if (code !== CLOSE_BAD_FRAME) return new Error(reason || "the connection closed");
  return new Refusal("bad_request", `${reason} Are the node and this command of one version?`);
}

/** Resolves, once the connection is over, to why. */
async function connect({ node, aid, credentials }: Address, party: Party, stop: AbortSignal): Promise<Error> {
  const url = new URL(listenPath(aid), node).href;
  const headers = credentials({ method: "GET", url, body: "" });
  const socket = new WebSocket(url, { headers, handshakeTimeout: HANDSHAKE_MS, perMessageDeflate: false });
  const send: Send = (frame) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(frame));
  let trouble: Error | undefined;
  const abandon = (error: Error) => {
    trouble ??= error;
    socket.terminate();
  };

  let answered = true;
  const pinger = setInterval(() => {
    if (!answered) abandon(new Error("the node stopped answering"));
    else if (socket.readyState === WebSocket.OPEN) socket.send(PING);
    answered = false;
  }, PING_EVERY_MS);
  const close = () => {
    socket.close(1000);
    setTimeout(() => socket.terminate(), SECOND_MS).unref();
  };
  stop.addEventListener("abort", close);

  socket
    .on("error", abandon)
    .on("unexpected-response", (_, response) => {
      const answer = json(response).catch(() => undefined);
      void answer.then((body) => abandon(troubleIn(response.statusCode, body)));
    })
    .on("open", () => party.opened(send))
    .on("message", (data) => {
      answered = true;
      const text = String(data);
      try {
        if (text !== PONG) party.heard(JSON.parse(text) as NodeFrame, send);
      } catch (error) {
        abandon(error as Error);
      }
    });
  const closed = await new Promise<Error>((resolve) =>
    socket.on("close", (code, reason) => resolve(troubleOfClose(code, String(reason)))),
  );
  clearInterval(pinger);
  stop.removeEventListener("abort", close);
  return trouble ?? closed;
}

/** Returns when `stop` aborts, and throws the refusal of a node that will not have this listener. */
export async function stayConnected(address: Address, party: Party, stop: AbortSignal): Promise<void> {
  let failures = 0;
  while (!stop.aborted) {
    const began = Date.now();
    const trouble = await connect(address, party, stop);
    if (stop.aborted) return;
    if (trouble instanceof Refusal) throw trouble;
    failures = Date.now() - began > MAX_PAUSE_MS ? 1 : failures + 1;
    // The spread keeps a restarted node's listeners from all coming back at once.
    const pauseMs = Math.min(100 * 2 ** failures, MAX_PAUSE_MS) * (0.5 + Math.random() / 2);
    const why = trouble.message || (trouble as NodeJS.ErrnoException).code;
    hint(`No connection to ${address.node} (${why}); trying again in ${(pauseMs / SECOND_MS).toFixed(1)} s.`);
    await sleep(pauseMs, undefined, { signal: stop }).catch(() => {});
  }
}
