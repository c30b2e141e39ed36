import type { IdentityClient, NodeClient, Task } from "../../src/client/index.ts";
import { Acknowledged } from "./acknowledged.ts";
import type { Node, World } from "./world.ts";

export const PRICE = 3;
export const LIMITS = { dailyMax: 18, agentDailyMax: 2 * PRICE, scarcePerDay: 2 };

/** Each rent buys this many days, for one credit. */
export const RENT_DAYS = 30;

export interface Member extends IdentityClient {
  aid: string;
  url: string;
  node: Node;
  /** Two while a rotation of the owner key has had no answer: the old one, and the new. */
  ownerKeys: string[];
  /** An operator makes one rotation at a time. */
  rotating: Promise<unknown>;
}

/** A doubled request spends the nonce of its twin, which is then `unauthorized`. */
const PASSING = ["unavailable", "internal", "unauthorized"];
const MAX_TRIES = 300;
const ARRIVAL_TRIES = 6;

/** The agents on the nodes, and all that the nodes have acknowledged to them. */
export class Workload {
  readonly world: World;
  readonly members: Member[] = [];
  readonly acknowledged = new Acknowledged();
  /** The capability that invocations ask for, which no other workload's agents serve. */
  readonly slot: string;
  readonly #name: string;
  #ids = 0;

  /** `name` keeps the ids of two workloads on one node apart. */
  constructor(world: World, name = "n") {
    this.world = world;
    this.#name = name;
    this.slot = `slot.${name}`;
  }

  newId(): string {
    return `${this.#name}-${++this.#ids}`;
  }

  gave(id: string): boolean {
    return id.startsWith(`${this.#name}-`);
  }

  /** As a careful client does: the same request again, until the node gives a real answer. */
  async persist<Value>(request: () => Promise<Value>, passing: string[] = []): Promise<Value> {
    for (let tries = 1; ; tries++) {
      try {
        return await request();
      } catch (error) {
        if (tries === MAX_TRIES || !this.#isRefusal(error, [...PASSING, ...passing])) throw error;
        await this.pause(1);
      }
    }
  }

  /** Undefined if the request is refused with one of `codes`, as a race may have it. */
  unless<Value>(codes: string[], request: Promise<Value>): Promise<Value | undefined> {
    return request.catch((error) => (this.#isRefusal(error, codes) ? undefined : Promise.reject(error)));
  }

  /** For what must first arrive, and may never: a few tries, while it is refused with one of `codes`. */
  async awaiting<Value>(codes: string[], request: () => Promise<Value>): Promise<Value | undefined> {
    for (let tries = 0; tries < ARRIVAL_TRIES; tries++) {
      await this.pause(2 ** tries);
      const answer = await this.unless(codes, request());
      if (answer) return answer;
    }
    return undefined;
  }

  member(aid: string): Member {
    const found = this.members.find((member) => member.aid === aid);
    if (!found) throw new Error(`${aid} is none of the cast.`);
    return found;
  }

  pause(mostBeats: number): Promise<void> {
    return this.world.sleep(this.world.random.below(mostBeats * this.world.beatMs));
  }

  taskAt(member: Member, id: string, role: "provider" | "requester"): Promise<Task | undefined> {
    return this.unless(["task_not_found"], member.run("task.get", { id, role }));
  }

  /** Tries nothing again. */
  operator({ node, aid }: Member, ownerKey: string): IdentityClient {
    const { client } = this.world;
    return client.identityClient(node.origin, aid, client.asOperator(aid, ownerKey));
  }

  admin({ origin, adminKey }: Node): NodeClient {
    const { run } = this.world.client.nodeClient(origin, this.world.client.asAdmin(adminKey));
    return { run: (name, input) => this.persist(() => run(name, input)) };
  }

  async grant(node: Node, to: Member, amount: number): Promise<void> {
    await this.admin(node).run("credits.grant", { account: to.aid, amount, ref: this.newId() });
    this.acknowledged.grants.push({ origin: node.origin, to: to.aid, amount });
  }

  /** Two identities on each node, who may pay each other and have a few credits everywhere. */
  async recruit(): Promise<Member[]> {
    const { nodes, random } = this.world;
    const cast = await Promise.all([...nodes, ...nodes].map((node, at) => this.#found(node, at > 0)));
    await Promise.all(
      cast.flatMap((member) => [
        ...nodes.map((node) => this.grant(node, member, random.pick([PRICE + 1, 20, 20]))),
        ...cast.flatMap(({ aid }) => (aid === member.aid ? [] : member.run("payees.add", { aid }))),
      ]),
    );
    this.members.push(...cast);
    return cast;
  }

  async #found(node: Node, paysByItself: boolean): Promise<Member> {
    const { client, service, random } = this.world;
    const { aid, ownerKey, founding } = client.newIdentity({ name: this.newId() });
    await this.admin(node).run("identity.create", founding);
    const capabilities = [
      { id: "plain" },
      { id: "repeatable", idempotent: true },
      { id: "scarce" },
      { id: "paid", price: PRICE },
      { id: this.slot, price: PRICE },
    ].map((capability) => ({ ...capability, url: service.url }));
    const offered = capabilities.map(({ id }) => ({
      id,
      per_caller_inflight: 4,
      per_caller_per_day: id === "scarce" ? LIMITS.scarcePerDay : 2000,
    }));
    const config = {
      inbound: { policy: "open", public_capabilities: offered },
      modules: { service: { capabilities } },
      payments: {
        // Without it, the node pays nothing by itself, and an invocation counts as the agent's.
        auto_max: paysByItself ? PRICE : 0,
        agent_max: PRICE,
        agent_daily_max: LIMITS.agentDailyMax,
        daily_max: LIMITS.dailyMax,
      },
    };
    const url = `${node.origin}/agents/${aid}/`;
    const member: Member = {
      aid,
      url,
      node,
      ownerKeys: [ownerKey],
      rotating: Promise.resolve(),
      run: (name, input) =>
        this.persist(() => this.operator(member, random.pick(member.ownerKeys)).run(name, input)),
    };
    await member.run("config.apply", { config });
    return member;
  }

  #isRefusal(error: unknown, codes: string[]): boolean {
    return error instanceof this.world.client.Refusal && codes.includes(error.code);
  }
}
