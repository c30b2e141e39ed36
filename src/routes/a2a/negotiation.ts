import { A2A_VERSIONS, type A2aVersion } from "../../protocol/a2a.ts";
import { EXTENSIONS } from "../../protocol/card.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { AppContext } from "../request.ts";

export const statedVersion = ({ req }: AppContext): string | undefined =>
  req.header("a2a-version") || req.query("A2A-Version") || undefined;

/** The version that the caller named, by major and minor; undefined if it named none. */
export function versionOf(
  context: AppContext,
  supported: readonly A2aVersion[] = A2A_VERSIONS,
): A2aVersion | undefined {
  const stated = statedVersion(context);
  const version = supported.find((known) => stated === known || stated?.startsWith(`${known}.`));
  if (stated && !version) {
    throw new Refusal("unsupported_version", `This interface speaks A2A ${supported.join(" and ")}.`);
  }
  return version;
}

/** Echoes the requested extensions that the node has, under the header in which they were asked for. */
export function extensionHeaders({ req }: AppContext): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const name of ["A2A-Extensions", "X-A2A-Extensions"]) {
    const active = req
      .header(name)
      ?.split(",")
      .map((uri) => uri.trim())
      .filter((uri) => EXTENSIONS.includes(uri));
    if (active?.length) headers[name] = active.join(", ");
  }
  return headers;
}

/** A page in a browser can post any other type to any origin unasked, a local node's included. */
export function requireJson({ req }: AppContext, body: Uint8Array): void {
  if (body.length > 0 && !/^application\/([\w.-]+\+)?json\b/i.test(req.header("content-type") ?? "")) {
    throw new Refusal("unsupported_media_type", "Send the body as application/json or application/a2a+json.");
  }
}
