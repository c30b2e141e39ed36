import type { Artifact, Message, Part, Task } from "./a2a.ts";
import { isObject } from "./json.ts";

export interface CapabilityCall {
  skill: string;
  /** Unchecked: admission refuses anything but one object. */
  args: unknown;
}

const RESULT_ARTIFACT = "anet.result";

/** The call that a message makes, in either spelling, or undefined for a text task. */
export function readCall(message: Pick<Message, "parts" | "metadata">): CapabilityCall | undefined {
  const values = message.parts.flatMap(({ data }) => (data === undefined ? [] : [data]));
  const named = message.metadata?.["anet.skill"];
  if (typeof named === "string")
    return { skill: named, args: values.length > 1 ? values : (values[0] ?? {}) };

  const calls = values.filter(isObject).filter(({ skill }) => typeof skill === "string");
  const [call] = calls;
  return (
    call && { skill: String(call.skill), args: calls.length > 1 ? calls : "args" in call ? call.args : {} }
  );
}

export const callPart = ({ skill, args }: CapabilityCall): Part => ({ data: { skill, args } });

export const resultArtifact = (observedState: string, raw?: string): Artifact => ({
  artifactId: RESULT_ARTIFACT,
  name: RESULT_ARTIFACT,
  parts: [{ data: { observed_state: observedState } }, ...(raw ? [{ raw }] : [])],
});

/** The service's reply, verbatim. */
export function observedState(task: Pick<Task, "artifacts">): string | undefined {
  const data = task.artifacts?.find(({ artifactId }) => artifactId === RESULT_ARTIFACT)?.parts[0]?.data;
  return isObject(data) && typeof data.observed_state === "string" ? data.observed_state : undefined;
}
