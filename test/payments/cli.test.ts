import { afterAll, beforeAll, expect, test } from "vitest";
import { Shell } from "../cli/shell.ts";
import { startService, type TestService } from "../support/service.ts";
import { selling } from "./support.ts";

const shell = new Shell();
let service: TestService;

const AS_ADMIN = 'POSTERN_OPERATOR_KEY=$(cat "$POSTERN_HOME"/admin*/*.key) postern';

beforeAll(async () => {
  [service] = await Promise.all([startService(), shell.startNode("provider", "requester")]);
  await shell.operate("provider", `config apply ${shell.write("config.json", selling(service.url, [4]))}`);
});

afterAll(() => Promise.all([shell.close(), service.stop()]));

test("limits change only after a typed yes, and doctor then lists them", async () => {
  const line = "postern --id requester payments set auto_max=3 daily_max=20";
  expect((await shell.run(line)).status).toBe(1);
  expect((await shell.run("postern --id requester payments set auto=1.5")).status).toBe(2);
  const { stdout } = await shell.onTerminal(`${line} --json`, "yes\n");
  expect(stdout).toMatch(/auto_max {2}0 → 3\s+daily_max {2}50 → 20\s+Type yes to confirm:/);
  expect(stdout).toContain('"left_today": 20');
  expect(await shell.out("postern --id requester doctor")).toContain("payments.daily_max  50 → 20");
});

test("a granted requester pays a quote with the command that delegate names", async () => {
  await shell.out(`${AS_ADMIN} credits grant requester 10 --ref '=1+1,"x"'`);
  const quoted = await shell.run("postern --id requester delegate provider --capability costs.4");
  const command = `postern --id requester pay ${JSON.parse(quoted.stdout).id}`;
  expect(quoted.stderr).toContain(`over auto_max (3). The operator pays with: ${command}\n`);

  const paid = await shell.onTerminal(command, "yes\n");
  expect(paid.stdout).toMatch(/Pay 4 credits to provider \(aid_.*payment +completed/s);
  expect(paid.status).toBe(0);
  expect((await shell.json("postern --id requester balance")).balance).toBe(6);

  const [header, granted] = (await shell.out("postern --id requester credits statement --csv")).split("\n");
  expect(header).toBe("seq,at,kind,payer,payee,amount,ref,purpose");
  expect(granted).toContain(`,grant,,${shell.env.REQUESTER},10,"'=1+1,""x""",`);
  expect(await shell.json("postern credits audit")).toMatchObject({ balanced: true, granted: 10 });
});

test("with an agent's token, pay stays within the agent limits, and can decline", async () => {
  const env = { POSTERN_TOKEN: JSON.parse((await shell.operate("requester", "token new")).stdout).token };
  const { id } = await shell.json("postern delegate provider --capability costs.4", env);
  const refused = await shell.run(`postern pay ${id}`, env);
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining("over agent_max (0)")]);
  expect((await shell.json(`postern pay ${id} --reject`, env)).status.state).toBe("TASK_STATE_CANCELED");
});
