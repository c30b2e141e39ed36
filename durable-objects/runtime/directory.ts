import { inDirectory } from "../../src/directory/database.ts";
import { refusalOfLimit } from "../../src/protocol/platform-limits.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import type { Env } from "./env.ts";
import { logFault } from "./log.ts";

/** Reads the index for a caller who is waiting. */
export const readDirectory = <Value>(env: Env, read: (db: D1Database) => Promise<Value>): Promise<Value> =>
  inDirectory(env, read).catch((error) => {
    logFault("directory_unreadable", error);
    throw (
      refusalOfLimit(error, false) ??
      new Refusal(
        "unavailable",
        "The directory could not be read. If this lasts, the node's admin rebuilds it with: postern reindex",
      )
    );
  });
