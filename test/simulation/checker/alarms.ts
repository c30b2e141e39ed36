// The part of the checker that reads the disks, since asking an object would wake it and mend its alarm.
import { MINUTE_MS } from "../../../src/protocol/time.ts";
import type { Stored } from "../world.ts";

/** An alarm is never moved later, so the one that watched over finished work rings once more. */
const SLACK_MS = MINUTE_MS;

function findingOf({ name, alarm, rows }: Stored, now: number): string | undefined {
  if (rows("SELECT 1 FROM sqlite_master WHERE name = 'jobs'").length === 0)
    return alarm === undefined ? undefined : `Alarms: ${name} has an alarm, and no tables`;
  const [stuck] = rows("SELECT lane FROM jobs GROUP BY lane HAVING count(due_at) = 0");
  if (stuck) return `Alarms: ${name} has work with no deadline, in the lane ${stuck.lane}`;

  const [next] = rows("SELECT kind, due_at FROM jobs WHERE due_at IS NOT NULL ORDER BY due_at LIMIT 1");
  if (!next)
    return (alarm ?? 0) > now + SLACK_MS ? `Alarms: ${name} has an alarm, and no deadline` : undefined;
  const inTime = alarm !== undefined && alarm <= Math.max(Number(next.due_at), now) + SLACK_MS;
  if (!inTime) return `Alarms: ${name} has a deadline (${next.kind}), and no alarm for it`;
  return alarm < now - SLACK_MS ? `Alarms: the alarm of ${name} never rang` : undefined;
}

export const checkAlarms = (objects: Stored[], now: number): string[] =>
  objects.flatMap((object) => findingOf(object, now) ?? []);
