import { ChainVerifier, type IdentityClient, verifyKeyHistory } from "../../src/client/index.ts";

/** An identity's whole chain, which has passed verification. */
export async function verifiedChain(identity: IdentityClient) {
  const { manifest, keys } = await identity.run("audit.head", {});
  const { lines: text } = await identity.run("audit.lines", { from: 0, until: manifest.length });
  const lines = text.split("\n").slice(0, -1);
  const verifier = new ChainVerifier(manifest, verifyKeyHistory(keys));
  for (const line of lines) verifier.add(line);
  verifier.finish();
  return { manifest, keys, lines };
}
