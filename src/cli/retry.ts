import { Refusal } from "../protocol/refusal.ts";
import { hint, shellWord } from "./output.ts";

/** A request that got no answer may have taken effect, and only its id keeps a retry from being a second one. */
export const offerRetry =
  (doing: string, option: string, id: string) =>
  (error: unknown): never => {
    if (error instanceof Refusal && error.code === "unavailable")
      hint(`To try again with no risk of ${doing} twice, add: ${option} ${shellWord(id)}`);
    throw error;
  };
