// An identity's sealing state, under its AID, so that a host with only a token has a place for it too.
// The home's lock leaves it alone: `listen` and `mcp` must read the secrets with nobody there to ask.
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { PASSING, REMEMBERED_MS, type SealMemory } from "../client/seal/keyring.ts";
import { DAY_MS } from "../protocol/time.ts";
import { readJsonIfPresent, writePrivate } from "./files.ts";
import { homePath } from "./home.ts";

export const sealPath = (aid: string, ...parts: string[]): string => homePath("seal", aid, ...parts);

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** Another process may remove the file at any time. */
const ageOf = (path: string): number =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);

function pruneDaily(aid: string): void {
  const mark = sealPath(aid, ".pruned");
  if (ageOf(mark) < DAY_MS) return;
  writePrivate(mark, "");
  for (const folder of PASSING) {
    for (const name of namesIn(sealPath(aid, folder))) {
      const path = sealPath(aid, folder, name);
      if (ageOf(path) > REMEMBERED_MS) rmSync(path, { force: true });
    }
  }
}

export const sealMemory = (aid: string): SealMemory => ({
  read: (name, schema) => readJsonIfPresent(sealPath(aid, `${name}.json`), schema),
  write(name, value) {
    writePrivate(sealPath(aid, `${name}.json`), JSON.stringify(value));
    pruneDaily(aid);
  },
});

/** Undefined unless `seal enable` has run in this home. */
export function sealMemoryInUse(aid: string): SealMemory | "off" | undefined {
  if (process.env.POSTERN_SEAL === "off") return "off";
  return existsSync(sealPath(aid, "own.json")) ? sealMemory(aid) : undefined;
}

export const pinnedAids = (aid: string): string[] =>
  namesIn(sealPath(aid, "pins"))
    .sort()
    .flatMap((file) => /^(aid_\w+)\.json$/.exec(file)?.[1] ?? []);
