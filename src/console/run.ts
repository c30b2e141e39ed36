import { THE_NODE } from "../../durable-objects/runtime/call-object.ts";
import type { OperationName, Output, Request } from "../operations/index.ts";
import { execute } from "../routes/execute.ts";
import { type AppContext, type Session, sessionAs } from "../routes/request.ts";

export type Run = <Name extends OperationName>(name: Name, input: Request<Name>) => Promise<Output<Name>>;

export const runner =
  (session: Session): Run =>
  (name, input) =>
    execute(session, name, input);

/** A public page shows what the API shows to anyone. */
export const asVisitor = (context: AppContext, objectName = THE_NODE): Run =>
  runner(sessionAs(context, objectName, { kind: "anonymous", address: "" }));

/** A form sends its empty fields too, which mean nothing. */
export const filled = (fields: Record<string, string | undefined>): Record<string, string | undefined> =>
  Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );

/** For a page's cursor. What is no number is left for the operation to refuse. */
export const numeric = (text: string | undefined): number | undefined => (text ? Number(text) : undefined);

/** How many rows a filtered page looks at, so that a rare match cannot make it slow. It offers to look further. */
export const SCAN = 10_000;
