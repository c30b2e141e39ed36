import { DurableObject } from "cloudflare:workers";
import migrations from "../../migrations/identity/migrations.js";
import type { OperationOf } from "../../src/operations/index.ts";
import { noSuchIdentity } from "../../src/protocol/refusal.ts";
import type { Envelope } from "../runtime/caller.ts";
import type { Definition } from "../runtime/definition.ts";
import type { Env } from "../runtime/env.ts";
import { endHold } from "../runtime/holds.ts";
import { Host } from "../runtime/host.ts";
import { logFault } from "../runtime/log.ts";
import { sendNotice } from "../runtime/notices.ts";
import { watchDelivery, watchRows } from "./alerts.ts";
import { sendAnnouncement } from "./announce.ts";
import { auditHandlers } from "./audit.ts";
import { authenticate } from "./authenticate.ts";
import { clearTextHandlers, withoutClearText } from "./clear-text.ts";
import { configHandlers } from "./configure.ts";
import { consoleHandlers } from "./console/sessions.ts";
import { type Identity, type IdentityJobs, openIdentity } from "./context.ts";
import { copyFile } from "./files/copies.ts";
import { fileHandlers } from "./files/handlers.ts";
import { dropExpiredFile } from "./files/uses.ts";
import { invokeHandlers } from "./invoke/handlers.ts";
import { lookAgain } from "./listen/deliver.ts";
import { listenerOn } from "./listen/listeners.ts";
import { acceptListener, hearListener, listenHandlers, loseListener } from "./listen/socket.ts";
import { listingHandlers, notePresence, sendListing } from "./listing.ts";
import { relistSome } from "./market/engagements.ts";
import { hiringHandlers } from "./market/hiring.ts";
import { dropEarlyResult, reportSeat } from "./market/seat-tasks.ts";
import { lookAtSeat } from "./market/seat-watch.ts";
import { subnetHandlers } from "./market/subnets.ts";
import { workingHandlers } from "./market/working.ts";
import { holdFee } from "./messaging/fees.ts";
import { messagingHandlers } from "./messaging/handlers.ts";
import { moveTo, sendMove } from "./moving.ts";
import { eraseLog } from "./negotiation/erasure.ts";
import { mandateHandlers } from "./negotiation/mandates.ts";
import { moveHandlers } from "./negotiation/moves.ts";
import { sendNews } from "./news.ts";
import { buyingHandlers, payByItself } from "./payments/buying.ts";
import { endOverdue } from "./payments/metering.ts";
import { resumePaidCall } from "./payments/paid-calls.ts";
import { lapseQuote } from "./payments/quotes.ts";
import { walletHandlers } from "./payments/wallet.ts";
import { peerHandlers } from "./peers.ts";
import { profileHandlers } from "./profile.ts";
import { proofHandlers } from "./proofs.ts";
import { approvalHandlers } from "./provider/approvals.ts";
import { acceptArrivalWatcher, arrivalHandlers } from "./provider/arrivals.ts";
import { answerTask } from "./provider/auto-reply.ts";
import { callbackHandlers, expireTask } from "./provider/callbacks.ts";
import { callerHandlers } from "./provider/caller-tasks.ts";
import { recoverCalls, retryCall } from "./provider/calls.ts";
import { capabilityHandlers } from "./provider/capabilities.ts";
import { pushHandlers } from "./provider/push.ts";
import { sendPushes } from "./provider/push-delivery.ts";
import { receiveHandlers } from "./provider/receive.ts";
import { refusalHandlers } from "./provider/refusals.ts";
import { affordsNonce } from "./provider/strangers.ts";
import { recipientHandlers } from "./recipients.ts";
import { delegateHandlers } from "./requester/delegate.ts";
import { deliverMessage } from "./requester/deliver.ts";
import { deliverCancel } from "./requester/deliver-cancel.ts";
import { locateProvider, lookForSilentProvider, moveNewsHandlers } from "./requester/follow-move.ts";
import { syncHandlers, syncTask } from "./requester/sync.ts";
import { claimHolds, restoreHandlers, resumeIdentity } from "./restore.ts";
import { rotationHandlers, sendKeys } from "./rotation.ts";
import { sealHandlers } from "./sealing.ts";
import { followHandlers } from "./social/follows.ts";
import { reviewHandlers } from "./social/reviews.ts";
import { ownTaskHandlers } from "./tasks/own-tasks.ts";
import { purgeContent } from "./tasks/retention.ts";
import { acceptWatcher } from "./tasks/watchers.ts";
import { checkStanding, depart, tenancyHandlers } from "./tenancy.ts";
import { tokenHandlers } from "./tokens.ts";
import { taskIn, usageHandlers } from "./usage.ts";
import { priceHandlers } from "./wallet/prices.ts";
import { transferHandlers } from "./wallet/transfers.ts";

