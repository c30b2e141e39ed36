/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import type { AppContext } from "../../routes/request.ts";
import { PublicPage, Script } from "../layout.tsx";
import { Card, Table } from "../parts.tsx";

const SOURCES = {
  "An evidence export: its folder, files or zip": "postern audit --export DIR",
  "A receipt, or the task that carries it": "postern task get ID > task.json",
  "A proof of one record": "postern audit --prove SEQ > proof.json",
  "An ANP negotiation log": "postern anp log SESSION > log.json",
};

export const verifyPage = (context: AppContext) =>
  context.html(
    <PublicPage title="Verify" section="Verify">
      <section class="hero">
        <h1>Verify evidence</h1>
        <p>Your browser checks the hashes and signatures. Nothing is uploaded.</p>
      </section>
      <label class="drop">
        <strong>Drop files here, or choose them</strong>
        <span class="muted">An export, a receipt, a proof or a negotiation log</span>
        <input id="files" type="file" multiple />
      </label>
      <label>
        A head that you learned elsewhere, which the chain or log must hold (optional)
        <input id="head" class="mono" placeholder="64 hex digits" autocomplete="off" spellcheck={false} />
      </label>
      <noscript>
        <p class="notice warn">The verifier needs JavaScript. On a command line: postern verify</p>
      </noscript>
      <div id="reports" class="stack" aria-live="polite" />
      <Card title="What it takes">
        <Table
          rows={Object.entries(SOURCES).map(([What, command]) => ({ What, From: <code>{command}</code> }))}
        />
      </Card>
      <Script name="verifier.js" />
    </PublicPage>,
  );
