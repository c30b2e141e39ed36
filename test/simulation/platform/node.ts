import type { Clock } from "./clock.ts";
import { DurableObject, type Instance } from "./durable-object.ts";
import type { Network } from "./network.ts";
import { d1, Sqlite } from "./sqlite.ts";
import type { Weather } from "./weather.ts";

export type Worker = {
  default: { fetch(request: Request, env: unknown, context: unknown): Promise<Response> };
} & Record<`${string}Object`, new (state: unknown, env: unknown) => Instance>;

export interface Surroundings {
  clock: Clock;
  weather: Weather;
  network: Network;
}

/** RPC copies what it carries, but hands over the stream of a file's bytes. */
function carried(given: unknown): unknown {
  const { value, body } = (given ?? {}) as { value?: { body?: unknown }; body?: unknown };
  return (value?.body ?? body) instanceof ReadableStream ? given : structuredClone(given);
}

/** Puts a Worker on the network, bound to its objects and its directory. */
export function deploy(
  worker: Worker,
  origin: string,
  secrets: Record<string, string>,
  { clock, weather, network }: Surroundings,
) {
  const objects = new Map<string, DurableObject>();
  const directory = new Sqlite();
  const env: Record<string, unknown> = { ...secrets, DIRECTORY: d1(directory, network) };

  for (const [className, Class] of Object.entries(worker)) {
    if (typeof Class !== "function") continue;
    const getByName = (name: string) => {
      const key = `${className} ${name}`;
      const construct = (state: object) => new Class({ ...state, id: { name } }, env);
      const object = objects.get(key) ?? new DurableObject(clock, weather, construct);
      objects.set(key, object);
      const send = <Value>(event: (instance: Instance) => Promise<Value>) =>
        network.carry(() => object.deliver(event));
      return {
        run(...args: unknown[]) {
          const sent = args.map(carried);
          return send(async (instance) => carried(await instance.run(...sent)));
        },
        fetch: (url: string, init: RequestInit) => send((instance) => instance.fetch(new Request(url, init))),
      };
    };
    env[className.replace(/Object$/, "").toUpperCase()] = { getByName };
  }

  const serve = async (request: Request) => worker.default.fetch(request, env, { waitUntil() {} });
  network.sites.set(origin, { serve, takesCopies: true });
  return {
    objects,
    close() {
      for (const { db } of [...objects.values(), { db: directory }]) db.close();
    },
  };
}
