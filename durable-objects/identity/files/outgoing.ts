import type { Part } from "../../../src/protocol/a2a.ts";
import { concat, MIB, toText } from "../../../src/protocol/bytes.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isLoopback } from "../../../src/protocol/url-guard.ts";
import type { Identity } from "../context.ts";
import { chunksOf } from "./chunks.ts";
import { ownFileAt } from "./copies.ts";

/** In base64, this leaves room for the rest of a request of 2 MiB. */
const MAX_INLINE_BYTES = MIB;

/** A link to a node on loopback is of no use to a provider elsewhere, so its file goes inside the message. */
export function reachableFrom(identity: Identity, providerUrl: string | undefined, parts: Part[]): Part[] {
  if (!providerUrl) return parts;
  let inlined = 0;
  return parts.map((part) => {
    const { url, ...rest } = part;
    const file = url && ownFileAt(identity, url);
    if (!file || !isLoopback(new URL(url)) || isLoopback(new URL(providerUrl))) return part;
    inlined += file.size;
    if (inlined > MAX_INLINE_BYTES) {
      throw new Refusal(
        "too_large",
        `${new URL(providerUrl).host} cannot fetch files from a node with no public address, so a message ` +
          `can carry only ${MAX_INLINE_BYTES / MIB} MiB of them. Send it from a deployed node.`,
      );
    }
    return { ...rest, raw: toText(concat([...chunksOf(identity, file)]), "base64") };
  });
}
