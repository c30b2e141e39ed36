import { and, eq, isNull, or, sql } from "drizzle-orm";
import { taskIdOfContext } from "../../../src/protocol/ids.ts";
import { tasks } from "../schema.ts";

/** The tasks that joined a context, and the one whose own context it is. Anonymous tasks share none. */
export const inContext = (contextId: string) =>
  or(
    and(eq(tasks.contextId, contextId), sql`${tasks.peer} <> 'anonymous'`),
    contextId.startsWith("cx_")
      ? and(eq(tasks.id, taskIdOfContext(contextId)), isNull(tasks.contextId))
      : undefined,
  );
