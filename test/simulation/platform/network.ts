import type { Clock } from "./clock.ts";
import { running } from "./life.ts";
import type { Weather } from "./weather.ts";

export interface Site {
  serve(request: Request): Promise<Response>;
  /** A service cannot tell the network's second copy from the node's, so it is sent none. */
  takesCopies: boolean;
}

const lost = () => new Error("Network connection lost.");

/** Everything between the clients, the Workers, the objects and the services. It opens no socket. */
export class Network {
  readonly sites = new Map<string, Site>();
  readonly #clock: Clock;
  readonly #weather: Weather;

  constructor(clock: Clock, weather: Weather) {
    this.#clock = clock;
    this.#weather = weather;
  }

  /** One request and its answer. What has left is delivered, even if its sender then dies or gives up. */
  async carry<Value>(deliver: () => Promise<Value>): Promise<Value> {
    const sender = running.getStore();
    await sender?.outputGate();
    await this.#hop();
    try {
      if (this.#weather.strikes("request dropped")) throw lost();
      const answer = await running.run(undefined, deliver);
      if (this.#weather.strikes("answer dropped")) throw lost();
      return answer;
    } finally {
      await this.#hop();
      if (sender && !sender.alive) await new Promise(() => {});
    }
  }

  readonly fetch = (url: string | URL, { signal, ...init }: RequestInit = {}): Promise<Response> => {
    const site = this.sites.get(new URL(url).origin);
    if (!site) return Promise.reject(lost());
    // A stream can be read once, and a request may arrive twice.
    const body = init.body instanceof ReadableStream ? new Response(init.body).bytes() : init.body;
    const serve = async () => site.serve(new Request(url, { ...init, body: await body }));
    const { promise, resolve, reject } = Promise.withResolvers<Response>();
    signal?.addEventListener("abort", () => reject(signal.reason));
    this.carry(() => {
      if (!site.takesCopies || !this.#weather.strikes("request doubled")) return serve();
      // As from a proxy that retries: either copy may arrive first, and the sender hears of only one.
      void this.#hop().then(serve);
      return this.#hop().then(serve);
    }).then(resolve, reject);
    return promise;
  };

  #hop(): Promise<void> {
    return this.#clock.sleep(this.#weather.latency());
  }
}
