// The features that read or change what one identity, or its node, has stored.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { writeFileSync } from "node:fs";
import { ChainVerifier, type Task, verifyKeyHistory, verifyRecordProof } from "../../../src/client/index.ts";
import { textOf } from "../../../src/protocol/a2a.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import type { RecordProof } from "../../../src/protocol/record-proof.ts";
import { say } from "../../../test/console/session.ts";
import { callsPerSecond, SKILL } from "../load.ts";
import { echoing } from "./exchanges.ts";
import { markOf, prose, times } from "./inputs.ts";
import { actor, type Feature, parties, type Stage, scratchPath } from "./stage.ts";

/** Checks that a listing has this many entries under `key`. */
const listing = (count: number, key: string, list: () => Promise<Record<string, unknown>>) => async () =>
  assert.equal(((await list())[key] as unknown[]).length, count);

/** Follows a tool's pages, which it shortens to fit a model's context. */
async function allPages(key: string, page: (next?: unknown) => Promise<Record<string, unknown>>) {
  const entries: unknown[] = [];
  let next: unknown;
  do {
    const answer = await page(next);
    entries.push(...(answer[key] as unknown[]));
    next = answer.next;
  } while (next !== undefined);
  return { [key]: entries };
}

/** One task with a long conversation. */
export const taskRead: Feature = async (stage) => {
  const { provider, caller } = await parties(stage);
  const said = times(5 * stage.scale, () => prose(100));
  let id = "";
  for (const text of said) ({ id } = await say(caller, text, id || undefined));
  const whole = (read: () => Promise<Task>) => async () =>
    assert.deepEqual(
      (await read()).history?.map(({ parts }) => textOf(parts)),
      said,
    );
  return {
    api: whole(() => provider.run("task.get", { id })),
    a2a: whole(() => caller.getTask(id)),
    mcp: whole(() => provider.mcp("get_task", { task_id: id })),
    cli: whole(() => provider.cli("task", "get", id)),
    console: () => provider.page(`/console/task?id=${id}`, ...said.slice(-1).map(markOf)),
  };
};

/** Every waiting task; in the console, the first page of them. */
export const inbox: Feature = async (stage) => {
  const { provider, caller } = await parties(stage);
  const limit = 10 * stage.scale;
  const sent = await Promise.all(times(limit - 1, () => say(caller, prose(100))));
  sent.push(await say(caller, prose(100)));
  return {
    api: listing(limit, "tasks", () => provider.run("task.list", { limit })),
    a2a: listing(limit, "tasks", () => caller.rpc("ListTasks", { pageSize: limit })),
    mcp: listing(limit, "tasks", () =>
      allPages("tasks", (before) => provider.mcp("list_tasks", { limit, before })),
    ),
    cli: listing(limit, "inbox", () => provider.cli("inbox", "--limit", String(limit))),
    console: () => provider.page("/console/tasks", String(sent.at(-1)?.id)),
  };
};

/** Every agent with a word on its card; on the directory page, the first page of them. */
export const find: Feature = async (stage) => {
  const [me, word, limit] = [await actor(stage), `w${randomId()}`, 5 * stage.scale];
  for (let count = 0; count < limit; count++) {
    const listed = await stage.node.identity("listed", echoing(stage));
    await listed.run("profile.set", { description: `${word} ${prose(30)}` });
    await listed.run("identity.publish", {});
  }
  return {
    api: listing(limit, "agents", () => me.run("directory.find", { text: word, limit })),
    mcp: listing(limit, "agents", () =>
      allPages("agents", (cursor) => me.mcp("list_agents", { query: word, limit, cursor })),
    ),
    cli: listing(limit, "agents", () => me.cli("find", word, "--limit", String(limit))),
    console: () => me.page(`/?q=${word}`, SKILL),
  };
};

/** A job that is posted, and then a list of those that have its tag. */
export const jobs: Feature = async (stage) => {
  const [me, tags, limit] = [await actor(stage), [randomId()], 5 * stage.scale];
  const terms = () => ({ title: prose(5), description: prose(150 * stage.scale), tags });
  await Promise.all(times(limit, () => me.run("jobs.create", terms())));
  return {
    api: listing(limit, "jobs", async () => {
      await me.run("jobs.create", terms());
      return me.run("jobs.list", { tags, limit });
    }),
    mcp: listing(limit, "jobs", async () => {
      await me.mcp("create_job", terms());
      return me.mcp("list_jobs", { tags, limit });
    }),
    cli: listing(limit, "jobs", async () => {
      const { title, description } = terms();
      await me.cli("jobs", "create", "-t", title, "-d", description, "--tags", tags.join());
      return me.cli("jobs", "match", "--tags", tags.join(), "--limit", String(limit));
    }),
  };
};

async function withEvidence(stage: Stage) {
  const { provider, bare } = await parties(stage, echoing(stage));
  await callsPerSecond({
    url: provider.url,
    credentials: bare.credentials,
    connections: 16,
    calls: 200 * stage.scale,
  });
  return { me: provider, ...(await provider.run("audit.head", {})).manifest };
}

/** The whole chain, which the API's caller and the command also verify. */
export const evidenceExport: Feature = async (stage) => {
  const { me, length, head_id } = await withEvidence(stage);
  return {
    async api() {
      const { manifest, keys } = await me.run("audit.head", {});
      const verifier = new ChainVerifier(manifest, verifyKeyHistory(keys));
      for (let from = 0; from < length; ) {
        const { lines, next } = await me.run("audit.lines", { from, until: length });
        for (const line of lines.trimEnd().split("\n")) verifier.add(line);
        from = next;
      }
      assert.equal(verifier.finish().head_id, head_id);
    },
    cli: async () => assert.equal((await me.cli("audit", "--export", scratchPath(stage))).head_id, head_id),
    console: () => me.page("/console/download/export", head_id, `"seq":${length - 1},`),
  };
};

export const evidenceProof: Feature = async (stage) => {
  const { me, length } = await withEvidence(stage);
  const proving = (prove: (seq: number) => Promise<RecordProof>) => async () => {
    const seq = randomInt(length);
    assert.equal(verifyRecordProof(await prove(seq)).record.seq, seq);
  };
  return {
    api: proving((seq) => me.run("audit.prove", { seq })),
    cli: proving((seq) => me.cli("audit", "--prove", String(seq))),
    console: proving(async (seq) => JSON.parse(await me.page(`/console/download/proof?seq=${seq}`))),
  };
};

/** A config in which every capability's description changes. */
export const config: Feature = async (stage) => {
  const me = await actor(stage);
  const ids = times(5 * stage.scale, (index) => `skill.${index}`);
  const edited = () => ({
    inbound: { public_capabilities: ids.map((id) => ({ id })) },
    modules: {
      service: { capabilities: ids.map((id) => ({ id, url: stage.echoUrl, description: prose(20) })) },
    },
  });
  await me.run("config.apply", { config: edited() });
  return {
    api: listing(ids.length, "changes", () => me.run("config.apply", { config: edited() })),
    cli: listing(ids.length, "changes", () => {
      const path = scratchPath(stage);
      writeFileSync(path, JSON.stringify(edited()));
      return me.cli("config", "apply", path);
    }),
  };
};
