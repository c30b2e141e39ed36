// An object's existence: its founding, its key, and its way into and out of a backup.
import type { HoldKey } from "../../../src/operations/ledger.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { Vault } from "../vault.ts";
import type { Keeping } from "./keeping.ts";
import { checkLoaded, LOADING, loadPage, migrationsThrough, startLoading } from "./loading.ts";
import { ensureObjectKey, objectKey, saveObjectKey } from "./object-key.ts";
import { Snapshots } from "./snapshots.ts";
import { checkSameSecret, type Restored, type Step, type StepInput, type StepOutput } from "./steps.ts";
import { quoted, unpackPage } from "./tables.ts";

/** The id of the backup that the object came from. */
const RESTORED = "restored";

/** What custody needs of the object that it keeps. */
export interface Ward {
  /** See `Definition.inUseOnce`. */
  inUseOnce: string | undefined;
  close(): void;
  /** Opens the object, with `first` and its own `restored` in one commit before any other. */
  reopen(restored: Restored, first: () => void): Promise<void>;
  reconcile(restored: Restored, doubtful: HoldKey[]): Promise<HoldKey[]>;
}

type StepHandlers = { [Name in Step]: (input: StepInput<Name>) => Promise<StepOutput<Name>> };

export class Custody {
  state: "absent" | "loading" | "live" = "absent";
  readonly snapshots: Snapshots;
  readonly #keeping: Keeping;
  readonly #ward: Ward;

  constructor(keeping: Keeping, ward: Ward) {
    this.#keeping = keeping;
    this.#ward = ward;
    this.snapshots = new Snapshots(keeping);
  }

  /** When the object wakes. One that needs founding, and has had none, writes nothing. */
  async wake(needsFounding: boolean): Promise<void> {
    const { notes, alarm } = this.#keeping;
    const exists = notes.exist();
    if (!exists && needsFounding) return;
    await alarm.load();
    if (exists && notes.read(LOADING)) this.state = "loading";
    else await this.found();
  }

  async found(): Promise<void> {
    const { notes, env, store, migrations } = this.#keeping;
    notes.install();
    ensureObjectKey(notes, env);
    this.snapshots.sweep();
    await store.migrate(migrations);
    this.state = "live";
  }

  vault(): Vault {
    return new Vault(objectKey(this.#keeping.notes, this.#keeping.env));
  }

  refuseWhileLoading(): void {
    if (this.state === "loading")
      throw new Refusal(
        "unavailable",
        "This is being restored from a backup, and serves once that has ended.",
      );
  }

  run<Name extends Step>(step: Name, input: unknown): Promise<StepOutput<Name>> {
    return this.#steps[step](input as StepInput<Name>);
  }

  #isVacant(): boolean {
    const { inUseOnce } = this.#ward;
    if (this.state !== "live") return true;
    return (
      !!inUseOnce &&
      this.#keeping.sql.exec(`SELECT 1 FROM ${quoted(inUseOnce)} LIMIT 1`).toArray().length === 0
    );
  }

  /** An interrupted restore got as far as opening this object, which may have served since. */
  #cameFrom(backup: string): boolean {
    return this.state === "live" && this.#keeping.notes.read(RESTORED) === backup;
  }

  async #startLoading(backup: string, version: number): Promise<void> {
    const { store, notes, migrations } = this.#keeping;
    const schema = migrationsThrough(migrations, version);
    await store.commit(() => {
      if (!this.#isVacant()) throw new Refusal("conflict", "A restore never overwrites what is in use.");
      notes.install();
      this.snapshots.endAll();
      startLoading(this.#keeping, backup);
      store.afterCommit(() => {
        this.state = "loading";
        this.#ward.close();
      });
    });
    await store.migrate(schema);
  }

  readonly #steps: StepHandlers = {
    "custody.read": async ({ cursor }) => {
      this.refuseWhileLoading();
      if (this.state === "absent") return null;
      return this.#keeping.store.commit(() => this.snapshots.page("admin", cursor));
    },

    "custody.rewrap": async ({ fingerprint }) => {
      const { store, notes, env } = this.#keeping;
      checkSameSecret(env, fingerprint);
      if (this.state === "live") await store.commit(() => saveObjectKey(notes, env, objectKey(notes, env)));
    },

    "custody.inspect": async ({ backup, version }) => {
      migrationsThrough(this.#keeping.migrations, version);
      return { vacant: this.#isVacant(), restored: backup !== undefined && this.#cameFrom(backup) };
    },

    "custody.load": async ({ backup, version, index, page }) => {
      if (this.#cameFrom(backup)) return;
      const unpacked = unpackPage(page);
      if (index === 0) await this.#startLoading(backup, version);
      this.#checkIsLoading();
      await this.#keeping.store.commit(() => loadPage(this.#keeping, { backup, pages: index }, unpacked));
    },

    "custody.open": async ({ backup, pages, doubtful, ...restored }) => {
      const { store, notes, migrations } = this.#keeping;
      if (!this.#cameFrom(backup)) {
        this.#checkIsLoading();
        checkLoaded(this.#keeping, { backup, pages });
        await store.migrate(migrations);
        await this.#ward.reopen(restored, () => {
          checkLoaded(this.#keeping, { backup, pages });
          notes.delete(LOADING);
          notes.write(RESTORED, backup);
          store.afterCommit(() => {
            this.state = "live";
          });
        });
      }
      return this.#ward.reconcile(restored, doubtful);
    },
  };

  #checkIsLoading(): void {
    if (this.state !== "loading") throw new Refusal("conflict", "No restore of this is under way.");
  }
}
