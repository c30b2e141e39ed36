// The node, counting the requests that identities make, by the alarm that last rang in the sender.
import { IdentityObject as Identity } from "../../durable-objects/identity/object.ts";
import type { Env } from "../../durable-objects/runtime/env.ts";
import worker from "../../src/worker.ts";

export * from "../../src/worker.ts";

let most = 0;

export class IdentityObject extends Identity {
  readonly #invocation: { requests: number };

  constructor(state: DurableObjectState, env: Env) {
    const invocation = { requests: 0 };
    const getByName = (name: string) => {
      invocation.requests += 1;
      most = Math.max(most, invocation.requests);
      return env.IDENTITY.getByName(name);
    };
    super(state, { ...env, IDENTITY: { getByName } as Env["IDENTITY"] });
    this.#invocation = invocation;
  }

  override alarm() {
    this.#invocation.requests = 0;
    return super.alarm();
  }
}

export default {
  fetch: (request, env, context) =>
    new URL(request.url).pathname === "/meter/most"
      ? Response.json(most)
      : worker.fetch(request, env, context),
} satisfies ExportedHandler<Env>;
