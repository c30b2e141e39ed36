import { SECOND_MS } from "../../../src/protocol/time.ts";
import type { Clock, Timer } from "./clock.ts";
import { Life, running } from "./life.ts";
import { Socket } from "./sockets.ts";
import { Sqlite } from "./sqlite.ts";
import type { Weather } from "./weather.ts";

export interface Instance {
  run(...args: unknown[]): Promise<unknown>;
  fetch(request: Request): Promise<Response>;
  alarm(): Promise<void>;
}

const ALARM_RETRIES = 6;

/** An object that has been idle for this long is out of memory. */
const IDLE_MS = 600 * SECOND_MS;

/** One object through all its lives: its database, its alarm and its sockets. */
export class DurableObject {
  readonly db = new Sqlite();
  readonly #clock: Clock;
  readonly #weather: Weather;
  readonly #construct: (state: object) => Instance;
  #awake: { life: Life; instance: Promise<Instance> } | undefined;
  #lastEventAt = 0;
  #sockets: { socket: Socket; tags: string[] }[] = [];
  #timer: Timer | undefined;
  #ringing = false;
  /** Tells a `setAlarm` that is made while the handler runs from the one that it answers. */
  #alarmsSet = 0;
  #failures = 0;

  constructor(clock: Clock, weather: Weather, construct: (state: object) => Instance) {
    this.#clock = clock;
    this.#weather = weather;
    this.#construct = construct;
    // In the database, so that it is saved or lost with the writes around it.
    this.db.rows("CREATE TABLE _alarm (id INTEGER PRIMARY KEY, at INTEGER)");
  }

  get alarm(): number | undefined {
    return this.db.rows("SELECT at FROM _alarm")[0]?.at as number | undefined;
  }

  deliver<Value>(event: (instance: Instance, life: Life) => Promise<Value>): Promise<Value> {
    if (this.#clock.now - this.#lastEventAt > IDLE_MS) this.#awake?.life.end();
    this.#lastEventAt = this.#clock.now;
    const { life, instance } = this.#awake?.life.alive ? this.#awake : this.#wake();
    if (this.#weather.strikes("evicted")) this.#clock.after(this.#weather.latency(), () => life.end());
    return life.handle(async () => event(await instance, life));
  }

  #wake() {
    const life = new Life(this.db, this.#clock, this.#weather, () => this.#arm());
    life
      .handle(() => new Promise(() => {}))
      .catch(() => {
        for (const { socket } of this.#sockets.splice(0)) socket.cut();
      });
    const starting: Promise<unknown>[] = [];
    const instance = running.run(life, async () => {
      const made = this.#construct(this.#stateOf(life, starting));
      await Promise.all(starting);
      return made;
    });
    instance.catch(() => life.end());
    this.#awake = { life, instance };
    return this.#awake;
  }

  #stateOf(life: Life, starting: Promise<unknown>[]) {
    const { db } = this;
    let wrote = false;
    const rows = (query: string, values: unknown[], asArrays = false) => {
      if (!life.alive) throw new Error("Durable Object reset.");
      return db.rows(query, values, asArrays);
    };
    const exec = (query: string, ...values: unknown[]) => {
      if (/^\s*select/i.test(query)) return cursor((asArrays) => rows(query, values, asArrays));
      life.writing();
      wrote = true;
      const returned = rows(query, values);
      return cursor((asArrays) => (asArrays ? returned.map(Object.values) : returned));
    };
    const transactionSync = <Value>(work: () => Value) => {
      life.writing();
      wrote = false;
      return db.atomically(() => {
        const value = work();
        if (wrote && this.#weather.strikes("transaction failed")) throw new Error("SQLITE_FULL");
        return value;
      });
    };
    const setAlarm = async (at: number) => {
      exec("REPLACE INTO _alarm VALUES (1, ?)", at);
      this.#alarmsSet += 1;
    };
    return {
      storage: { sql: { exec }, transactionSync, setAlarm, getAlarm: async () => this.alarm ?? null },
      blockConcurrencyWhile: (work: () => Promise<unknown>) => starting.push(work()),
      acceptWebSocket: (socket: Socket, tags: string[] = []) => {
        socket.accept();
        this.#sockets.push({ socket, tags });
      },
      getWebSockets: (tag?: string) =>
        this.#sockets
          .filter(({ socket, tags }) => socket.readyState === Socket.OPEN && (!tag || tags.includes(tag)))
          .map(({ socket }) => socket),
    };
  }

  /** Follows the alarm that is on disk. */
  #arm(backoffMs = 0): void {
    const at = this.alarm;
    if (this.#ringing || at === this.#timer?.at) return;
    this.#clock.cancel(this.#timer);
    const ring = () => void running.run(undefined, () => this.#ring());
    this.#timer =
      at === undefined ? undefined : this.#clock.after(Math.max(at - this.#clock.now, backoffMs), ring);
  }

  /** At least once: the alarm stays stored until its handler has succeeded, or has run out of retries. */
  async #ring(): Promise<void> {
    this.#timer = undefined;
    this.#ringing = true;
    await this.#clock.sleep(this.#weather.latency());
    try {
      await this.deliver(async (instance, life) => {
        const setBefore = this.#alarmsSet;
        await instance.alarm();
        if (this.#alarmsSet !== setBefore || !life.alive) return;
        life.writing();
        this.db.rows("DELETE FROM _alarm");
      });
      this.#failures = 0;
    } catch {
      this.#failures += 1;
    }
    this.#ringing = false;
    if (this.#failures <= ALARM_RETRIES) this.#arm(this.#failures && SECOND_MS * 2 ** this.#failures);
  }
}

const cursor = (read: (asArrays: boolean) => unknown[]) => ({
  toArray: () => read(false),
  next: () => ({ value: read(false)[0] }),
  raw: () => ({ toArray: () => read(true) }),
});
