// A client with no sealing key, such as the console or MCP over HTTP, sends in clear. Between two agents that
// seal, the node refuses that unless the request says that it is meant.
import type { Input } from "../../src/operations/index.ts";
import { verifyCard } from "../../src/protocol/card.ts";
import { AID_PATTERN } from "../../src/protocol/ids.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import type { Reply } from "../../src/protocol/reply.ts";
import { INVITERS_KEY, onlyTheCardTells } from "../../src/protocol/sealed.ts";
import type { Call } from "../runtime/caller.ts";
import type { Later } from "../runtime/definition.ts";
import type { Identity, IdentityHandlers } from "./context.ts";
import { cardAt, withRecipient } from "./recipients.ts";
import { checkTakesClear, isInClear } from "./sealing.ts";
import { ownTask } from "./tasks/own-tasks.ts";

type Readers = Input<"clear.check">;

const notSent = (why: string, remedy: string): Refusal =>
  new Refusal(
    "unsupported",
    `${why}, so nothing was sent. ${remedy}\nTo send it in clear, run the command with POSTERN_SEAL=off.`,
  );

const bothSeal = (aid: string): Refusal =>
  notSent(
    `This identity and ${aid} both seal, and this came in clear`,
    "Send it with postern mcp or a postern command, on the machine with the sealing key.",
  );

async function checkCardOf(identity: Identity, agent: string, origin: string): Promise<void> {
  const found = withRecipient(identity, agent, origin, (target) => target);
  const target = typeof found === "function" ? await found() : found;
  if (!AID_PATTERN.test(target.id)) return;
  const card = await cardAt(identity, target, origin).catch((error: unknown) => {
    throw error instanceof Refusal && error.code === "unavailable"
      ? onlyTheCardTells(target.id, error)
      : error;
  });
  if (verifyCard(card)?.seal) throw bothSeal(target.id);
}

/** Throws if these readers are not to get clear text, or returns what is left to check after the commit. */
function checkReaders(
  identity: Identity,
  { to, id, role }: Readers,
  origin: string,
): Later<void> | undefined {
  const task = id === undefined ? undefined : ownTask(identity, { id, role });
  if (task) checkTakesClear(identity, task);
  if (!identity.settings.get().seal) return undefined;
  if (to !== undefined) return () => checkCardOf(identity, to, origin);
  if (!task)
    throw notSent(
      "This identity seals, and what the node routes cannot be sealed",
      "Name one agent instead.",
    );
  // Any other task that began in clear was meant to. A session always begins so.
  if (task.facts["anet.kind"] !== "session") return undefined;
  if (task.role === "requester") return () => checkCardOf(identity, task.notes.url ?? task.peer, origin);
  const [invitation] = identity.content.of(task).history;
  if (invitation?.metadata?.[INVITERS_KEY]) throw bothSeal(task.peer);
  return undefined;
}

const toOne = ({ to, ...said }: Reply & { to: string }) => isInClear(said) && { to };
const toAny = (said: Reply) => isInClear(said) && {};

/** For each operation that carries words: who would read them in clear, if anyone. */
const READERS = {
  "task.delegate": (input) => !input.capability && toOne(input),
  "message.send": toOne,
  "notify.send": (input) => (input.content_url ? { to: input.to } : toOne(input)),
  "task.message": (input) => isInClear(input) && input,
  "broadcast.send": toAny,
  "invoke.run": toAny,
  "invoke.pay": toAny,
} satisfies { [Name in keyof IdentityHandlers]?: (input: Input<Name>) => Readers | false };

type Handler = (identity: Identity, input: object, call: Call) => unknown;

const guarded =
  (readersOf: (input: never) => Readers | false, handler: Handler): Handler =>
  (identity, { in_clear, ...input }: { in_clear?: boolean }, call) => {
    const readers = !in_clear && identity.settings.get().seal && readersOf(input as never);
    const check = readers && checkReaders(identity, readers, call.origin);
    if (!check) return handler(identity, input, call);
    return async () => {
      await check();
      const outcome = await identity.store.commit(() => handler(identity, input, call));
      return typeof outcome === "function" ? outcome() : outcome;
    };
  };

/** Puts the check in front of each handler that carries words. */
export function withoutClearText<All extends Pick<Required<IdentityHandlers>, keyof typeof READERS>>(
  handlers: All,
): All {
  const checked = Object.entries(READERS).map(([name, readersOf]) => [
    name,
    guarded(readersOf, handlers[name as keyof typeof READERS] as Handler),
  ]);
  return { ...handlers, ...Object.fromEntries(checked) };
}

export const clearTextHandlers = {
  "clear.check": (identity, readers, { origin }) => {
    const check = checkReaders(identity, readers, origin);
    return check ? () => check().then(() => ({})) : {};
  },
} satisfies IdentityHandlers;
