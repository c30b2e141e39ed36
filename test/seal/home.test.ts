import { mkdtempSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sealMemory, sealPath } from "../../src/cli/seal-home.ts";
import { Keyring } from "../../src/client/seal/keyring.ts";
import { DAY_MS } from "../../src/protocol/time.ts";

test("the home forgets tasks and handled messages after 90 days, and keeps its secrets and names", () => {
  const home = mkdtempSync(join(tmpdir(), "postern-seal-"));
  vi.stubEnv("POSTERN_HOME", home);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  const aid = `aid_${"0".repeat(64)}`;
  const keyring = new Keyring(aid, sealMemory(aid));
  const note = (id: string) => keyring.noteTask(id, { peer: aid, whole: true, seen: [id] });
  function ageAllTo(days: number) {
    const then = new Date(Date.now() - days * DAY_MS);
    for (const name of readdirSync(sealPath(aid), { recursive: true, encoding: "utf8" }))
      utimesSync(sealPath(aid, name), then, then);
  }
  keyring.changeOwn({ enabled: true });
  keyring.pinName("friend", aid);
  note("old");
  keyring.noteHandled("old", true);

  ageAllTo(89);
  note("later");
  expect([keyring.task("old")?.whole, keyring.handled("old")?.replied]).toEqual([true, true]);

  ageAllTo(91);
  note("new");
  expect([keyring.task("old"), keyring.handled("old")]).toEqual([undefined, undefined]);
  expect([keyring.task("new")?.whole, keyring.own.enabled, keyring.aidNamed("friend")]).toEqual([
    true,
    true,
    aid,
  ]);
});
