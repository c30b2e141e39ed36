import * as z from "zod";
import { REFUSAL_STATUS } from "../protocol/refusal.ts";
import { VERSION } from "../protocol/version.ts";
import { aid, isOnApi, mayRun } from "./declare.ts";
import { declarations, type LocatedDeclaration } from "./index.ts";

export function jsonSchemaOf(schema: z.ZodType, io: "input" | "output") {
  const { $schema: _, ...body } = z.toJSONSchema(schema, { io });
  return body;
}

const asJson = (schema: object) => ({ content: { "application/json": { schema } } });

const refusal = z.object({
  error: z.object({
    code: z.enum(Object.keys(REFUSAL_STATUS)),
    message: z.string(),
    retry: z
      .object({ effect_status: z.enum(["UNAVAILABLE", "UNVERIFIED"]), retry_after_ms: z.int() })
      .optional(),
  }),
});

function describe(name: string, { object, role, description, input, output }: LocatedDeclaration) {
  const security = [
    { signature: [] },
    ...(mayRun(role, "agent") ? [{ token: [] }] : []),
    ...(role === "anonymous" ? [{}] : []),
  ];
  return {
    operationId: name,
    summary: description,
    tags: [name.split(".")[0]],
    "x-least-role": role,
    security,
    parameters:
      object === "identity"
        ? [{ name: "aid", in: "path", required: true, schema: jsonSchemaOf(aid, "input") }]
        : [],
    requestBody: asJson(jsonSchemaOf(input, "input")),
    responses: {
      200: { description: "Done.", ...asJson(jsonSchemaOf(output, "output")) },
      default: { $ref: "#/components/responses/Refusal" },
    },
  };
}

let paths: Record<string, unknown> | undefined;

export function openApiDocument(origin: string) {
  paths ??= Object.fromEntries(
    [...declarations]
      .filter(([, declaration]) => isOnApi(declaration))
      .map(([name, declaration]) => [
        `/api/v1/${declaration.object === "identity" ? "agents/{aid}/" : ""}${name}`,
        { post: describe(name, declaration) },
      ]),
  );
  return {
    openapi: "3.1.0",
    info: { title: "Postern", version: VERSION, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: origin }],
    paths,
    components: {
      responses: { Refusal: { description: "Refused.", ...asJson(jsonSchemaOf(refusal, "output")) } },
      securitySchemes: {
        signature: {
          type: "apiKey",
          in: "header",
          name: "X-Postern-Signature",
          description: "A signed request by the admin, an identity's owner or a peer.",
        },
        token: { type: "http", scheme: "bearer", description: "An agent token, or a guest's." },
      },
    },
  };
}
