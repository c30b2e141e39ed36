// The node, with the platform's own count of rows written and a clock that can be moved on.
import { IdentityObject as Identity } from "../../durable-objects/identity/object.ts";
import type { Env } from "../../durable-objects/runtime/env.ts";
import worker from "../../src/worker.ts";

export * from "../../src/worker.ts";

let rowsWritten = 0;
let skippedMs = 0;
const realNow = Date.now;
Date.now = () => realNow() + skippedMs;

function metered(state: DurableObjectState): DurableObjectState {
  const { storage } = state;
  const exec = storage.sql.exec.bind(storage.sql);
  storage.sql.exec = ((query, ...bindings) => {
    const cursor = exec(query, ...bindings);
    rowsWritten += cursor.rowsWritten;
    return cursor;
  }) as typeof exec;
  const setAlarm = storage.setAlarm.bind(storage);
  storage.setAlarm = (at) => {
    rowsWritten += 1;
    return setAlarm(Number(at) - skippedMs);
  };
  return state;
}

export class IdentityObject extends Identity {
  constructor(state: DurableObjectState, env: Env) {
    super(metered(state), env);
  }

  /** Moves the clock on, and says how many tasks still have their content. */
  async skip(ms: number): Promise<number> {
    skippedMs += ms;
    await this.alarm();
    return Number(
      this.ctx.storage.sql.exec("SELECT count(*) AS kept FROM tasks WHERE content_bytes > 0").one().kept,
    );
  }
}

export default {
  async fetch(request, env, context) {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname === "/meter/rows") return Response.json(rowsWritten);
    if (pathname !== "/meter/skip") return worker.fetch(request, env, context);
    const identity = env.IDENTITY.getByName(String(searchParams.get("aid"))) as unknown as IdentityObject;
    return Response.json(await identity.skip(Number(searchParams.get("ms"))));
  },
} satisfies ExportedHandler<Env>;
