import { createHash, randomBytes } from "node:crypto";
import { expect } from "vitest";
import type { Part } from "../../src/client/index.ts";
import type { TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";

export const MIB = 1024 * 1024;

export const digestOf = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

export const factsOf = (bytes: Uint8Array) => ({ size: bytes.length, sha256: digestOf(bytes) });

export const someBytes = (size = 1000): Buffer => randomBytes(size);

/** A link as another implementation would write it. */
export const linkTo = (url: string, bytes: Uint8Array): Part => ({
  url,
  metadata: { "anet.size": bytes.length, "anet.sha256": digestOf(bytes) },
});

export const statusAt = async (url = "") => (await fetch(url, { method: "HEAD" })).status;

export const storedBytes = async (node: TestNode, { aid }: TestIdentity): Promise<number> =>
  Number((await node.sql(aid, "SELECT total(length(sealed)) AS bytes FROM file_chunks"))[0]?.bytes);

/** Waits until the task's files are held in these ways, and returns them. */
export async function filesWhen(identity: TestIdentity, id: string, ...held: string[]) {
  const read = async () => (await identity.run("task.files", { id })).files;
  await expect.poll(async () => (await read()).map((file) => file.held), PATIENTLY).toEqual(held);
  return read();
}

/** A PUT whose body the test writes piece by piece. */
export function startUpload(url = "") {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  return {
    body: writable.getWriter(),
    response: fetch(url, { method: "PUT", body: readable, duplex: "half" }),
  };
}
