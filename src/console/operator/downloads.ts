// What the console hands over as files, each in the form that the verifiers take.
import { Zip, ZipPassThrough } from "fflate";
import type { Output } from "../../operations/index.ts";
import { toBytes } from "../../protocol/bytes.ts";
import { EXPORT_FILES } from "../../protocol/evidence.ts";
import type { AppContext } from "../../routes/request.ts";
import type { Run } from "../run.ts";
import { taskKeyIn } from "./task-parts.tsx";
import { asSession } from "./visit.ts";

const attached = (name: string, type: string) => ({
  "Content-Type": type,
  "Content-Disposition": `attachment; filename="${name.replace(/[^\w.-]/g, "_")}"`,
});

const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

const jsonFile = (context: AppContext, name: string, value: unknown): Response =>
  context.body(asJson(value), 200, attached(`${name}.json`, "application/json"));

export async function downloadTask(context: AppContext): Promise<Response> {
  const task = await asSession(context)("task.get", taskKeyIn(context.req.query()));
  return jsonFile(context, task.id, task);
}

export async function downloadProof(context: AppContext): Promise<Response> {
  const seq = Number(context.req.query("seq"));
  return jsonFile(context, `proof-${seq}`, await asSession(context)("audit.prove", { seq }));
}

export async function downloadLog(context: AppContext): Promise<Response> {
  const session = context.req.query("session") ?? "";
  return jsonFile(context, session, await asSession(context)("anp.log", { session }));
}

/** A page of records at a time, as fast as the browser takes them. Compressing would cost the Worker's CPU. */
async function* zipped(run: Run, { manifest, keys }: Output<"audit.head">): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    ready.push(chunk);
  });
  const entry = (name: string) => {
    const file = new ZipPassThrough(name);
    zip.add(file);
    return file;
  };
  entry(EXPORT_FILES.manifest).push(toBytes(asJson(manifest)), true);
  entry(EXPORT_FILES.keys).push(toBytes(`${keys}\n`), true);
  const records = entry(EXPORT_FILES.records);
  for (let from = 0; from < manifest.length; ) {
    const { lines, next } = await run("audit.lines", { from, until: manifest.length });
    if (next <= from) throw new Error(`Evidence record ${from} is missing.`);
    from = next;
    records.push(toBytes(lines), from >= manifest.length);
    yield* ready.splice(0);
  }
  zip.end();
  yield* ready;
}

export async function downloadExport(context: AppContext): Promise<Response> {
  const run = asSession(context);
  const head = await run("audit.head", {});
  const name = `evidence-${head.manifest.length}.zip`;
  const chunks = zipped(run, head);
  const body = new ReadableStream({
    async pull(stream) {
      const { done, value } = await chunks.next();
      if (done) stream.close();
      else stream.enqueue(value);
    },
  });
  return context.body(body, 200, attached(name, "application/zip"));
}
