import { hash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { serveDigest } from "../../examples/digest-service.ts";
import { Shell, serving } from "./shell.ts";

const TOKEN = "a-token-of-enough-length";
const CALL = `postern --id requester delegate "$PROVIDER" --capability text.digest --args '{"text":"hello"}'`;
const TASK_ID = String.raw`sed -n 's/^  "id": "\(.*\)",$/\1/p'`;

const shell = new Shell();
let node: string;
let service: string;

async function configure(config: string | object) {
  shell.write("config.json", config);
  return shell.operate("provider", "config apply config.json");
}

beforeAll(async () => {
  service = await serveDigest(TOKEN, 0);
  shell.write("token", `\uFEFF${TOKEN}\r\na second line\r\n`);
  node = await shell.startNode("provider", "requester");
});
afterAll(() => shell.close());

describe("a free capability with limits", () => {
  it("is applied from a file with a byte-order mark, after the change is shown and confirmed", async () => {
    const config = {
      $schema: "config.schema.json",
      ...serving("text.digest", service, "token", { per_caller_per_min: 2 }),
    };
    shell.write("config.json", `\uFEFF${JSON.stringify(config, null, 2).replaceAll("\n", "\r\n")}`);
    const { status, stdout } = await shell.onTerminal(
      `cd / && postern config apply ${shell.dir}/config.json`,
      "yes\n",
    );
    expect(stdout).toMatch(/public_capabilities\[text\.digest\].*Type yes to confirm:/s);
    expect(stdout).not.toContain(TOKEN);
    expect(status).toBe(0);
  });

  it("is served after a restart, at the same address, and shows in results", async () => {
    await shell.out("postern stop provider");
    expect(await shell.run("postern status")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("postern up"),
    });
    expect(await shell.json("postern up provider --detach")).toMatchObject({ url: node });
    await shell.out(`${CALL} > task.json`);
    expect((await shell.json("postern results --id requester")).results).toMatchObject([
      {
        goal: "invoke capability text.digest",
        state: "completed",
        result: expect.stringContaining(hash("sha256", "hello")),
      },
    ]);
  });

  it("gives a receipt that verifies alone and with its task, but not with an altered result", async () => {
    const saved = readFileSync(join(shell.dir, "task.json"), "utf8");
    expect(await shell.json(`postern verify --receipt task.json --hub ${node}`)).toMatchObject({
      receipt: { iss: shell.env.PROVIDER, sub: shell.env.REQUESTER },
      covered: ["request", "result"],
    });
    shell.write("receipt.jws", `${JSON.parse(saved).metadata["anet.receipt"]}\r\n`);
    const bare = await shell.json("postern verify --receipt - < receipt.jws");
    expect(bare.not_proved[0]).toContain("the request or the result");
    shell.write("altered.json", saved.replace(hash("sha256", "hello"), hash("sha256", "other")));
    expect(await shell.run("postern verify --receipt altered.json")).toMatchObject({ status: 1, stdout: "" });
  });

  it("exits with 1 and names the limit that refused a call", async () => {
    await shell.out(CALL);
    expect(await shell.run(CALL)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("quota_caller_per_min"),
    });
  });
});

