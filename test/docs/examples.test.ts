// The shell blocks of the other pages, run against a local node with real ids for their placeholders.
import { afterAll, beforeAll, expect, it } from "vitest";
import { startService, type TestService } from "../support/service.ts";
import { sourceOf, stepsIn, tokensIn } from "./pages.ts";
import { follow, readersShell } from "./reader.ts";

const TIMEOUT_MS = 300_000;

interface Scene {
  /** What the page takes for granted. */
  given?: string;
  /** Text of the page, and what to type for it. */
  type?: Record<string, string>;
  /** Lines that the other party runs. */
  other?: RegExp;
  /** Lines that never end, or need what one local node lacks. */
  skip?: RegExp;
  /** What to answer when asked, if not always yes. */
  answers?: string;
}

/** The first id with this prefix that a command prints. */
const idFrom = (prefix: string, command: string) =>
  `$(postern ${command} | grep -o '${prefix}_[0-9a-f]\\{16,\\}' | sed -n 1p)`;
const LAST_TASK = idFrom("ix", "task list");
const CALL = "postern delegate provider --capability text.digest --args {}";
const PASSPHRASE = "export POSTERN_PASSPHRASE='a long enough passphrase'";
const TASK_FROM_OTHER = "postern --id provider delegate reader Hello";

/** In this order, on one node. The reader acts as `reader`, and the other party is `provider`. */
const SCENES: Record<string, Scene> = {
  services: {},
  operating: {},
  console: { type: { "[ID]": "" } },
  a2a: { type: { $AGENT_URL: "$NODE/agents/$PROVIDER/" }, skip: /conformance|pytest/ },
  api: {
    given: `AID=$READER; export POSTERN_NODE=$NODE POSTERN_TOKEN=$(postern token new | grep -o 'postern_[^"]*')`,
  },
  directory: { type: { "aid_…": "$PROVIDER" } },
  evidence: { type: { "--prove 17": "--prove 1" } },
  payments: { type: { "aid_…": "$READER", "https://seller.example.com": "$NODE" } },
  "text-tasks": { given: TASK_FROM_OTHER, type: { TASK: LAST_TASK }, skip: /task watch/ },
  files: {
    given: "echo contract > contract.pdf; echo notes > notes.pdf",
    type: { alice: "provider", "ix_9b2e…": LAST_TASK },
  },
  reviews: { given: CALL, type: { "ix_…": LAST_TASK, "aid_…": "$PROVIDER" }, skip: /broadcast/ },
  invoke: {
    type: { "aid_…": "$PROVIDER", "0x…": "0x1", "tr_…": idFrom("tr", "transfer status") },
    other: /# the seller/,
    skip: /invoke .*--text/,
  },
  jobs: {
    type: { "job_…": idFrom("job", "jobs list --mine") },
    other: /jobs (match|accept|submit|participation)/,
    skip: /--approve/,
  },
  subnets: { type: { AGENT: "provider" }, other: /# as another agent/ },
  messaging: {
    given: `echo report > report.pdf; postern --id provider profile set --tags coding
      postern --id provider notify send reader --summary Hello`,
    type: {
      AGENT: "provider",
      '"…"': "Text",
      "notify pull ID": `notify pull ${idFrom("ix", "notify list")}`,
      "notify ack ID": `notify ack ${idFrom("ix", "notify list")}`,
      "session accept ID": `session accept ${idFrom("ix", "--id provider session pending")}`,
    },
    other: /session accept/,
    skip: /--followers/,
  },
  negotiation: {
    type: {
      "https://buyer.example": "$NODE",
      SESSION: "$SESSION",
      "postern anp open": "remember postern anp open",
    },
    given: `remember() { SESSION=$("$@" | sed -n 's/^  "session_id": "\\(.*\\)".*/\\1/p'); }`,
  },
  sealing: { type: { reviewer: "provider" } },
  joining: { given: "postern id new ada", skip: /rotate-key/ },
  keys: {},
  backup: { given: PASSPHRASE, skip: /restore|--id assistant/ },
  mcp: { given: PASSPHRASE, answers: "yes\n\n" },
};

/** Nothing here may leave loopback, and a placeholder that a scene does not fill cannot be typed. */
const CANNOT_RUN = /https?:|deploy|wrangler|…| (AGENT|FILE|HASH|ID|NAME|TASK|URL)\b/;

function linesToRun(page: string, { type = {}, other, skip }: Scene): string[] {
  const lines = stepsIn(page).flatMap(({ script }) => script.split(/\n(?=\S)/));
  return lines.flatMap((line) => {
    const acting = other?.test(line) ? line.replace("postern", "postern --id provider") : line;
    const typed = Object.entries(type).reduce(
      (text, [written, instead]) => text.replaceAll(written, () => instead),
      acting.replace(/ +# .*/, "").trim(),
    );
    return skip?.test(line) || CANNOT_RUN.test(typed) ? [] : typed;
  });
}

const shell = readersShell();
let service: TestService;

beforeAll(async () => {
  service = await startService();
  shell.env.NODE = await shell.startNode("reader", "provider");
  const capabilities = ["text.digest", "weather", "pdf.summarize"].map((id) => ({ id }));
  const served = capabilities.map(({ id }) => ({ id, url: service.url, accepts_files: true }));
  shell.write("both.json", {
    inbound: { public_capabilities: capabilities },
    modules: { service: { capabilities: served } },
  });
  const [envelope, offer] = tokensIn(sourceOf("docs/negotiation.md"), "code");
  shell.write("envelope.json", envelope?.text ?? "");
  shell.write("offer.json", offer?.text ?? "");
  const script = `postern config apply both.json; postern --id provider config apply both.json
    postern peers allow provider; postern --id provider peers allow reader`;
  await follow(shell, [{ script, shown: [] }]);
}, TIMEOUT_MS);
afterAll(() => Promise.all([shell.close(), service.stop()]));

it.for(Object.entries(SCENES))(
  "the commands of %s succeed",
  { timeout: TIMEOUT_MS },
  async ([name, scene]) => {
    const lines = linesToRun(sourceOf(`docs/${name}.md`), scene);
    expect(lines).not.toEqual([]);
    await follow(
      shell,
      [scene.given ?? "", ...lines].map((script) => ({ script, shown: [] })),
      scene.answers,
    );
  },
);
