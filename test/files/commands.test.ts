import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Shell } from "../cli/shell.ts";
import { peerOf } from "../support/calls.ts";
import { digestOf, MIB, someBytes } from "./support.ts";

const shell = new Shell();
afterAll(() => shell.close());
const origin = await shell.startNode("sender", "recipient");
await shell.operate("recipient", "inbound policy open");

const digestAt = (path: string) => digestOf(readFileSync(join(shell.dir, path)));

test("--file shows its progress, may be sent again, and blob get saves it", async () => {
  const bytes = someBytes(3 * MIB);
  shell.write("scan.pdf", bytes);
  const send = "postern --id sender delegate recipient 'Read this' --file scan.pdf --message-id 1";
  expect((await shell.onTerminal(send)).stdout).toMatch(/Sending scan\.pdf: \d+% of 3\.0 MiB/);
  const { id, history } = await shell.json(send);
  expect(history[0].parts[1]).toMatchObject({ filename: "scan.pdf", mediaType: "application/pdf" });

  await shell.out(`postern --id recipient blob get ${id} -o saved.pdf`);
  expect(digestAt("saved.pdf")).toBe(digestOf(bytes));
  const { files } = await shell.json("postern --id sender blob list");
  expect((await shell.operate("sender", `blob rm ${files[0].id}`)).status).toBe(0);
  const gone = await shell.run(`postern --id recipient blob get ${id}`);
  expect([gone.status, gone.stderr]).toEqual([1, expect.stringContaining("no longer has the file")]);
});

test("a sender's file name does not choose where blob get writes", async () => {
  const bytes = someBytes();
  const parts = ["../../.bashrc", "postern"].map((filename) => ({ raw: bytes.toString("base64"), filename }));
  const { id } = await peerOf(`${origin}/agents/${shell.env.RECIPIENT}/`).send(
    { messageId: "1", role: "ROLE_USER", parts },
    { returnImmediately: true },
  );
  const { files } = await shell.json(`postern --id recipient blob get ${id}`);
  const prefix = digestOf(bytes).slice(0, 12);
  expect(files).toMatchObject([{ path: `${prefix}-bashrc` }, { path: `${prefix}-postern` }]);
  expect(digestAt(files[0].path)).toBe(digestOf(bytes));
});
