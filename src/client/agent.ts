import type { Request } from "../operations/index.ts";
import { type Message, message as messageSchema, normalize, type Task, task } from "../protocol/a2a.ts";
import { credits, type Payer, signAuthorization } from "../protocol/authorization.ts";
import { callPart } from "../protocol/capability-call.ts";
import { type AgentCard, agentCard, type CardIdentity, verifyCard } from "../protocol/card.ts";
import { randomId, sha256 } from "../protocol/crypto.ts";
import { ANONYMOUS, aidInUrl, cardUrlOf, taskReference } from "../protocol/ids.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { refusalOfRpcError } from "../protocol/json-rpc.ts";
import { requestCommitment, verifyTask } from "../protocol/receipt.ts";
import { notVerified, Refusal } from "../protocol/refusal.ts";
import { SECOND_MS } from "../protocol/time.ts";
import { validate } from "../protocol/validate.ts";
import { answerToQuote, purposeOfTask, quoteOf, settlementsIn } from "../protocol/x402.ts";
import { anonymous, type Credentials } from "./credentials.ts";
import { exchange, request } from "./transport.ts";

const VERSION = { "a2a-version": "1.0" };
const CARD_TIMEOUT_MS = 15 * SECOND_MS;

/** The card under an agent's URL. `identity` is present if a Postern identity signed it. */
export async function fetchCard(
  url: string,
  signal: AbortSignal = AbortSignal.timeout(CARD_TIMEOUT_MS),
): Promise<{ card: AgentCard; identity?: CardIdentity }> {
  const answer = await request({
    method: "GET",
    url: cardUrlOf(url),
    credentials: anonymous,
    headers: VERSION,
    signal,
  });
  const card = validate(agentCard, answer, "bad_answer");
  return { card, identity: verifyCard(card) };
}

/** A true receipt for some other request must not pass for this one's. */
function checkAnswers(received: Task, sent: Message): void {
  if (!received.metadata?.["anet.receipt"] || !(received.history || received.artifacts)) return;
  const [opening] = received.history ?? [];
  const asRead = validate(messageSchema, normalize(JSON.parse(JSON.stringify(sent))));
  const isWhole = opening && !received.metadata["anet.history_omitted"];
  if (!isWhole || requestCommitment("", opening) !== requestCommitment("", asRead)) {
    throw notVerified("The receipt does not cover the request that was sent.");
  }
}

/** Calls one Postern identity over A2A, and checks every receipt against the AID in its URL. */
export class Agent {
  readonly url: string;
  readonly #credentials: Credentials;

  constructor(url: string, credentials: Credentials = anonymous) {
    this.url = url;
    this.#credentials = credentials;
  }

  /** Sending the same `messageId` again returns the first task and runs nothing, unless the caller is anonymous. */
  call(skill: string, args: JsonObject, messageId = randomId()): Promise<Task> {
    return this.send({ messageId, role: "ROLE_USER", parts: [callPart({ skill, args })] });
  }

  async send(message: Message, configuration?: Request<"a2a.send">["configuration"]): Promise<Task> {
    const answer = await this.rpc("SendMessage", { message, configuration });
    // A bare message carries no receipt, but names the task that does.
    const received = isObject(answer.message)
      ? await this.getTask(String(answer.message.taskId))
      : this.#checked(answer.task);
    if (!message.taskId) checkAnswers(received, message);
    return received;
  }

  /**
   * Pays the quote on a task from `call`, if it asks `atMost` credits or fewer. The nonce follows from
   * the task, so paying again after a lost answer resends the first authorization and signs no other.
   */
  async pay(quoted: Task, payer: Payer, atMost: number): Promise<Task> {
    const quote = quoteOf(quoted);
    const purposes = [payer.history.aid, ANONYMOUS].map((sender) =>
      purposeOfTask(taskReference(quoted.id, sender)),
    );
    if (!quote || quote.payee !== aidInUrl(new URL(this.url)) || !purposes.includes(quote.purpose))
      throw new Refusal("bad_request", `Task ${quoted.id} has no quote from this agent.`);
    if (!(quote.amount <= atMost))
      throw new Refusal("forbidden", `The quote is for ${credits(quote.amount)}, more than ${atMost}.`);
    const nonce = sha256(`${quote.purpose}\n${settlementsIn(quoted.metadata).length}`);
    return this.send({
      ...answerToQuote(quoted.id, signAuthorization(payer, quote, nonce)),
      messageId: nonce,
    });
  }

  decline(quoted: Task): Promise<Task> {
    return this.send(answerToQuote(quoted.id));
  }

  async getTask(id: string): Promise<Task> {
    const received = this.#checked(await this.rpc("GetTask", { id }));
    if (received.id !== id) throw notVerified(`Asked for task ${id}, but the answer is another task.`);
    return received;
  }

  /** Any A2A 1.0 method that does not stream. */
  async rpc(method: string, params: JsonObject): Promise<JsonObject> {
    const json = { jsonrpc: "2.0", id: 1, method, params };
    const credentials = this.#credentials;
    const { answer } = await exchange({ method: "POST", url: this.url, json, credentials, headers: VERSION });
    if (answer.error) throw refusalOfRpcError(answer.error);
    if (isObject(answer.result)) return answer.result;
    throw new Refusal("bad_answer", `${this.url} answered ${method} with neither a result nor an error.`);
  }

  #checked(answer: unknown): Task {
    const received = validate(task, answer, "bad_answer");
    // A refusal is stored nowhere, so it alone ends without a receipt.
    const owesReceipt =
      /COMPLETED|FAILED|CANCELED/.test(received.status.state) || received.metadata?.["anet.receipt"];
    if (!owesReceipt) return received;
    const { claims } = verifyTask(received);
    if (aidInUrl(new URL(this.url)) !== claims.iss) throw notVerified(`The receipt is from ${claims.iss}.`);
    return received;
  }
}
