// The most that this machine allows a node of our shape: the hop to an object, a commit before the call
// and one after it. Nothing is checked, counted, encrypted, recorded as evidence or signed.
import { DurableObject } from "cloudflare:workers";
import { Batches } from "../../../durable-objects/runtime/batches.ts";
import type { Message } from "../../../src/protocol/a2a.ts";
import { readCall, resultArtifact } from "../../../src/protocol/capability-call.ts";

interface Env {
  AGENT: DurableObjectNamespace<AgentObject>;
  ECHO_URL: string;
}

export class AgentObject extends DurableObject<Env> {
  readonly #batches = new Batches();

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    state.storage.sql.exec("CREATE TABLE IF NOT EXISTS tasks (id TEXT UNIQUE, task TEXT)");
  }

  #commit(query: string, ...values: string[]): Promise<unknown> {
    return new Promise((resolve) =>
      this.#batches.add(() => resolve(this.ctx.storage.sql.exec(query, ...values))),
    );
  }

  async send(request: string): Promise<string> {
    const { id, params }: { id: number; params: { message: Message } } = JSON.parse(request);
    const { message } = params;
    await this.#commit("INSERT INTO tasks VALUES (?, ?)", message.messageId, request);
    const response = await fetch(this.env.ECHO_URL, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(readCall(message)?.args),
    });
    const task = {
      id: message.messageId,
      status: { state: "TASK_STATE_COMPLETED" },
      history: [message],
      artifacts: [resultArtifact(await response.text())],
    };
    const answer = JSON.stringify({ jsonrpc: "2.0", id, result: { task } });
    await this.#commit("UPDATE tasks SET task = ? WHERE id = ?", answer, task.id);
    return answer;
  }
}

export default {
  fetch: async (request, env) => new Response(await env.AGENT.getByName("agent").send(await request.text())),
} satisfies ExportedHandler<Env>;
