// The node in a world that a test makes: whatever it sends goes to one server, and its clock can be set.
import { env } from "cloudflare:workers";
import type { Env } from "../../durable-objects/runtime/env.ts";
import * as node from "../../src/worker.ts";

const { TEST_OUTSIDE, TEST_CLOCK_SHIFT_MS = 0 } = env as Record<string, string | undefined>;
const shift = Number(TEST_CLOCK_SHIFT_MS);

const [send, now] = [fetch, Date.now];
globalThis.fetch = (url, init) => send(`${TEST_OUTSIDE}/${encodeURIComponent(String(url))}`, init);
Date.now = () => now() + shift;

/** The runtime rings alarms by the real clock. */
function withShiftedAlarm<Class extends new (state: DurableObjectState, env: Env) => object>(base: Class) {
  return new Proxy(base, {
    construct(target, [state, ...rest], newTarget) {
      const { storage } = state as DurableObjectState;
      const [get, set] = [storage.getAlarm.bind(storage), storage.setAlarm.bind(storage)];
      storage.getAlarm = () => get().then((at) => at && at + shift);
      storage.setAlarm = (at) => set(Number(at) - shift);
      return Reflect.construct(target, [state, ...rest], newTarget);
    },
  });
}

export const HubObject = withShiftedAlarm(node.HubObject);
export const IdentityObject = withShiftedAlarm(node.IdentityObject);
export const JobObject = withShiftedAlarm(node.JobObject);
export const LedgerObject = withShiftedAlarm(node.LedgerObject);
export const SubnetObject = withShiftedAlarm(node.SubnetObject);
export const VendorObject = withShiftedAlarm(node.VendorObject);

export default node.default;
