import { InvalidArgumentError } from "commander";
import type * as z from "zod";
import { Refusal } from "../protocol/refusal.ts";
import { validate } from "../protocol/validate.ts";

/** Holds an option to the rule that the node has for its field, so that a slip is wrong usage and nothing is sent. */
export const fitting =
  <Field extends z.ZodType>(field: Field) =>
  (text: string): z.output<Field> => {
    try {
      return validate(field, text);
    } catch (error) {
      throw error instanceof Refusal ? new InvalidArgumentError(error.message) : error;
    }
  };