describe("a list-only capability", () => {
  it("is absent to a stranger, who is told what to ask for", async () => {
    expect(await configure(serving("text.digest", service, "token", { allow_only: true }))).toMatchObject({
      status: 0,
    });
    expect((await shell.run(CALL)).stderr).toContain(`postern peers allow ${shell.env.REQUESTER}`);
    const listed = await shell.out(
      "postern --id requester task list --limit 1 | grep -E 'anet.reason|TASK_STATE'",
    );
    expect(listed).toContain('"anet.reason": "not_accepting"');
    expect(listed).toContain('"state": "TASK_STATE_REJECTED"');
    expect(await shell.out("postern card provider")).not.toContain("text.digest");
  });

  it("stays closed without a terminal, without a yes, and with another identity's key", async () => {
    const allow = 'postern --id provider peers allow "$REQUESTER"';
    expect(await shell.run(`echo yes | ${allow}`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("terminal"),
    });
    expect(await shell.onTerminal(allow, "y\n")).toMatchObject({ status: 1 });
    expect(
      await shell.run(`POSTERN_OPERATOR_KEY=$(cat home/ids/requester/owner.key) ${allow}`),
    ).toMatchObject({ status: 1 });
    expect(await shell.json("postern peers list")).toEqual({ peers: [] });
  });

  it("shows the service its caller once that is allowed", async () => {
    const { stdout } = await shell.onTerminal('postern peers allow "$REQUESTER" > allowed.json', "yes\n");
    expect(stdout).toContain(
      `Add requester (${shell.env.REQUESTER}) to the allow list: it can send tasks to this node.`,
    );
    expect(await shell.json("cat allowed.json")).toEqual({
      aid: shell.env.REQUESTER,
      list: "allow",
      changed: true,
      pinned: "allow",
    });
    const seen = await shell.out(
      `postern --id requester task get "$(${CALL} | ${TASK_ID})" | grep observed_state`,
    );
    expect(seen).toContain(shell.env.REQUESTER);
  });
});

describe("a text task between listed peers", () => {
  it("is read in the inbox, answered by hand and ended", async () => {
    shell.env.TASK = (
      await shell.out(
        `postern --id requester delegate ${node}/agents/$PROVIDER/ "Summarise this." | ${TASK_ID}`,
      )
    ).trim();
    expect((await shell.json("postern inbox --pending")).inbox).toMatchObject([
      {
        interaction_id: shell.env.TASK,
        requester: shell.env.REQUESTER,
        goal: "Summarise this.",
        state: "submitted",
        trust: "peer",
      },
    ]);
    const waited = shell.json('postern --id requester task wait "$TASK"');
    const watched = shell.out('postern --id requester task watch "$TASK"');
    await shell.out('postern message "$TASK" "A summary."');
    expect(await shell.json('postern end "$TASK"')).toEqual({
      interaction_id: shell.env.TASK,
      status: "completed",
    });
    expect((await waited).metadata["anet.receipt_verified"]).toBe("verified");
    expect(await watched).toContain("TASK_STATE_COMPLETED");
    const history = await shell.out('postern --id requester task get "$TASK" --history 5');
    expect(history).toMatch(/ROLE_USER.*Summarise this\..*ROLE_AGENT.*A summary\./s);
    expect(await shell.json("postern inbox --pending")).toEqual({ inbox: [] });
  });

  it("cannot drive the reader's terminal, and can be canceled", async () => {
    const text = "a\u001b[2J\u009b2J\u202e\rb\nprovider:";
    const { id } = await shell.json('postern --id requester delegate provider "$TEXT" --file token', {
      TEXT: text,
    });
    const { stdout: screen } = await shell.onTerminal(`postern inbox; postern task get ${id}`);
    const piped = await shell.out("postern inbox --pending");
    for (const code of ["\u001b", "\u009b", "\u202e", "\rb", "\nprovider:"])
      expect(screen + piped).not.toContain(code);
    expect(screen).toContain("[file token]");
    expect(JSON.parse(piped).inbox[0].goal).toBe(text);
    expect((await shell.json(`postern --id requester task cancel ${id}`)).status.state).toBe(
      "TASK_STATE_CANCELED",
    );
  });
});

describe("an agent's host", () => {
  it("needs only the node and a token, which cannot change policy and can be revoked", async () => {
    const { token } = JSON.parse((await shell.operate("requester", "token new laptop")).stdout);
    const host = { POSTERN_HOME: join(shell.dir, "none"), POSTERN_NODE: node, POSTERN_TOKEN: token };
    await shell.out(CALL.replace("--id requester ", ""), host);
    expect(await shell.run('postern peers trust "$PROVIDER"', host)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("operator"),
    });
    await shell.out("postern --id requester token revoke laptop");
    expect(await shell.run("postern results", host)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("revoked"),
    });
  });
});

