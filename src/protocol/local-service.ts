// Services that only their own machine can reach, and that `postern listen` calls for the node.
import { toBytes } from "./bytes.ts";
import { hmac } from "./crypto.ts";
import { isLoopback } from "./url-guard.ts";

const UNIX_URL = /^unix:\/\/(\/[^\0]*?)(?::(\/[\x21-\x7e]*))?$/;

export const UNIX_URL_ADVICE = "must be like unix:///absolute/path.sock:/route";

export function parseUnixUrl(url: string): { socketPath: string; path: string } | undefined {
  const [, socketPath, path = "/"] = UNIX_URL.exec(url) ?? [];
  return socketPath ? { socketPath, path } : undefined;
}

export function isLocalService(text: string): boolean {
  if (parseUnixUrl(text)) return true;
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && isLoopback(url) && !url.username && !url.password;
}

/** Shows that a listener holds a capability's service token, which itself never travels on the socket. */
export const servingProof = (capability: string, token: string): string =>
  hmac(toBytes(token), `postern-serve\n${capability}`).slice(0, 32);
