// The node, and the count that a patched bundle keeps of its hashes and signature checks.
import type { Env } from "../../durable-objects/runtime/env.ts";
import worker from "../../src/worker.ts";

export * from "../../src/worker.ts";

export default {
  fetch: (request, env, context) =>
    request.url.endsWith("/crypto-calls")
      ? Response.json(Reflect.get(globalThis, "cryptoCalls") ?? 0)
      : worker.fetch(request, env, context),
} satisfies ExportedHandler<Env>;
