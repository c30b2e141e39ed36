import { DurableObject } from "cloudflare:workers";
import { JsonRpcTransportHandler, ServerCallContext } from "@a2a-js/sdk/server";
import { LOAD, SAVE, SCHEMA, sdkAgent } from "./sdk-agent.ts";

interface Env {
  AGENT: DurableObjectNamespace<AgentObject>;
  ECHO_URL: string;
}

export class AgentObject extends DurableObject<Env> {
  readonly #transport: JsonRpcTransportHandler;

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    const { sql } = state.storage;
    sql.exec(SCHEMA);
    const agent = sdkAgent(env.ECHO_URL, {
      save: (id, task) => sql.exec(SAVE, id, task),
      load: (id) => sql.exec(LOAD, id).next().value?.task,
    });
    this.#transport = new JsonRpcTransportHandler(agent);
  }

  override async fetch(request: Request): Promise<Response> {
    return Response.json(
      await this.#transport.handle(await request.text(), new ServerCallContext({ requestedVersion: "1.0" })),
    );
  }
}

export default {
  fetch: (request, env) => env.AGENT.getByName("agent").fetch(request),
} satisfies ExportedHandler<Env>;
