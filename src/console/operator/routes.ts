import { Hono } from "hono";
import { Refusal } from "../../protocol/refusal.ts";
import type { App, AppContext } from "../../routes/request.ts";
import { capabilitiesPage } from "./capabilities.tsx";
import { askPage, decide } from "./decide.tsx";
import { downloadExport, downloadLog, downloadProof, downloadTask } from "./downloads.ts";
import { enter, leave, linkPage, signedOutPage } from "./entrance.tsx";
import { evidencePage } from "./evidence.tsx";
import { type Page, show } from "./frame.tsx";
import { healthPage } from "./health.tsx";
import { negotiationPage, negotiationsPage } from "./negotiations.tsx";
import { peersPage } from "./peers.tsx";
import { spendingPage } from "./spending.tsx";
import { tasksPage } from "./tasks.tsx";
import { sendReply, threadPage } from "./thread.tsx";
import { type Visit, visitOf } from "./visit.ts";
import { waitingPage } from "./waiting.tsx";

const page = (build: (visit: Visit) => Page | Promise<Page>) => async (context: AppContext) => {
  const visit = await visitOf(context);
  return show(visit, await build(visit));
};

export const operatorPages = new Hono<App>()
  .get("/enter", linkPage)
  .post("/enter", enter)
  .post("/leave", leave)
  .get("/", page(waitingPage))
  .get("/tasks", page(tasksPage))
  .get("/task", page(threadPage))
  .post("/task", sendReply)
  .get("/capabilities", page(capabilitiesPage))
  .get("/spending", page(spendingPage))
  .get("/peers", page(peersPage))
  .get("/evidence", page(evidencePage))
  .get("/negotiations", page(negotiationsPage))
  .get("/negotiation", page(negotiationPage))
  .get("/health", page(healthPage))
  .get("/decide/:name", page(askPage))
  .post("/decide/:name", decide)
  .get("/download/task", downloadTask)
  .get("/download/proof", downloadProof)
  .get("/download/log", downloadLog)
  .get("/download/export", downloadExport)
  .onError((error, context) => {
    if (error instanceof Refusal && error.code === "unauthorized") return signedOutPage(context);
    throw error;
  });
