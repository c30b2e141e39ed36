import { join } from "node:path";
import { ROOT, type TestIdentity, type TestNode } from "../../test/support/node.ts";

export const POSTERN = join(ROOT, "bin/postern.js");

/** The arguments and environment of a command that automation runs as an identity's operator, with no home. */
export const commandOf = (node: TestNode, { aid, ownerKey }: TestIdentity, args: string[]) => ({
  args: [POSTERN, "--node", node.origin, "--id", aid, ...args],
  env: {
    ...process.env,
    POSTERN_TOKEN: "",
    POSTERN_HOME: join(node.stateDir, "no-home"),
    POSTERN_OPERATOR_KEY: ownerKey,
  },
});
