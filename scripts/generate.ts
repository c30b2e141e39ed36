// `npm run generate`: the files that are derived from the code. A test keeps them current.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { wholeProgram } from "../src/cli/program.ts";
import { PACKAGE_ROOT } from "../src/local/package.ts";
import { SKILL } from "../src/mcp/guide.ts";
import { config } from "../src/protocol/config.ts";
import { commandReference } from "./command-reference.ts";
import { configReference } from "./config-reference.ts";

const MARKER = "<!-- The rest is written by `npm run generate`. -->";

/** A page that keeps what stands above its marker. */
const page = (path: string, reference: () => string) => ({
  [path]: () => {
    const [introduction] = readFileSync(join(PACKAGE_ROOT, path), "utf8").split(MARKER);
    return `${introduction}${MARKER}\n\n${reference()}\n`;
  },
});

function configSchema(): string {
  const file = config.extend({ $schema: z.string().optional() }).meta({ title: "Postern config" });
  return `${JSON.stringify(z.toJSONSchema(file, { io: "input" }), null, 2)}\n`;
}

const program = await wholeProgram();

export const GENERATED = {
  ...page("docs/cli.md", () => commandReference(program)),
  ...page("docs/config.md", configReference),
  "config.schema.json": configSchema,
  "skills/postern/SKILL.md": () => SKILL,
};

if (import.meta.main) {
  for (const [path, generate] of Object.entries(GENERATED))
    writeFileSync(join(PACKAGE_ROOT, path), generate());
  // Slow to make, so the slow tests keep this one current.
  const { CLIENT_TYPES, clientTypes } = await import("./client-types.ts");
  writeFileSync(CLIENT_TYPES, await clientTypes());
}