describe("a config that is wrong", () => {
  it.each([
    ["broken JSON", "{", "config.json: Not valid UTF-8 JSON"],
    ["UTF-16", Buffer.from("\uFEFF{}", "utf16le"), "UTF-16"],
    ["a wrong key", { inbound: { polcy: "open" } }, 'inbound.polcy: unknown key; did you mean "policy"?'],
    ["a missing token", serving("a", "https://example.com", "nowhere"), "nowhere: no such file"],
    ["a short token", serving("a", "https://example.com", "short"), "at least 16 characters"],
    ["a token that others can read", serving("a", "https://example.com", "open"), "chmod 600"],
  ])("is refused for %s", async (_name, config, cause) => {
    shell.write("short", "short");
    await shell.out(`echo ${TOKEN} > open && chmod 644 open`);
    expect(await configure(config)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  });

  it("has changed nothing, and an edit keeps the stored token", async () => {
    shell.env.VISUAL = `node -e 'f=process.argv[1];fs.writeFileSync(f,fs.readFileSync(f,"utf8").replace("closed","open"))'`;
    const { changes } = JSON.parse((await shell.operate("provider", "config edit")).stdout);
    expect(changes).toEqual([{ field: "inbound.policy", old: "closed", new: "open" }]);
    await shell.out(CALL);
  });
});

describe("the home", () => {
  it("passes doctor, which notes what is not the default", async () => {
    const { ok, checks } = await shell.json("postern doctor");
    expect(ok).toBe(true);
    expect(checks).toContainEqual({
      check: "provider",
      status: "note",
      detail: expect.stringContaining("inbound.policy"),
    });
  });

  it("is its owner's alone, and never gives a name a second key", async () => {
    expect(statSync(shell.home).mode & 0o077).toBe(0);
    const key = await shell.out("cat home/ids/provider/owner.key");
    expect(await shell.run("postern id new provider")).toMatchObject({ status: 1 });
    expect(await shell.out("cat home/ids/provider/owner.key")).toBe(key);
    expect(readdirSync(join(shell.home, "ids/provider")).sort()).toEqual(["identity.json", "owner.key"]);
  });

  it("exports a chain that verifies elsewhere, holds no content, and is never overwritten", async () => {
    const exported = await shell.run("postern --id requester audit --export ./evidence");
    expect(exported.stderr).toMatch(
      /exported the whole chain \(\d+ records\) to \.\/evidence — check it with: postern verify --chain/,
    );
    expect(await shell.out("ls evidence")).toBe("audit.json\nevidence.ael.jsonl\nkel.b64\nmanifest.json\n");
    expect(await shell.out("cat evidence/*")).not.toMatch(/hello|Summarise/);
    const { head_id } = await shell.json("postern --id requester audit --limit 1");
    const elsewhere = { POSTERN_HOME: join(shell.dir, "none") };
    expect(
      await shell.json(`postern verify --chain evidence --head ${head_id} --hub ${node}`, elsewhere),
    ).toMatchObject({
      aid: shell.env.REQUESTER,
      state: "ACTIVE",
    });
    expect(await shell.run("postern audit --export evidence")).toMatchObject({ status: 1 });
  });

  it("can stop a node whose process was killed, and then leaves no half export", async () => {
    const { pid } = await shell.json("cat home/local/process.json");
    process.kill(pid, "SIGKILL");
    await shell.out("postern stop");
    expect(await shell.run("postern audit --export second")).toMatchObject({ status: 1 });
    expect(readdirSync(shell.dir).filter((name) => name.startsWith("second"))).toEqual([]);
    await shell.out("postern up --detach && postern id show");
  });
});
