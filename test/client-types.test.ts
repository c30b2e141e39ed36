import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { CLIENT_TYPES, clientTypes } from "../scripts/client-types.ts";

it("the client's declarations are current; if not, run npm run generate", async () => {
  expect(readFileSync(CLIENT_TYPES, "utf8")).toBe(await clientTypes());
});
