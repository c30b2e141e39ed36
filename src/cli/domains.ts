// The host names that a deployed node is served at.
import { Refusal } from "../protocol/refusal.ts";
import { commaList } from "./arguments.ts";
import type { NodeSecrets } from "./node-secrets.ts";
import { hint } from "./output.ts";
import { asNodeAdmin } from "./session.ts";

export interface DomainChange {
  domain?: string;
  retire?: string;
}

/**
 * Every domain to give Wrangler, and the secrets that record them. Wrangler detaches each domain that is
 * left out of a list, and leaves them all alone if there is none.
 */
export function planDomains(secrets: NodeSecrets, change: DomainChange) {
  const present = secrets.POSTERN_PUBLIC_ORIGIN && new URL(secrets.POSTERN_PUBLIC_ORIGIN).host;
  const [domain, retired] = [change.domain?.toLowerCase() ?? present, change.retire?.toLowerCase()];
  const served = new Set([...(present ? [present] : []), ...commaList(secrets.POSTERN_FORMER_DOMAINS ?? "")]);
  const earlier = [...served].filter((host) => host !== domain);
  if (retired && !earlier.includes(retired)) {
    const choice = earlier.length > 0 ? `Those are: ${earlier.join(", ")}` : "It has none.";
    throw new Refusal("bad_request", `${retired} is not an earlier domain of this node. ${choice}`);
  }
  if (!domain || !(change.domain || retired)) return { domains: [], naming: {} };

  const kept = earlier.filter((host) => host !== retired);
  const naming = {
    POSTERN_PUBLIC_ORIGIN: `https://${domain}`,
    // A secret cannot be empty, so the list may be a lone comma.
    ...(earlier.length > 0 && { POSTERN_FORMER_DOMAINS: `${kept.join(",")},` }),
  };
  return { domains: [domain, ...kept], naming };
}

/** An identity learns of the move when it next wakes, and a reindex wakes them all. */
export async function announceMove(node: string): Promise<void> {
  try {
    await (await asNodeAdmin(node)).run("directory.reindex", {});
    hint("Each identity is signing its card anew and telling its peers. Earlier addresses stay valid.");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    hint([error.message, `Once ${node} answers, have the identities tell their peers with: postern reindex`]);
  }
}
