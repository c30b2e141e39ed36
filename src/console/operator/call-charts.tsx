/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import type { Output } from "../../operations/index.ts";
import { HOUR_MS, isoTime } from "../../protocol/time.ts";
import { counted } from "../../protocol/wording.ts";
import { milliseconds, number, span } from "../format.ts";
import { Card } from "../parts.tsx";
import { Columns } from "./charts.tsx";

const MOST_COLUMNS = 28;

type Stats = Output<"capability.stats">;

export function CallCharts({ capabilities, since, hours }: Stats & { hours: number }) {
  const hoursEach = Math.ceil(hours / MOST_COLUMNS);
  const [first, stepMs] = [Date.parse(since), hoursEach * HOUR_MS];
  function columnsOf(charted: Stats["capabilities"]) {
    const all = charted.flatMap((one) => one.hours);
    const steps = Map.groupBy(all, ({ at }) => Math.floor((Date.parse(at) - first) / stepMs));
    return Array.from({ length: Math.ceil(hours / hoursEach) }, (_, step) => ({
      when: `${isoTime(first + step * stepMs)
        .slice(0, 16)
        .replace("T", " ")} UTC`,
      within: steps.get(step) ?? [],
    }));
  }
  const calls = columnsOf(capabilities).map(({ when, within }) => {
    const total = (figure: "calls" | "failures") => within.reduce((sum, hour) => sum + hour[figure], 0);
    const [all, failed] = [total("calls"), total("failures")];
    return { caption: `${when}: ${counted(all, "call")}, ${failed} failed`, values: [all, failed] };
  });
  // Percentiles do not add up, so latency is that of one capability, and of one hour in each column.
  const busiest = capabilities.toSorted((one, other) => other.calls - one.calls).slice(0, 1);
  const latency = columnsOf(busiest).map(({ when, within }) => {
    const { p50_ms, p95_ms } =
      within.toSorted((one, other) => (other.p95_ms ?? 0) - (one.p95_ms ?? 0))[0] ?? {};
    return {
      caption: `${when}: median ${milliseconds(p50_ms)}, 95th percentile ${milliseconds(p95_ms)}`,
      values: [p95_ms ?? 0, p50_ms ?? 0],
    };
  });
  const start = `${span(hours * HOUR_MS)} ago`;
  const whichHour = hoursEach > 1 ? `, slowest hour in ${hoursEach}` : "";
  return (
    <div class="pair">
      <Card title="Calls" aside={hoursEach > 1 ? `per ${hoursEach} hours` : "per hour"}>
        <Columns
          label="Calls over time"
          series={{ calls: "strong", failed: "fault" }}
          columns={calls}
          format={number}
          start={start}
        />
      </Card>
      <Card title="Latency" aside={busiest[0] && `of ${busiest[0].id}${whichHour}`}>
        <Columns
          label="Latency over time"
          series={{ "95th percentile": "faint", median: "strong" }}
          columns={latency}
          format={milliseconds}
          start={start}
        />
      </Card>
    </div>
  );
}
