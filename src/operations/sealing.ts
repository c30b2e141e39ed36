import * as z from "zod";
import { sealKey } from "../protocol/seal-key.ts";
import { nothing, operation } from "./declare.ts";

export const sealOperations = {
  "seal.publish": operation({
    notInConsole: true,
    description: "Put a sealing key, signed by the owner key, on the identity's card.",
    input: z.strictObject({ key: sealKey }),
    output: nothing,
  }),
  "seal.withdraw": operation({
    notInConsole: true,
    description: "Take the sealing key off the identity's card.",
    input: nothing,
    output: nothing,
  }),
};
