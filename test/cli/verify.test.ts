import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { rotateKeys } from "../../src/client/index.ts";
import { signCheckpoint } from "../../src/protocol/checkpoint.ts";
import { createSigner, randomSecret, type Signer } from "../../src/protocol/crypto.ts";
import { EXPORT_FORMAT, FIRST_PREV, recordLine } from "../../src/protocol/evidence.ts";
import { hopReceipts } from "../../src/protocol/invocation.ts";
import { incept, type KeyHistory, verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { Frontier, leafHash } from "../../src/protocol/merkle.ts";
import { TestNode } from "../support/node.ts";
import { Shell } from "./shell.ts";

const shell = new Shell();
afterAll(() => shell.close());

const signer = createSigner(randomSecret());
const history = incept(signer, signer);
const idOfLast = (records: string[]) => (records.length > 0 ? leafHash(String(records.at(-1))) : FIRST_PREV);
const nextRecord = (records: string[]) =>
  recordLine(records.length, idOfLast(records), "anet.test", 0, { note: `€\uFFFD${"é".repeat(200)}` });

// Long enough that lines and characters straddle the reader's chunks.
const records: string[] = [];
while (records.length < 1000) records.push(nextRecord(records));

const fileOf = (lines: string[]) => `${lines.join("\n")}\n`;
let exports = 0;

/** Verifies `content` as the records of an export whose checkpoint covers `signed`. */
function verify(content: string | Buffer, options = "", signed = records) {
  const dir = `export-${exports++}`;
  const tree = new Frontier();
  for (const line of signed) tree.append(leafHash(line));
  mkdirSync(join(shell.dir, dir));
  shell.write(`${dir}/evidence.ael.jsonl`, content);
  shell.write(`${dir}/kel.b64`, `${history.encoded}\r\n`);
  shell.write(`${dir}/manifest.json`, {
    format: EXPORT_FORMAT,
    aid: history.aid,
    length: signed.length,
    head_id: idOfLast(signed),
    checkpoint: signCheckpoint(history.aid, signer, tree.head()),
  });
  return shell.run(`postern verify --chain ${dir} ${options}`);
}

describe.concurrent("verify --chain", () => {
  it("accepts an intact chain, with or without its last newline, and says what it cannot show", async () => {
    for (const content of [fileOf(records), records.join("\n")]) {
      const report = JSON.parse((await verify(content)).stdout);
      expect(report).toMatchObject({ verified: true, aid: history.aid, length: 1000 });
      expect(report.not_proved.join()).toMatch(/--head.*--hub/);
    }
  });

  // These bytes decode to the same text as the replacement character that was hashed.
  const illFormed = Buffer.from(
    Buffer.from(fileOf(records)).toString("latin1").replace("\xef\xbf\xbd", "\xff"),
    "latin1",
  );

  it.each([
    [
      "an edited record",
      fileOf(records.with(5, String(records[5]).replace("€", "$"))),
      "Broken link at record 6",
    ],
    ["a dropped record", fileOf(records.toSpliced(5, 1)), "Broken link at record 5"],
    [
      "reordered records",
      fileOf(records.with(5, String(records[6])).with(6, String(records[5]))),
      "at record 5",
    ],
    ["an appended record", fileOf([...records, nextRecord(records)]), "Record 1000 was appended"],
    ["a cut file", fileOf(records.slice(0, -1)), "999 of the 1000"],
    ["CRLF", fileOf(records).replaceAll("\n", "\r\n"), "CRLF"],
    ["a byte-order mark", `\uFEFF${fileOf(records)}`, "byte-order mark"],
    ["an added empty line", `${fileOf(records)}\n`, "empty line"],
    ["other bytes for the same text", illFormed, "not UTF-8"],
    ["a line without end", "x".repeat(9 << 20), "over 8 MiB"],
  ])("names the cause of %s", async (_name, content, cause) => {
    expect(await verify(content)).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  });

  it("rejects a chain that its signer cut, only against a head learned elsewhere", async () => {
    const cut = records.slice(0, 900);
    expect(await verify(fileOf(cut), "", cut)).toMatchObject({ status: 0 });
    expect(await verify(fileOf(cut), `--head ${idOfLast(records)}`, cut)).toMatchObject({ status: 1 });
    expect(await verify(fileOf(records), `--head ${idOfLast(cut)}`)).toMatchObject({ status: 0 });
  });
});

const hopReceipt = (signerHistory: KeyHistory, key: Signer, charged: number) =>
  hopReceipts.signer(
    signerHistory,
    key,
  )({
    iss: signerHistory.aid,
    iat: 0,
    hop: "hop:invoke:1",
    slot: "text.digest",
    max_credits: 5,
    attempts: [],
    charged,
    usage_self_reported: true,
  });

it("verify --receipt checks a bare hop receipt, and refuses one whose charge was changed", async () => {
  const charging = (charged: number) => hopReceipt(history, signer, charged).split(".");
  shell.write("hop", `${charging(2).join(".")}\n`);
  shell.write(
    "changed-hop",
    charging(2)
      .with(1, String(charging(1)[1]))
      .join("."),
  );
  expect(await shell.json("postern verify --receipt hop")).toMatchObject({ hop_receipt: { charged: 2 } });
  expect(await shell.run("postern verify --receipt changed-hop")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("hop receipt's signature does not hold"),
  });
});

it("verify --hub refuses a hop receipt once its key has been retired", async () => {
  const node = await TestNode.start();
  onTestFinished(() => node.stop());
  const caller = await node.identity("caller");
  shell.write("old-hop", hopReceipt(verifyKeyHistory(caller.keys), createSigner(caller.signingKey), 2));
  const line = `postern verify --receipt old-hop --hub ${node.origin}`;
  expect(await shell.json(line)).toMatchObject({ verified: true });

  await rotateKeys(caller, caller.ownerKey);
  expect(await shell.run(line)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("key has been retired"),
  });
});
