// From the flags of `postern listen` to a running listener.
import type { Audience } from "../../protocol/config.ts";
import { fullName } from "../agents.ts";
import { UsageError } from "../arguments.ts";
import { counted, hint, shellWord } from "../output.ts";
import { sealMemoryInUse } from "../seal-home.ts";
import { advise, asIdentity } from "../session.ts";
import type { Handler } from "./handler.ts";
import { Listener } from "./listener.ts";
import { keepPresent } from "./presence.ts";
import { replyByCommand, replyByHttp, wakeByCommand, wakeByHttp, wakeByLog } from "./runtimes.ts";
import { sealedEvents } from "./sealed.ts";
import { type LocalServices, readLocalServices } from "./serve.ts";

export interface ListenFlags {
  runtime?: "http" | "command" | "log";
  wakeUrl?: string;
  wakeHeader?: Record<string, string>;
  wakeExec?: string;
  exec?: string;
  completeUrl?: string;
  forward?: string;
  replyHeader?: Record<string, string>;
  serve?: string;
  from?: Audience;
  concurrency?: number;
  timeout: number;
  dedupe: boolean;
}

function wakeHandler({ runtime, wakeUrl, wakeHeader, wakeExec }: ListenFlags): Handler | undefined {
  const named = wakeUrl ? "http" : wakeExec ? "command" : runtime === "log" ? runtime : undefined;
  if (runtime && runtime !== named) {
    const needs = { http: "--wake-url", command: "--wake-exec", log: "neither --wake-url nor --wake-exec" };
    throw new UsageError(`--runtime ${runtime} takes ${needs[runtime]}.`);
  }
  if (wakeUrl) return wakeByHttp({ url: wakeUrl, headers: wakeHeader ?? {} });
  if (wakeHeader) throw new UsageError("--wake-header goes with --wake-url.");
  if (wakeExec) return wakeByCommand(wakeExec);
  return named && wakeByLog;
}

async function replyHandler({ exec, completeUrl, forward, replyHeader }: ListenFlags) {
  const headers = replyHeader ?? {};
  if (completeUrl) return replyByHttp({ url: completeUrl, headers });
  if (forward) return (await import("./forward.ts")).replyByA2a({ url: forward, headers });
  if (replyHeader) throw new UsageError("--reply-header goes with --complete-url or --forward.");
  return exec ? replyByCommand(exec) : undefined;
}

const WHOSE: Record<Audience, string> = {
  trusted: "the tasks of trusted peers (add one with: postern peers trust AGENT)",
  listed: "the tasks of listed peers",
  everyone: "every task that is admitted",
};

export async function listen(flags: ListenFlags): Promise<void> {
  const handlers = { wake: wakeHandler(flags), reply: await replyHandler(flags), timeoutMs: flags.timeout };
  const takesEvents = Boolean(handlers.wake ?? handlers.reply);
  if (!takesEvents && !flags.serve)
    throw new UsageError(
      "Give --exec, --complete-url, --forward, --runtime or --serve. To watch: --runtime log",
    );
  const runsCommand = Boolean(flags.exec ?? flags.wakeExec);
  const { from = runsCommand ? "trusted" : "everyone", concurrency = runsCommand ? 1 : 8, dedupe } = flags;
  if (runsCommand && from !== "trusted")
    throw new UsageError("Only trusted peers drive a command. Trust one with: postern peers trust AGENT");
  const services: LocalServices = flags.serve ? readLocalServices(flags.serve) : new Map();

  const me = asIdentity();
  const around = sealedEvents(me, () => sealMemoryInUse(me.aid), dedupe);
  const onReady = () =>
    hint([
      `Listening as ${fullName(me.aid)} at ${me.node}`,
      ...(takesEvents ? [`  handling ${WHOSE[from]}, ${counted(concurrency, "event")} at a time`] : []),
      ...(services.size > 0 ? [`  serving ${[...services.keys()].join(", ")}`] : []),
    ]);
  const listener = new Listener({
    handlers: { ...handlers, around },
    from,
    concurrency,
    dedupe,
    services,
    onReady,
  });
  let signals = 0;
  // Commands have process groups of their own, so a signal's default action would leave them running.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => (signals++ === 0 ? void listener.leave() : listener.stop()));
  const stopHeartbeats = keepPresent(me);
  try {
    await listener.run(me).catch(
      advise({
        ...me.advice,
        conflict: `The operator gives the node this file with: ${me.command(`config apply ${shellWord(flags.serve ?? "")}`)}`,
      }),
    );
  } finally {
    stopHeartbeats();
    // Neither a service that is slow to answer nor a command's background job may keep the process.
    setTimeout(() => process.exit(), 200).unref();
  }
}
