// The verifier page. Its policy allows no connection, so nothing that it reads can leave.
import "./no-eval.ts";
import { unzipSync } from "fflate";
import { notVerified } from "../../protocol/refusal.ts";
import { MIB } from "./bytes.ts";
import { checkExport, isOfExport } from "./check-export.ts";
import { checkFile } from "./check-file.ts";
import { type Report, render } from "./report.ts";

const MAX_UNZIPPED_MIB = 512;

const picker = document.querySelector("#files") as HTMLInputElement;
const knownHead = document.querySelector("#head") as HTMLInputElement;
const output = document.querySelector("#reports") as HTMLElement;

async function unzipped(file: File): Promise<File[]> {
  let bytes = 0;
  const entries = unzipSync(await file.bytes(), {
    filter({ originalSize }) {
      bytes += originalSize;
      if (bytes <= MAX_UNZIPPED_MIB * MIB) return true;
      throw notVerified(`It holds over ${MAX_UNZIPPED_MIB} MiB. Unpack it, and give the files.`);
    },
  });
  return Object.entries(entries).map(([path, data]) => new File([data], path.split("/").at(-1) ?? path));
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile)
    return [await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail))];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
  return (await Promise.all(children.filter(({ isFile }) => isFile).map(filesIn))).flat();
}

const orFailure = (subject: string, checking: Promise<Report>): Promise<Report> =>
  checking.catch(({ message }: Error) => ({
    verified: false,
    title: `${subject} is not verified`,
    faults: [message],
  }));

function reportsOn(files: File[], head: string | undefined): Promise<Report>[] {
  if (files.some(isOfExport)) return [orFailure("The chain", checkExport(files, head))];
  return files.map(async (file) => {
    const checking = file.name.endsWith(".zip")
      ? unzipped(file).then((inside) => checkExport(inside, head))
      : checkFile(file, head);
    const report = await orFailure(file.name, checking);
    return { ...report, facts: { File: file.name, ...report.facts } };
  });
}

let given: File[] = [];
let latest: unknown;

async function check(files: File[]): Promise<void> {
  given = files;
  if (files.length === 0) return;
  output.textContent = "Checking…";
  const checking = Promise.all(reportsOn(files, knownHead.value.trim().toLowerCase() || undefined));
  latest = checking;
  const reports = await checking;
  // A slow check must not put its verdict under files that were given since.
  if (latest !== checking) return;
  output.replaceChildren(...reports.map(render));
  output.scrollIntoView({ block: "nearest" });
}

picker.addEventListener("change", () => {
  void check([...(picker.files ?? [])]);
  // So that the same files, edited, can be chosen again.
  picker.value = "";
});
knownHead.addEventListener("change", () => void check(given));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  const entries = [...(event.dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
  void Promise.all(entries.map(filesIn)).then((files) => check(files.flat()));
});
