import type { OperationOf } from "../../src/operations/index.ts";
import { noSuchSubnet, type Subnet } from "../../src/protocol/subnet.ts";
import type { Handlers, Runtime } from "../runtime/definition.ts";
import type { Notice } from "../runtime/notices.ts";
import { Cached } from "../runtime/store.ts";

export interface Charter extends Omit<Subnet, "lifecycle" | "members" | "admission" | "harness"> {
  origin: string;
  /** A dissolved subnet keeps its charter, so that nobody else can take an id that doors may allow. */
  stage: "founding" | "live" | "dissolved";
  children: string[];
  /** Its URL and secret, sealed. */
  webhook?: string;
}

export interface GroupJobs {
  /** One agent's entry, or with no `aid` every entry. */
  index: { aid?: string };
  recheck: { aid: string };
  notify: Notice;
  harness: { id: string; body: string };
}

/** One subnet's members. */
export interface Group extends Runtime<GroupJobs> {
  charter: Cached<Charter>;
}

export type GroupHandlers = Partial<Handlers<Group, OperationOf<"subnet">>>;

const CHARTER = "charter";

export const storedCharter = ({ store }: Pick<Group, "store">): Charter | undefined =>
  store.read<Charter | false>(CHARTER) || undefined;

/** `false` leaves the id free again. */
export function saveCharter({ store, charter }: Group, next: Charter | false): void {
  store.write(CHARTER, next);
  charter.invalidate();
}

export const changeCharter = (group: Group, change: Partial<Charter>): void =>
  saveCharter(group, { ...group.charter.get(), ...change });

export const openGroup = (runtime: Runtime<GroupJobs>): Group => ({
  ...runtime,
  charter: new Cached(runtime.store, () => {
    const charter = storedCharter(runtime);
    if (!charter) throw noSuchSubnet();
    return charter;
  }),
});
