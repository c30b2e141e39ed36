import { ChainVerifier, checkUndamaged } from "../../protocol/chain-verifier.ts";
import { EXPORT_FILES, manifest } from "../../protocol/evidence.ts";
import { parseJson } from "../../protocol/json.ts";
import { verifyKeyHistory } from "../../protocol/key-history.ts";
import { notVerified } from "../../protocol/refusal.ts";
import { validate } from "../../protocol/validate.ts";
import { counted } from "../../protocol/wording.ts";
import { MIB } from "./bytes.ts";
import { KEY_DOUBTS, textOf } from "./check-file.ts";
import type { Report } from "./report.ts";

const CHUNK_BYTES = MIB;
const MAX_RECORD_LENGTH = 8 * MIB;

/** A chunk at a time, so that memory stays flat and the page stays responsive. */
async function* linesOf(file: Blob): AsyncGenerator<string[]> {
  // Decoding must lose nothing, or other bytes than the hashed ones could pass.
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let unfinished = "";
  for (let at = 0; at < file.size; at += CHUNK_BYTES) {
    const chunk = await file.slice(at, at + CHUNK_BYTES).arrayBuffer();
    try {
      unfinished += decoder.decode(chunk, { stream: at + CHUNK_BYTES < file.size });
    } catch {
      throw notVerified(`${EXPORT_FILES.records} is not UTF-8, as it was when exported.`);
    }
    const lines = unfinished.split("\n");
    unfinished = lines.pop() ?? "";
    if (unfinished.length > MAX_RECORD_LENGTH) throw notVerified("A line is too long to be a record.");
    yield lines;
  }
  if (unfinished) yield [unfinished];
}

export const isOfExport = ({ name }: File): boolean => Object.values<string>(EXPORT_FILES).includes(name);

export async function checkExport(files: File[], head: string | undefined): Promise<Report> {
  const named = (name: string): File => {
    const [file, another] = files.filter((one) => one.name === name);
    if (another) throw notVerified(`There is more than one ${name}. Give one export at a time.`);
    if (file) return file;
    throw notVerified(`${name} is missing. Give these together: ${Object.values(EXPORT_FILES).join(", ")}.`);
  };
  const records = named(EXPORT_FILES.records);
  const verifier = new ChainVerifier(
    validate(manifest, parseJson(await textOf(named(EXPORT_FILES.manifest))), "not_verified"),
    verifyKeyHistory(await textOf(named(EXPORT_FILES.keys))),
    head,
  );

  let [read, previous, latest] = [0, "", ""];
  try {
    for await (const lines of linesOf(records)) {
      for (const line of lines) {
        [read, previous, latest] = [read + 1, latest, line];
        checkUndamaged(line);
        verifier.add(line);
      }
    }
    // From here on only the last record can be at fault: each other one is named by the next.
    previous = "";
    const { aid, size, head_id, expected_head_seq } = verifier.finish();
    return {
      verified: true,
      title: "The chain is verified",
      facts: { Identity: aid, Records: size, Head: head_id },
      shows: [
        `That this identity signed ${counted(size, "record")}, and that none was altered, removed or reordered since.`,
        ...(head ? [`That the chain holds the head that you gave, as record ${expected_head_seq}.`] : []),
      ],
      leavesOpen: [
        head
          ? "That nothing was recorded after this export."
          : "That this is the whole chain, or the only one. Give a head that you learned elsewhere.",
        ...KEY_DOUBTS,
        "That what the records say is true.",
      ],
    };
  } catch (error) {
    const excerpt = (number: number, line: string): Report["excerpts"] & {} =>
      line ? [[`Line ${number}, where record ${number - 1} belongs`, line]] : [];
    return {
      verified: false,
      title: "The chain is not verified",
      faults: [`${records.name}: ${(error as Error).message}`],
      excerpts: [...excerpt(read - 1, previous), ...excerpt(read, latest)],
    };
  }
}
