import type { IdentityClient, NodeClient, Task } from "../../src/client/index.ts";
import type { Node, Order, World } from "./world.ts";

export const PRICE = 3;
export const LIMITS = { dailyMax: 12, scarcePerDay: 2 };

export const CAPABILITIES = {
  plain: {},
  repeatable: { idempotent: true },
  scarce: {},
  paid: { price: PRICE },
};

export interface Member extends IdentityClient {
  aid: string;
  url: string;
  node: Node;
  ownerKey: string;
  /** How many rotations its node has acknowledged. */
  rotations: number;
}

/** A task that its requester's node has acknowledged. */
export interface Sent {
  id: string;
  from: Member;
  to: Member;
  call?: { capability: keyof typeof CAPABILITIES; order: Order };
  /** The text of a message for the inbox. */
  mail?: string;
  /** The messages of a conversation that either node has acknowledged. */
  said?: { by: Member; text: string }[];
}

export interface Posted {
  id: string;
  creator: Member;
  reward: number;
  seats: number;
  /** The workers whose submissions were acknowledged. */
  submitted: Member[];
}

/** A doubled request spends the nonce of its twin, which is then `unauthorized`. */
const PASSING = ["unavailable", "internal", "unauthorized"];
const MAX_TRIES = 300;

/** The agents on the nodes, and all that the nodes have acknowledged to them. */
export class Workload {
  readonly world: World;
  readonly members: Member[] = [];
  readonly sent: Sent[] = [];
  readonly jobs: Posted[] = [];
  readonly grants: { node: Node; to: Member; amount: number }[] = [];
  readonly #name: string;
  #ids = 0;

  /** `name` keeps the ids of two workloads on one node apart. */
  constructor(world: World, name = "n") {
    this.world = world;
    this.#name = name;
  }

  newId(): string {
    return `${this.#name}-${++this.#ids}`;
  }

  /** As a careful client does: the same request again, until the node gives a real answer. */
  async persist<Value>(request: () => Promise<Value>): Promise<Value> {
    for (let tries = 1; ; tries++) {
      try {
        return await request();
      } catch (error) {
        if (tries === MAX_TRIES || !this.#isRefusal(error, PASSING)) throw error;
        await this.pause(1);
      }
    }
  }

  /** Undefined if the request is refused with one of `codes`, as a race may have it. */
  unless<Value>(codes: string[], request: Promise<Value>): Promise<Value | undefined> {
    return request.catch((error) => (this.#isRefusal(error, codes) ? undefined : Promise.reject(error)));
  }

  pause(mostBeats: number): Promise<void> {
    return this.world.sleep(this.world.random.below(mostBeats * this.world.beatMs));
  }

  taskAt(member: Member, id: string, role: "provider" | "requester"): Promise<Task | undefined> {
    return this.unless(["task_not_found"], member.run("task.get", { id, role }));
  }

  admin({ origin, adminKey }: Node): NodeClient {
    const { run } = this.world.client.nodeClient(origin, this.world.client.asAdmin(adminKey));
    return { run: (name, input) => this.persist(() => run(name, input)) };
  }

  async grant(node: Node, to: Member, amount: number): Promise<void> {
    await this.admin(node).run("credits.grant", { account: to.aid, amount, ref: this.newId() });
    this.grants.push({ node, to, amount });
  }

  /** Two identities on each node, who may pay each other and have a few credits everywhere. */
  async recruit(): Promise<Member[]> {
    const { nodes, random } = this.world;
    const cast = await Promise.all([...nodes, ...nodes].map((node) => this.#found(node)));
    await Promise.all(
      cast.flatMap((member) => [
        ...nodes.map((node) => this.grant(node, member, random.pick([PRICE + 1, 20, 20]))),
        ...cast.flatMap(({ aid }) => (aid === member.aid ? [] : member.run("payees.add", { aid }))),
      ]),
    );
    this.members.push(...cast);
    return cast;
  }

  async #found(node: Node): Promise<Member> {
    const { client, service } = this.world;
    const { aid, ownerKey, founding } = client.newIdentity({ name: this.newId() });
    await this.admin(node).run("identity.create", founding);
    const { run } = client.identityClient(node.origin, aid, client.asOperator(aid, ownerKey));
    const capabilities = Object.entries(CAPABILITIES).map(([id, more]) => ({
      id,
      url: service.url,
      ...more,
    }));
    const offered = capabilities.map(({ id }) => ({
      id,
      per_caller_inflight: 4,
      per_caller_per_day: id === "scarce" ? LIMITS.scarcePerDay : 2000,
    }));
    const config = {
      inbound: { policy: "open", public_capabilities: offered },
      modules: { service: { capabilities } },
      payments: { auto_max: PRICE, daily_max: LIMITS.dailyMax },
    };
    const url = `${node.origin}/agents/${aid}/`;
    const member: Member = {
      aid,
      url,
      node,
      ownerKey,
      rotations: 0,
      run: (name, input) => this.persist(() => run(name, input)),
    };
    await member.run("config.apply", { config });
    return member;
  }

  #isRefusal(error: unknown, codes: string[]): boolean {
    return error instanceof this.world.client.Refusal && codes.includes(error.code);
  }
}
