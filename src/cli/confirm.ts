import { Refusal } from "../protocol/refusal.ts";
import { hint } from "./output.ts";

/** Shows a change, and returns only if a person types yes. `keyFile` holds the key that automation would pass. */
export async function askToConfirm(change: string | string[], keyFile: string): Promise<void> {
  hint(change);
  if (!process.stdin.isTTY) {
    throw new Refusal(
      "forbidden",
      "Nothing was changed: this needs a yes, typed on a terminal.\n" +
        `Automation passes the key in POSTERN_OPERATOR_KEY instead; it is in ${keyFile}`,
    );
  }
  process.stderr.write("Type yes to confirm: ");
  const { createInterface } = await import("node:readline");
  const lines = createInterface({ input: process.stdin, terminal: false });
  const { value: answer } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (answer?.trim() !== "yes") throw new Refusal("forbidden", "Not confirmed; nothing was changed.");
}
