import { type Command, Option } from "commander";
import { identityClient } from "../../client/client.ts";
import { MIB } from "../../protocol/bytes.ts";
import { hopReceipts } from "../../protocol/invocation.ts";
import { type KeyHistory, longerHistory, verifyKeyHistory } from "../../protocol/key-history.ts";
import { type CheckedReceipt, verifyReceiptText } from "../../protocol/receipt-text.ts";
import { recordProof, verifyRecordProof } from "../../protocol/record-proof.ts";
import { notVerified } from "../../protocol/refusal.ts";
import { isoTime, SECOND_MS } from "../../protocol/time.ts";
import { matching, UsageError } from "../arguments.ts";
import { readExportedKeys, verifyExport } from "../evidence-export.ts";
import { aboutFile, readJson, readText } from "../files.ts";
import { parseOrigin } from "../nodes.ts";
import { fields, print } from "../output.ts";
import { advise } from "../session.ts";
import { checkPeer } from "../verify-peer.ts";

const HUB_TIMEOUT_MS = 15 * SECOND_MS;
const MAX_TASK_BYTES = 64 * MIB;

interface Findings {
  proved: string[];
  not_proved: string[];
}

const describeFindings = ({ proved, not_proved }: Findings): string[] => [
  "",
  "This shows:",
  ...proved.map((finding) => `  - ${finding}`),
  "It does not show:",
  ...not_proved.map((finding) => `  - ${finding}`),
];

async function withKeysFrom(hub: string | undefined, carried: KeyHistory): Promise<KeyHistory> {
  if (!hub) return carried;
  const client = identityClient(parseOrigin(hub), carried.aid);
  const { history } = await client
    .run("identity.keys", {}, AbortSignal.timeout(HUB_TIMEOUT_MS))
    .catch(advise({ unknown_agent: `Give --hub the node that hosts ${carried.aid}, or leave it out.` }));
  return longerHistory(verifyKeyHistory(history), carried);
}

const keyDoubts = (hub: string | undefined): string[] => [
  "whose AID this is: compare it with the one you expect.",
  ...(hub ? [] : ["that no key was retired since: pass --hub <url> to fetch the key history from a node."]),
];

async function checkChain(folder: string, { head, hub }: { head?: string; hub?: string }): Promise<void> {
  const history = await withKeysFrom(hub, readExportedKeys(folder));
  const { aid, size, root, head_id, expected_head_seq } = verifyExport(folder, history, head?.toLowerCase());
  const keys = hub
    ? `the key history at ${parseOrigin(hub)}`
    : "the key history in the export itself (kel.b64)";
  const findings = {
    proved: [
      "every record was signed under that key history, and none was altered, removed or reordered before the head.",
      ...(head ? [`the chain holds the head that you gave, as record ${expected_head_seq}.`] : []),
    ],
    not_proved: [
      head
        ? "that nothing was recorded after this export."
        : "that this is the whole chain, or the only one: its signer could cut or rewrite it. Pass --head <id> with a head you learned elsewhere.",
      ...keyDoubts(hub),
      "that what the records say is true.",
    ],
  };
  // A key history has no event that ends an identity, so one that verifies is active.
  const state = "ACTIVE";
  print({ verified: true, aid, length: size, head_id, root, state, keys, ...findings }, () => [
    "The chain is verified.",
    ...fields({ aid, records: size, head: head_id, state, keys }),
    ...describeFindings(findings),
  ]);
}

export function receiptReport({ claims, covered }: CheckedReceipt, hub?: string) {
  const unchecked = ["request", "result"].filter((content) => !covered.some((name) => name === content));
  const findings = {
    proved: [
      `the provider signed that this task ended as ${claims.state}.`,
      ...(covered.length > 0
        ? [`the provider signed exactly the ${new Intl.ListFormat("en").format(covered)} in this task.`]
        : []),
    ],
    not_proved: [
      ...(unchecked.length > 0
        ? [`the ${unchecked.join(" or the ")}: that takes the whole task, from: postern task get`]
        : []),
      ...keyDoubts(hub),
      "that the result is correct.",
    ],
  };
  const summary = fields({
    provider: claims.iss,
    requester: claims.sub,
    task: claims.task,
    capability: claims.skill,
    outcome: [claims.state, claims.effect_status, claims.reason].filter(Boolean).join(", "),
    signed: isoTime(claims.iat * SECOND_MS),
    record: claims.record,
  });
  return { findings, summary: ["The receipt is verified.", ...summary] };
}

