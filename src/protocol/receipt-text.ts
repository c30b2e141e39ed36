// A receipt as people have it in a file.
import { task } from "./a2a.ts";
import { isObject, MAX_DEPTH, parseJson } from "./json.ts";
import type { KeyHistory } from "./key-history.ts";
import { type CoveredContent, type VerifiedReceipt, verifyReceipt, verifyTask } from "./receipt.ts";
import { validate } from "./validate.ts";

/** A task as the CLI prints it, or still inside the answer of SendMessage or GetTask. */
function taskIn(value: unknown): unknown {
  const inner = isObject(value) && (value.result ?? value.task);
  return inner ? taskIn(inner) : value;
}

export type CheckedReceipt = VerifiedReceipt & { covered: CoveredContent[] };

/** A bare receipt, or a task as JSON. */
export function verifyReceiptText(text: string, known?: KeyHistory): CheckedReceipt {
  if (!text.startsWith("{")) return { ...verifyReceipt(text, known), covered: [] };
  // A task wraps its arguments in a few more levels than the request that carried them.
  return verifyTask(validate(task, taskIn(parseJson(text, 2 * MAX_DEPTH)), "not_verified"), known);
}
