// An identity's sealing state, under its AID, so that a host with only a token has a place for it too.
// The home's lock leaves it alone: `listen` and `mcp` must read the secrets with nobody there to ask.
import { existsSync, readdirSync } from "node:fs";
import type { SealMemory } from "../client/seal/keyring.ts";
import { readJsonIfPresent, writePrivate } from "./files.ts";
import { homePath } from "./home.ts";

export const sealPath = (aid: string, ...parts: string[]): string => homePath("seal", aid, ...parts);

export const sealMemory = (aid: string): SealMemory => ({
  read: (name, schema) => readJsonIfPresent(sealPath(aid, `${name}.json`), schema),
  write: (name, value) => writePrivate(sealPath(aid, `${name}.json`), JSON.stringify(value)),
});

/** Undefined unless `seal enable` has run in this home. */
export function sealMemoryInUse(aid: string): SealMemory | "off" | undefined {
  if (process.env.POSTERN_SEAL === "off") return "off";
  return existsSync(sealPath(aid, "own.json")) ? sealMemory(aid) : undefined;
}

export const pinnedAids = (aid: string): string[] =>
  (existsSync(sealPath(aid, "pins")) ? readdirSync(sealPath(aid, "pins")).sort() : []).flatMap(
    (file) => /^(aid_\w+)\.json$/.exec(file)?.[1] ?? [],
  );
