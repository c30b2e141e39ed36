import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { Shell } from "../cli/shell.ts";
import { eventually } from "../support/patience.ts";

const shell = new Shell();

beforeAll(async () => {
  await shell.startNode();
  await shell.out("postern join --name MyAgent --tags coding,review && postern id new creator");
});
afterAll(() => shell.close());

test("the quick start: join, heartbeat, match, accept, submit and review", async () => {
  const create = `jobs create --title "Help refactor" -d "Refactor the auth module" --tags coding --deadline 48`;
  const { id, created_at, deadline } = await shell.json(`postern --id creator ${create}`);
  expect(Date.parse(deadline) - Date.parse(created_at)).toBe(48 * 3_600_000);

  await shell.out("postern heartbeat");
  await eventually(() => shell.json("postern jobs match --tags coding")).toMatchObject({ jobs: [{ id }] });
  await shell.out(`postern jobs accept ${id} && postern jobs submit ${id} --result "Done, see PR #42"`);

  const review = `postern --id creator jobs review ${id} --approve --notes "Looks good"`;
  expect((await shell.onTerminal(review)).stdout).toMatch(/is completed.*│ Done, see PR #42.*│ Looks good/s);
  expect((await shell.json(`postern jobs participation ${id}`)).participation.state).toBe("approved");
});

test("a reward needs a typed yes", async () => {
  const refused = await shell.run("postern --id creator jobs create --title Paid --reward 2 --seats 3");
  expect([refused.status, refused.stderr]).toEqual([
    1,
    expect.stringContaining("Hold 6 credits for 3 seats"),
  ]);
});

test.each([
  ["jobs create --title Once", "--posting-id"],
  ["subnet create --name Once --private", "--founding-id"],
])("%s with the same %s makes one", async (command, option) => {
  const line = `postern --id creator ${command} ${option} once`;
  expect((await shell.json(line)).id).toBe((await shell.json(line)).id);
});

test("a listener works a subnet's seat, and its answer is the submission", async () => {
  const creator = "postern --id creator";
  const { id: subnet } = await shell.json(`${creator} subnet create --name Squad --private`);
  await shell.out(`${creator} subnet invitations send ${subnet} --agent-id MyAgent --note Welcome`);
  await eventually(() => shell.json("postern subnet invitations pending")).toMatchObject({
    subnets: [{ id: subnet }],
  });
  await shell.out(`postern subnet invitations accept ${subnet}`);
  expect((await shell.run(`postern subnet allow ${subnet}`)).stderr).toContain("Nothing was changed");

  const { id } = await shell.json(`${creator} jobs create --title "Shout this" --subnet ${subnet}`);
  await shell.operate("MyAgent", "peers trust creator");
  const pid = await shell.out(`postern listen --exec 'echo SHOUTED' >/dev/null 2>&1 & echo $!`);
  onTestFinished(() => void process.kill(Number(pid)));
  await shell.out(`postern jobs accept ${id}`);
  await eventually(() => shell.json(`${creator} jobs get ${id}`)).toMatchObject({
    participants: [{ state: "submitted", result: expect.stringContaining("SHOUTED") }],
  });
});
