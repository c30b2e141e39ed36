export const FAULT_KINDS = [
  "die before the write is saved",
  "die once the write is saved",
  "lose the answer",
] as const;

export interface Fault {
  /** The second form answers that operation with `internal`. */
  kind: (typeof FAULT_KINDS)[number] | `fail ${string}`;
  /** Which of the object's next writes, or of its answers to other objects and nodes, from 1. */
  step: number;
}

/** An identity that has one task at most. */
export interface Look {
  state?: string;
  busy: boolean;
  signatures: number;
}
