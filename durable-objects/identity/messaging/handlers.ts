import { broadcastHandlers } from "./broadcast.ts";
import { inboxHandlers } from "./inbox.ts";
import { notifyHandlers } from "./notify.ts";
import { sendHandlers } from "./send.ts";
import { sessionHandlers } from "./sessions.ts";

export const messagingHandlers = {
  ...sendHandlers,
  ...inboxHandlers,
  ...broadcastHandlers,
  ...notifyHandlers,
  ...sessionHandlers,
};
