// Which node a command talks to.
import { health } from "../client/client.ts";
import type { Health } from "../protocol/health.ts";
import { Refusal } from "../protocol/refusal.ts";
import { SECOND_MS } from "../protocol/time.ts";
import { isLoopback } from "../protocol/url-guard.ts";
import { globals, UsageError } from "./arguments.ts";
import { LOCAL, readSettings } from "./home.ts";

const HEALTH_TIMEOUT_MS = 10 * SECOND_MS;

export function parseOrigin(text: string): string {
  const url = URL.parse(text);
  if (url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url))) return url.origin;
  throw new UsageError(
    `"${text}" is not a node's URL: one starts with https://, or http:// on this machine.`,
  );
}

export function localOrigin(): string | undefined {
  const port = readSettings().local_port;
  return port ? `http://127.0.0.1:${port}` : undefined;
}

/** The origin of a node as the home stores it, and the reverse. */
export const originOf = (node: string | undefined): string | undefined =>
  node === LOCAL ? localOrigin() : node;
export const storedNode = (origin: string): string => (origin === localOrigin() ? LOCAL : origin);

/** The node that `--node` or POSTERN_NODE names. */
export function namedNode(): string | undefined {
  const named = globals.node ?? process.env.POSTERN_NODE;
  return named ? parseOrigin(named) : undefined;
}

/** The node that was named, or else the identity's own, or else the home's. */
export function chooseNode(identitysNode?: string): string {
  const origin = namedNode() ?? originOf(identitysNode ?? readSettings().node);
  if (origin) return origin;
  throw new Refusal(
    "not_found",
    "No node is chosen. Start one here with: postern up --detach\nOr name one with --node or POSTERN_NODE.",
  );
}

export const healthOf = (origin: string): Promise<Health> =>
  health(origin, AbortSignal.timeout(HEALTH_TIMEOUT_MS));

export const adviceWhenDown = (origin: string): string =>
  origin === localOrigin()
    ? "Start the local node with: postern up --detach"
    : `Next: postern doctor --node ${origin}`;