const identity: Definition<Identity, OperationOf<"identity">, IdentityJobs> = {
  migrations,
  founding: { operation: "identity.found", absent: noSuchIdentity },
  endsPause: "keys.rotate",
  open: openIdentity,
  authenticate,
  restrict: checkStanding,
  affordsNonce,
  acted(context, call) {
    if (call.caller.history) context.peers.pin(call.caller.history);
    notePresence(context, call);
    watchRows(context);
  },
  taskIn,
  retrying(context, job) {
    watchDelivery(context, job);
    lookForSilentProvider(context, job);
  },
  tend(context) {
    moveTo(context);
    recoverCalls(context);
  },
  restored: resumeIdentity,
  reconcile: claimHolds,
  handlers: withoutClearText({
    ...profileHandlers,
    ...listingHandlers,
    ...tenancyHandlers,
    ...recipientHandlers,
    ...configHandlers,
    ...capabilityHandlers,
    ...usageHandlers,
    ...refusalHandlers,
    ...consoleHandlers,
    ...peerHandlers,
    ...tokenHandlers,
    ...auditHandlers,
    ...proofHandlers,
    ...rotationHandlers,
    ...sealHandlers,
    ...clearTextHandlers,
    ...restoreHandlers,
    ...ownTaskHandlers,
    ...delegateHandlers,
    ...syncHandlers,
    ...moveNewsHandlers,
    ...receiveHandlers,
    ...callerHandlers,
    ...approvalHandlers,
    ...arrivalHandlers,
    ...messagingHandlers,
    ...pushHandlers,
    ...callbackHandlers,
    ...mandateHandlers,
    ...moveHandlers,
    ...buyingHandlers,
    ...walletHandlers,
    ...priceHandlers,
    ...transferHandlers,
    ...invokeHandlers,
    ...followHandlers,
    ...reviewHandlers,
    ...hiringHandlers,
    ...workingHandlers,
    ...subnetHandlers,
    ...listenHandlers,
    ...fileHandlers,
  }),
  jobs: {
    list: sendListing,
    depart,
    retry: retryCall,
    expire: expireTask,
    answer: answerTask,
    push: sendPushes,
    deliver: deliverMessage,
    cancel: deliverCancel,
    sync: syncTask,
    keys: sendKeys,
    moved: sendMove,
    news: sendNews,
    windUp: sendNotice,
    locate: locateProvider,
    announce: sendAnnouncement,
    lapse: lapseQuote,
    resume: resumePaidCall,
    endHold,
    fee: holdFee,
    pay: payByItself,
    overdue: endOverdue,
    copyFile,
    dropFile: dropExpiredFile,
    seat: reportSeat,
    seatWatch: lookAtSeat,
    dropEarly: dropEarlyResult,
    relistFounded: relistSome,
    eraseLog,
    purge: purgeContent,
    listen: lookAgain,
  },
};

/** One for each AID: its keys, config, peers, tasks and evidence. */
export class IdentityObject extends DurableObject<Env> {
  readonly #host = new Host(this.ctx, this.env, identity);

  run(operation: OperationOf<"identity">, envelope: Envelope, input: unknown) {
    return this.#host.run(operation, envelope, input);
  }

  override alarm() {
    return this.#host.alarm();
  }

  /** Only the Worker can reach this, and only for a caller that an operation has just admitted. */
  override fetch(request: Request) {
    const { pathname, searchParams } = new URL(request.url);
    const accept = pathname === "/arrivals" ? acceptArrivalWatcher : acceptWatcher;
    return this.#host.commit((context) =>
      pathname === "/listen" ? acceptListener(context, request) : accept(context, searchParams),
    );
  }

  override async webSocketMessage(socket: WebSocket, message: string | ArrayBuffer) {
    try {
      await this.#host.commit((context) => hearListener(context, socket, message));
    } catch (error) {
      // The listener connects again, and is sent again what it could not acknowledge.
      logFault("frame_failed", error);
      await this.webSocketClose(socket);
    }
  }

  override async webSocketClose(socket: WebSocket) {
    const listener = listenerOn(socket);
    if (listener) await this.#host.commit((context) => loseListener(context, listener));
  }

  override webSocketError(socket: WebSocket) {
    return this.webSocketClose(socket);
  }
}
