// As much of the platform's WebSockets as a Worker needs to hold a wait.
import type { Clock } from "./clock.ts";
import { running } from "./life.ts";

export class Socket extends EventTarget {
  static readonly OPEN = 1;
  readyState = Socket.OPEN;
  other: Socket = this;
  readonly #clock: Clock;
  /** Resolves once this end is accepted; what arrives before then waits. */
  readonly #accepted = Promise.withResolvers<void>();
  #sent: Promise<unknown> = Promise.resolve();
  #attachment: unknown = null;

  constructor(clock: Clock) {
    super();
    this.#clock = clock;
  }

  accept(): void {
    this.#accepted.resolve();
  }

  send(data: string): void {
    this.#deliver(new MessageEvent("message", { data }), running.getStore()?.outputGate());
  }

  close(code = 1005): void {
    this.#deliver(Object.assign(new Event("close"), { code }), running.getStore()?.outputGate());
    this.readyState = 3;
  }

  /** The object has died, and with it the frames that had yet to leave. */
  cut(): void {
    this.#sent = Promise.resolve();
    running.run(undefined, () => this.close(1006));
  }

  serializeAttachment(value: unknown): void {
    this.#attachment = structuredClone(value);
  }

  deserializeAttachment(): unknown {
    return this.#attachment;
  }

  #deliver(event: Event, gate: Promise<void> | undefined): void {
    const { other } = this;
    this.#sent = Promise.all([this.#sent, gate, other.#accepted.promise, this.#clock.sleep(1)]).then(() => {
      if (event.type === "close") other.readyState = 3;
      running.run(undefined, () => other.dispatchEvent(event));
    });
  }
}

export const socketGlobals = (clock: Clock) => ({
  WebSocket: Socket,
  WebSocketPair: class {
    0 = new Socket(clock);
    1 = new Socket(clock);

    constructor() {
      this[0].other = this[1];
      this[1].other = this[0];
    }
  },
  Response: class extends Response {
    readonly webSocket: Socket | undefined;

    constructor(body?: string, init?: ResponseInit & { webSocket?: Socket }) {
      super(body, init?.webSocket ? {} : init);
      this.webSocket = init?.webSocket;
    }
  },
});
