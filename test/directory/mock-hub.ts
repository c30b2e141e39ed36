import { FEED_PAGE, type FeedPage } from "../../src/operations/directory.ts";
import { createSigner, randomSecret } from "../../src/protocol/crypto.ts";
import { incept } from "../../src/protocol/key-history.ts";
import { type CardFacts, signCard } from "../../src/protocol/own-card.ts";
import { type Respond, startService, type TestService } from "../support/service.ts";

type Entry = FeedPage["entries"][number];

/** An identity that exists only as a key, and signs whatever cards it is asked to. */
export function cardSigner(
  name: string,
  signer = createSigner(randomSecret()),
  history = incept(signer, signer),
) {
  const plain = {
    history,
    profile: { name, description: "", tags: [] },
    capabilities: [],
    takesText: true,
    needsToken: false,
    ledger: "",
    updatedAt: 1,
  };
  const cardAt = (origin: string, facts: Partial<CardFacts> = {}) =>
    signCard({ ...plain, origin, ...facts }, signer);
  return { aid: history.aid, signer, history, cardAt };
}

/** Another node's feed, which says whatever it is told to. */
export class MockHub {
  entries: Entry[] = [];
  /** Answers in place of the feed. */
  misbehave: Respond | undefined;
  #lastSeq = 0;
  #service!: TestService;

  static async start(): Promise<MockHub> {
    const hub = new MockHub();
    hub.#service = await startService((request, response) => {
      if (hub.misbehave) return hub.misbehave(request, response);
      if (request.path !== "/api/v1/directory.feed") return response.writeHead(404).end();
      return response.end(JSON.stringify(hub.#page(JSON.parse(request.body).after)));
    });
    return hub;
  }

  get url(): string {
    return this.#service.url;
  }

  /** The cursor of each request so far. */
  get cursors(): number[] {
    return this.#service.received.map(({ body }) => JSON.parse(body || "{}").after);
  }

  /** A null card is a withdrawal. */
  offer(aid: string, card: unknown, online_until = 0): void {
    this.#lastSeq += 1;
    this.entries.push({ seq: this.#lastSeq, aid, card, online_until });
  }

  stop(): Promise<void> {
    return this.#service.stop();
  }

  #page(after: number): FeedPage {
    const rest = this.entries.filter(({ seq }) => seq > after);
    return { epoch: "mock", entries: rest.slice(0, FEED_PAGE), more: rest.length > FEED_PAGE };
  }
}
