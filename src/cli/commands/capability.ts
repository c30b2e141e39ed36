import type { Command } from "commander";
import { KEPT_HOURS } from "../../protocol/call-stats.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { jsonArgument, wholeNumber } from "../arguments.ts";
import { fields, hint, print, quoted, shorten, table } from "../output.ts";
import { limitOption, newest } from "../pages.ts";
import { asIdentity } from "../session.ts";

const CALLS_PER_PAGE = 200;

const inMs = (ms: number | undefined) => (ms === undefined ? undefined : `${ms} ms`);

async function list({ hours }: { hours: number }): Promise<void> {
  const me = asIdentity();
  const [listed, stats] = await Promise.all([
    me.run("capability.list", {}),
    me.role === "operator" ? me.run("capability.stats", { hours }) : undefined,
  ]);
  const capabilities = listed.capabilities.map((capability) => {
    const found = stats?.capabilities.find(({ id }) => id === capability.id);
    if (!found) return { ...capability, recent: undefined };
    const { id: _id, hours: _hours, ...figures } = found;
    return { ...capability, recent: { since: stats?.since, ...figures } };
  });
  print({ capabilities }, () =>
    table(
      capabilities.map(({ id, access, paused, price, calls, inflight, recent }) => ({
        id,
        access: paused ? "paused" : access,
        price,
        admitted: calls,
        inflight,
        ...(recent && {
          [`calls/${hours}h`]: recent.calls,
          failures: recent.failures,
          p50: inMs(recent.p50_ms),
          p95: inMs(recent.p95_ms),
        }),
      })),
      "No capabilities. Add one with: postern config edit",
    ),
  );
  for (const { id, recent } of capabilities)
    if (recent?.failures_in_a_row)
      hint(`The last call of ${id} failed. See why with: ${me.command(`capability calls ${id} --failed`)}`);
}

async function listCalls(id: string | undefined, { failed, limit }: { failed?: boolean; limit: number }) {
  const me = asIdentity();
  const calls = await newest(limit, CALLS_PER_PAGE, async (page) => {
    const { calls: items, next } = await me.run("capability.calls", { id, failed, ...page });
    return { items, next };
  });
  print({ calls }, () =>
    table(
      calls.map((call) => ({
        at: call.at,
        task: call.task,
        capability: call.capability,
        outcome: call.reason ? `${call.effect_status} ${call.reason}` : call.effect_status,
        status: call.status,
        took: inMs(call.ms),
        error: call.error && shorten(call.error),
      })),
      "No such call has ended.",
    ),
  );
}

async function test(id: string, { args }: { args?: JsonObject }): Promise<void> {
  const tested = await asIdentity().run("capability.test", { id, args });
  const { explanation, status, ms, effect_status, reason, error, reply } = tested;
  const said = error ?? reply;
  print(tested, () => [
    explanation,
    ...fields({ status, took: inMs(ms), "callers see": [effect_status, reason].join(" ").trim() }),
    ...(said ? quoted(said) : []),
  ]);
  if (!tested.ok) process.exitCode = 1;
}

export function capabilityCommands(program: Command): void {
  const capability = program.command("capability").description("The services behind the identity");

  capability
    .command("list")
    .description("List the capabilities, with their calls, failures and latency")
    .option("--hours <n>", "count the calls of this many clock hours", wholeNumber(1, KEPT_HOURS), 24)
    .action(list);

  capability
    .command("calls")
    .description("List the latest calls, with the service's status, the duration and any error")
    .argument("[id]", "only of this capability")
    .option("--failed", "only those that did not succeed")
    .addOption(limitOption(20))
    .action(listCalls);

  capability
    .command("test")
    .description("Call the service once, as the node would, and explain a failure")
    .argument("<id>", "the capability; its service really runs, even while it is paused")
    .option("--args <json>", "its arguments, one JSON object", jsonArgument)
    .action(test);

  capability
    .command("pause")
    .description("Refuse a capability's new calls as UNAVAILABLE; running ones finish")
    .argument("<id>", "the capability")
    .action(async (id: string) => {
      const me = asIdentity();
      print(
        await me.run("capability.pause", { id }),
        () => `${id} is paused. Put it back with: ${me.command(`capability resume ${id}`)}`,
      );
    });

  capability
    .command("resume")
    .description("Put a paused capability back in service")
    .argument("<id>", "the capability")
    .action(async (id: string) =>
      print(await asIdentity().run("capability.resume", { id }), () => `${id} is in service.`),
    );
}
