import { randomBytes } from "node:crypto";
import type { TestIdentity } from "../support/node.ts";
import type { TestService } from "../support/service.ts";

/** Points the identity's operator webhook at `hook`, and returns a reader of what it is told of one type. */
export async function hearFrom(identity: TestIdentity, hook: TestService) {
  await identity.run("config.apply", {
    config: { operator_webhook: { url: hook.url, secret_file: "secret" } },
    tokens: { secret: randomBytes(32).toString("base64") },
  });
  return (type: string): Record<string, unknown>[] =>
    hook.received
      .map(({ body }) => JSON.parse(body))
      .filter((event) => event.type === type && event.data.aid === identity.aid)
      .map(({ data }) => data);
}