async function checkHopReceipt(path: string, text: string, hub: string | undefined): Promise<void> {
  const { claims, history } = aboutFile(path, () => hopReceipts.verify(text));
  // It names no place in its signer's chain, so nothing shows that a retired key signed it in time.
  if ((await withKeysFrom(hub, history)).current.signing_key !== history.current.signing_key)
    throw notVerified(`${path}: its key has been retired, and a hop receipt cannot show that it came first.`);
  const findings = {
    proved: ["the requester signed this account of its invocation's attempts and charge."],
    not_proved: [
      "that the providers agree: that takes their receipts, from: postern task get",
      ...keyDoubts(hub),
    ],
  };
  print({ verified: true, hop_receipt: claims, ...findings }, () => [
    "The hop receipt is verified.",
    ...fields({
      requester: claims.iss,
      hop: claims.hop,
      slot: claims.slot,
      charged: claims.charged ?? "unknown",
      attempts: claims.attempts.map(({ task, state }) => `${task} ${state}`).join(", "),
      signed: isoTime(claims.iat * SECOND_MS),
    }),
    ...describeFindings(findings),
  ]);
}

async function checkReceipt(path: string, hub: string | undefined): Promise<void> {
  const text = readText(path, MAX_TASK_BYTES);
  if (hopReceipts.isNamedIn(text)) return checkHopReceipt(path, text, hub);
  const check = (known?: KeyHistory) => aboutFile(path, () => verifyReceiptText(text, known));
  const carried = check();
  const checked = hub ? check(await withKeysFrom(hub, carried.history)) : carried;
  const { findings, summary } = receiptReport(checked, hub);
  print({ verified: true, receipt: checked.claims, covered: checked.covered, ...findings }, () => [
    ...summary,
    ...describeFindings(findings),
  ]);
}

async function checkProof(path: string, hub: string | undefined): Promise<void> {
  const proof = readJson(path, recordProof);
  const check = (known?: KeyHistory) => aboutFile(path, () => verifyRecordProof(proof, known));
  const { history, id, record, head } = check(await withKeysFrom(hub, check().history));
  const findings = {
    proved: [`this is record ${record.seq} of a chain of ${head.size} that the identity signed.`],
    not_proved: [
      "anything about the other records.",
      ...keyDoubts(hub),
      "that what the record says is true.",
    ],
  };
  print({ verified: true, aid: history.aid, id, record, head, ...findings }, () => [
    "The record is verified.",
    ...fields({ aid: history.aid, id, type: record.type, at: record.at, data: JSON.stringify(record.data) }),
    ...describeFindings(findings),
  ]);
}

export function verifyCommands(program: Command): void {
  program
    .command("verify")
    .description("Check a chain, receipt or proof offline, or a provider's past")
    .option("--chain <dir>", "a folder from audit --export")
    .option(
      "--head <id>",
      "a record's id that you learned elsewhere, which the chain must hold",
      matching(/^[0-9a-f]{64}$/i, "A record's id is 64 hex digits."),
    )
    .addOption(
      new Option(
        "--receipt <file>",
        "a receipt, a hop receipt, or a task as JSON; - for standard input",
      ).conflicts(["chain", "head"]),
    )
    .addOption(
      new Option("--proof <file>", "one record, from audit --prove").conflicts(["chain", "head", "receipt"]),
    )
    .addOption(
      new Option(
        "--peer <agent>",
        "ask a provider to prove that its chain extends those in your receipts",
      ).conflicts(["chain", "head", "receipt", "proof", "hub"]),
    )
    .option("--hub <url>", "also fetch the signer's key history from this node")
    .action((options: Partial<Record<"chain" | "head" | "receipt" | "proof" | "peer" | "hub", string>>) => {
      if (options.chain) return checkChain(options.chain, options);
      if (options.receipt) return checkReceipt(options.receipt, options.hub);
      if (options.proof) return checkProof(options.proof, options.hub);
      if (options.peer) return checkPeer(options.peer);
      throw new UsageError("Give --chain DIR, --receipt FILE, --proof FILE or --peer AGENT.");
    });
}
