import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { fetchPart, uploadPart } from "../../../src/client/index.ts";
import { MIB } from "../../../src/protocol/bytes.ts";
import { MAX_FILE_BYTES } from "../../../src/protocol/files.ts";
import { TestNode } from "../../../test/support/node.ts";
import type { Benchmark } from "../measure.ts";

const SAMPLE_EVERY_MS = 5;

/** Asks V8 what the Worker's isolate holds: its heap, and the buffers outside it. Garbage counts until collected. */
async function inspect(node: TestNode) {
  const socket = new WebSocket(new URL("/postern", await node.runtime.getInspectorURL()));
  await once(socket, "open");
  let id = 0;
  async function heldMib(): Promise<number> {
    socket.send(JSON.stringify({ id: ++id, method: "Runtime.getHeapUsage" }));
    const [answer] = await once(socket, "message");
    const { usedSize, backingStorageSize } = JSON.parse(String(answer)).result;
    return (usedSize + backingStorageSize) / MIB;
  }
  async function peakDuring(work: Promise<unknown>): Promise<number> {
    let peak = 0;
    const ended = work.then(() => true);
    do peak = Math.max(peak, await heldMib());
    while (!(await Promise.race([ended, sleep(SAMPLE_EVERY_MS)])));
    return peak;
  }
  return { heldMib, peakDuring, close: () => socket.terminate() };
}

export default {
  description: "the Worker's memory, of its 128 MB, while a file of 25 MiB goes in and comes out",
  async run() {
    const node = await TestNode.start({}, { inspectable: false, debuggable: true });
    try {
      const me = await node.identity("owner");
      const { heldMib, peakDuring, close } = await inspect(node);
      const bytes = randomBytes(MAX_FILE_BYTES);
      const before_mib = await heldMib();
      const uploading = uploadPart(me, bytes);
      const upload_peak_mib = await peakDuring(uploading);
      const downloading = fetchPart(await uploading, { node: node.origin });
      const download_peak_mib = await peakDuring(downloading);
      assert(bytes.equals(await downloading));
      close();
      return { before_mib, upload_peak_mib, download_peak_mib };
    } finally {
      await node.stop();
    }
  },
} satisfies Benchmark;
