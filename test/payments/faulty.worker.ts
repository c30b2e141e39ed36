// The node, with objects that can be told to die at a given write, or to lose a given answer.
import { IdentityObject as Identity } from "../../durable-objects/identity/object.ts";
import { LedgerObject as Ledger } from "../../durable-objects/ledger/object.ts";
import type { Env } from "../../durable-objects/runtime/env.ts";
import { internalFault } from "../../src/protocol/refusal.ts";
import { MINUTE_MS } from "../../src/protocol/time.ts";
import worker from "../../src/worker.ts";
import type { Fault, Look } from "./faults.ts";

export * from "../../src/worker.ts";

/** By object name. They outlive the objects, as the isolate does. */
const planned = new Map<string, Fault[]>();

function strikes({ id }: DurableObjectState, kind: Fault["kind"]): boolean {
  const due = planned.get(String(id.name))?.filter((fault) => fault.kind === kind && --fault.step === 0);
  return Boolean(due?.length);
}

function mortal(state: DurableObjectState): DurableObjectState {
  const { storage } = state;
  const transact = storage.transactionSync.bind(storage);
  const changes = () => storage.sql.exec("SELECT total_changes() AS n").one().n;
  storage.transactionSync = (work) => {
    const before = changes();
    const value = transact(work);
    if (changes() === before) return value;
    if (strikes(state, "die before the write is saved")) state.abort("killed");
    if (strikes(state, "die once the write is saved")) void storage.sync().then(() => state.abort("killed"));
    return value;
  };
  return state;
}

async function losing<Value>(state: DurableObjectState, operation: string, answer: Promise<Value>) {
  const value = await answer;
  if (/^(a2a|ledger)\./.test(operation) && strikes(state, "lose the answer")) throw new Error("lost");
  return value;
}

export class IdentityObject extends Identity {
  constructor(state: DurableObjectState, env: Env) {
    super(mortal(state), env);
  }

  override async run(...request: Parameters<Identity["run"]>) {
    if (strikes(this.ctx, `fail ${request[0]}`)) return { refusal: internalFault().toJSON() };
    return losing(this.ctx, request[0], super.run(...request));
  }

  /** Does now what is due within `ms`, so that no test waits for a lease, a backoff or a deadline. */
  async hurry(ms: number): Promise<Look> {
    const { sql } = this.ctx.storage;
    const now = Date.now();
    const jobs = sql
      .exec("UPDATE jobs SET due_at = ? WHERE due_at < ? RETURNING id", now, now + ms)
      .toArray();
    const [task] = sql.exec<{ state: string }>("SELECT state FROM tasks").toArray();
    const signed = sql.exec("SELECT 1 FROM evidence WHERE line LIKE '%anet.payment.authorized%'").toArray();
    await this.alarm();
    return { state: task?.state, busy: jobs.length > 0, signatures: signed.length };
  }
}

export class LedgerObject extends Ledger {
  constructor(state: DurableObjectState, env: Env) {
    super(mortal(state), env);
  }

  override run(...request: Parameters<Ledger["run"]>) {
    return losing(this.ctx, request[0], super.run(...request));
  }
}

export default {
  async fetch(request, env, context) {
    const { pathname, searchParams } = new URL(request.url);
    const name = String(searchParams.get("name"));
    if (pathname === "/faults") {
      const struck = planned.get(name)?.filter(({ step }) => step <= 0).length ?? 0;
      planned.set(name, await request.json());
      return Response.json(struck);
    }
    if (pathname !== "/hurry") return worker.fetch(request, env, context);
    const identity = env.IDENTITY.getByName(name) as unknown as IdentityObject;
    const look = identity.hurry(Number(searchParams.get("ms") ?? 10 * MINUTE_MS));
    return Response.json(await look.catch((): Look => ({ busy: true, signatures: 0 })));
  },
} satisfies ExportedHandler<Env>;
