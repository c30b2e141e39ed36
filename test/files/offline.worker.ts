// The node with no way out, so that a test can name a public host and send nothing to it.
globalThis.fetch = async () => new Response(null, { status: 503 });

export * from "../../src/worker.ts";
export { default } from "../../src/worker.ts";
