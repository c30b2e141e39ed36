// Any A2A 1.0 or 0.3 server, through the official client and the node's guarded fetch.
import { type AgentCard, Message, SendMessageRequest, Task } from "@a2a-js/sdk";
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from "@a2a-js/sdk/client";
import { A2AError, toJsonRpcError } from "@a2a-js/sdk/errors";
import { normalize, sendResponse, task } from "../protocol/a2a.ts";
import { BoundedMap } from "../protocol/bounded-map.ts";
import { refusalOfRpcError } from "../protocol/json-rpc.ts";
import { Refusal } from "../protocol/refusal.ts";
import { type Reach, urlProblem } from "../protocol/url-guard.ts";
import { validate } from "../protocol/validate.ts";
import { exchange, type Link, NoAnswer, readAnswer, refusalOfStatus } from "./link.ts";
import { fetchRemoteCard } from "./remote-card.ts";

const legacyCompat = { enabled: true };

const cards = new BoundedMap<string, unknown>(20);

function fetchThroughGuard(agentUrl: string, token: string | undefined, reach: Reach): typeof fetch {
  return async (input, init) => {
    const url = String(input);
    const problem = urlProblem(url, reach);
    if (problem) throw new Refusal("forbidden", `The endpoint in the agent's card ${problem}.`);
    const headers = Object.fromEntries(new Headers(init?.headers));
    // A card may name any endpoint, but the token is for the host that the operator named.
    if (token && new URL(url).origin === new URL(agentUrl).origin) headers.authorization = `Bearer ${token}`;
    const method = init?.method === "GET" ? "GET" : "POST";
    const { status, body } = await exchange({
      url,
      method,
      headers,
      body: init?.body as string | undefined,
      reach,
    });
    const answer = readAnswer(body);
    if (status === 401 || status === 403 || (status >= 400 && !answer?.error))
      throw refusalOfStatus(status, url);
    if (!answer) throw new Refusal("bad_answer", "The agent's answer is not a JSON object.");
    return Response.json(answer, { status });
  };
}

function translate(error: unknown): never {
  if (error instanceof Refusal || error instanceof NoAnswer) throw error;
  if (error instanceof A2AError) throw refusalOfRpcError(toJsonRpcError(error));
  throw new Refusal("bad_answer", "The agent's answer is not A2A.");
}

export const stockClients = (fetchImpl: typeof fetch) =>
  new ClientFactory({
    transports: [
      new JsonRpcTransportFactory({ fetchImpl, legacyCompat }),
      new RestTransportFactory({ fetchImpl, legacyCompat }),
    ],
    cardResolver: new DefaultAgentCardResolver({ legacyCompat }),
  });

export function stockLink(agentUrl: string, token: string | undefined, reach: Reach): Link {
  const fetchImpl = fetchThroughGuard(agentUrl, token, reach);
  const factory = stockClients(fetchImpl);

  async function connect(fresh: boolean): Promise<Client> {
    try {
      const card =
        (!fresh && cards.get(agentUrl)) || cards.set(agentUrl, (await fetchRemoteCard(agentUrl, reach)).card);
      return await factory.createFromAgentCard(card as AgentCard);
    } catch (error) {
      if (error instanceof NoAnswer) throw new NoAnswer(error.message, false);
      throw new Refusal(
        "unknown_agent",
        `The agent's card cannot be used: ${(error as Error).message.slice(0, 300)}`,
      );
    }
  }
  const read = (received: Task) => validate(task, normalize(Task.toJSON(received)), "bad_answer");

  return {
    async send(message) {
      // Fetching the card first shows that the server is up, so that a message is risked only then.
      const client = await connect(true);
      // Not waiting gets the server's id stored soonest, and with the id the outcome can always be asked for.
      const request = SendMessageRequest.fromJSON({ message, configuration: { returnImmediately: true } });
      const sent = client
        .sendMessage(request)
        .then((answer) =>
          "messageId" in answer ? { message: Message.toJSON(answer) } : { task: Task.toJSON(answer) },
        );
      return validate(sendResponse, normalize(await sent.catch(translate)), "bad_answer");
    },
    // Some servers return no history unless they are asked for it.
    get: async (id) =>
      (await connect(false)).getTask({ tenant: "", id, historyLength: 1000 }).then(read).catch(translate),
    cancel: async (id) =>
      (await connect(false)).cancelTask({ tenant: "", id, metadata: undefined }).then(read).catch(translate),
  };
}
