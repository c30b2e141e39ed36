import type { Task } from "../../../src/protocol/a2a.ts";
import type { IdentityHandlers } from "../context.ts";
import { knowingSubnets } from "../market/door.ts";
import { openNew } from "./first-message.ts";
import { followUp } from "./follow-up.ts";

/** SendMessage, as its provider sees it. */
export const receiveHandlers = {
  "a2a.send": (identity, send, call) =>
    knowingSubnets<Task>(identity, send.message, call, (known) =>
      send.message.taskId
        ? followUp(identity, send.message.taskId, send, known)
        : openNew(identity, send, known),
    ),
} satisfies IdentityHandlers;
