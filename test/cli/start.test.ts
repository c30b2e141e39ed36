import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, expect, it } from "vitest";
import { PACKAGE_ROOT } from "../../src/local/package.ts";
import { Shell } from "./shell.ts";

const shell = new Shell();
afterAll(() => shell.close());

/** What `npm start` prints before it settles down to serving. */
async function start(): Promise<{ screen: string; ended: Promise<unknown> }> {
  const child = spawn("npm", ["start", "--", "--port", "0"], { cwd: PACKAGE_ROOT, env: shell.env });
  const ended = once(child, "exit");
  let screen = "";
  for await (const chunk of child.stdout.iterator({ destroyOnReturn: false })) {
    screen += chunk;
    if (screen.includes("Ctrl-C")) break;
  }
  return { screen, ended };
}

it("npm start makes a verified call, its suggestions work, and so does a second start", async () => {
  const first = await start();
  expect(first.screen).toMatch(/completed.*The receipt is verified/s);
  const suggestions = first.screen.match(/(?<=^ {2})npx postern .*/gm) ?? [];
  expect(suggestions).toHaveLength(3);
  for (const line of suggestions) await shell.out(line.replaceAll("npx ", ""));

  const { modules } = await shell.json("postern --id provider config show");
  expect(
    (await fetch(modules.service.capabilities[0].url, { method: "POST", body: '{"text":""}' })).status,
  ).toBe(401);

  await shell.out("postern stop");
  await first.ended;
  expect((await start()).screen).toMatch(/completed.*The receipt is verified/s);
  expect((await shell.json("postern --id requester results")).results).toHaveLength(3);
});
