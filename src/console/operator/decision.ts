import type { Child } from "hono/jsx";
import type { DecisionName, Section } from "./frame.tsx";
import type { Fields, Visit } from "./visit.ts";

export interface Decision {
  section: Section;
  question: string;
  /** What a yes will do. */
  effect: string;
  facts: Record<string, Child>;
  content?: Child;
  button: string;
  danger?: boolean;
  /** Why it cannot be done now. */
  obstacle?: Child;
  /** What could change between the question and the answer. If it has, the question is asked again. */
  terms?: unknown;
  /** Says where to go next, unless that is the section's own page. */
  act(): Promise<{ path: string; parameters: Fields } | undefined>;
}

export type Decisions = Partial<Record<DecisionName, (visit: Visit, given: Fields) => Promise<Decision>>>;

export const thenStay = (acting: Promise<unknown>): Promise<undefined> => acting.then(() => undefined);
