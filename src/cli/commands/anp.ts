import { type Command, Option } from "commander";
import { MAX_LOG_BYTES } from "../../client/anp/host.ts";
import { describeFinding, type Expected, verifyLog } from "../../protocol/anp/verify.ts";
import { isObject, parseJson } from "../../protocol/json.ts";
import { matching } from "../arguments.ts";
import { aboutFile, readText } from "../files.ts";
import { counted, fields, oneLine, print } from "../output.ts";
import { buyerCommands } from "./anp-buyer.ts";
import { sessionCommands, vendorCommands } from "./anp-sessions.ts";
import { vendorListCommands } from "./anp-vendors.ts";

const digestOption = (flags: string, description: string): Option =>
  new Option(flags, description).argParser(matching(/^[0-9a-f]{64}$/, "Give 64 hex digits, in lower case."));

function verifyFile(file: string, expected: Expected): void {
  const text = readText(file, MAX_LOG_BYTES);
  const verdict = aboutFile(file, () => {
    const document = parseJson(text);
    // A host's answer to an append wraps the log.
    return verifyLog(
      isObject(document) && !document.events && document.log ? document.log : document,
      expected,
    );
  });
  const { verified, session_id, event_count, chain_head, vendor, buyer, accepted_offer, failures, unproven } =
    verdict;
  print(verdict, () => [
    `${verified ? "Verified" : "NOT verified"}: ${counted(event_count, "event")}.`,
    ...fields({
      session: session_id,
      head: chain_head,
      "vendor key": vendor,
      "buyer key": buyer,
      accepted: accepted_offer,
    }),
    ...failures.map((finding) => `Failed: ${oneLine(describeFinding(finding))}`),
    ...unproven.map((finding) => `Unproven: ${oneLine(describeFinding(finding))}`),
    ...(expected.vendor && expected.buyer
      ? []
      : ["The log names its own keys: pin those you expect with --vendor and --buyer."]),
  ]);
  if (!verified) process.exitCode = 1;
}

export function anpCommands(program: Command): void {
  const anp = program.command("anp").description("Negotiate over ANP/0.1, as a vendor or as a buyer");
  vendorCommands(anp);
  sessionCommands(anp);
  anp
    .command("verify")
    .description("Check a session's log, with no node and no network")
    .argument("<file>", "the log as JSON, or - for standard input")
    .addOption(digestOption("--head <hash>", "an event_hash that the log must hold"))
    .addOption(digestOption("--vendor <fingerprint>", "the key that the vendor must have signed with"))
    .addOption(digestOption("--buyer <fingerprint>", "the key that the host must have signed with"))
    .action(verifyFile);
  buyerCommands(anp);
  vendorListCommands(anp);
}
