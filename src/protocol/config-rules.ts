import * as z from "zod";
import type { Config } from "./config.ts";
import { compileInputSchema } from "./input-schema.ts";
import { canonicalJson, isObject } from "./json.ts";
import { isLocalService, UNIX_URL_ADVICE } from "./local-service.ts";
import { Refusal } from "./refusal.ts";
import { keywords } from "./schema-keywords.ts";
import { type Reach, urlProblem } from "./url-guard.ts";
import { validate } from "./validate.ts";
import { tariffOf } from "./wallet.ts";

/** A bearer token for a service: long enough not to be guessed, and fit for a header. */
export const serviceToken = z
  .string()
  .min(16, "must have at least 16 characters")
  .max(4096)
  .regex(/^[\x21-\x7e]+$/, "must be one line of printable ASCII without spaces");

/** As Standard Webhooks has it: 24 to 64 bytes in base64, with or without the prefix. */
export const isWebhookSecret = (secret: string): boolean =>
  /^(whsec_)?(?=.{32,88}$)([A-Za-z0-9+/]{4})+([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/.test(secret);

/** Every `token_file` and `secret_file` that a config names, whether or not it has been validated yet. */
export function tokenFilesOf(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  const files = Object.entries(value).flatMap(([key, field]) => {
    if ((key === "token_file" || key === "secret_file") && typeof field === "string") return [field];
    return key === "input_schema" ? [] : tokenFilesOf(field);
  });
  return [...new Set(files)];
}

/** The rules that span keys or depend on the node. */
export function checkConfig(config: Config, reach: Reach): void {
  const problem = problemsOf(config, reach).find(([, fault]) => fault !== undefined);
  if (problem) throw new Refusal("bad_request", problem.join(": "));
}

type Problem = [path: string, fault: string | undefined];

function problemsOf(
  { inbound, modules, auto_reply, operator_webhook, wallet }: Config,
  reach: Reach,
): Problem[] {
  const { capabilities } = modules.service;
  const served = capabilities.flatMap((capability, index): Problem[] => {
    const path = `modules.service.capabilities[${index}]`;
    return [
      [`${path}.id`, repeated(capabilities, index)],
      [
        `${path}.metered`,
        capability.metered && !(capability.price > 0 && tariffOf(wallet))
          ? "needs a price, which is its ceiling, and wallet.pricing or wallet.floor"
          : undefined,
      ],
      [`${path}.url`, serviceUrlProblem(capability.url, reach)],
      [`${path}.input_schema`, capability.input_schema && schemaProblem(capability.input_schema)],
    ];
  });
  const published = inbound.public_capabilities.map(({ id }, index): Problem => {
    const missing = capabilities.some((capability) => capability.id === id)
      ? undefined
      : `"${id}" is not in modules.service.capabilities`;
    return [
      `inbound.public_capabilities[${index}].id`,
      missing ?? repeated(inbound.public_capabilities, index),
    ];
  });
  return [
    ...served,
    ...published,
    ["operator_webhook.url", operator_webhook ? urlProblem(operator_webhook.url, reach) : undefined],
    ["auto_reply.url", auto_reply ? urlProblem(auto_reply.url, reach) : undefined],
    ...(["system_prompt", "parameters", "reply_state"] as const).map(
      (key): Problem => [
        `auto_reply.${key}`,
        auto_reply?.[key] && !auto_reply.model ? "needs auto_reply.model" : undefined,
      ],
    ),
  ];
}

/** A service that the node cannot reach may be one that a listener can. */
function serviceUrlProblem(url: string, reach: Reach): string | undefined {
  if (isLocalService(url)) return undefined;
  return url.startsWith("unix:") ? UNIX_URL_ADVICE : urlProblem(url, reach);
}

function repeated(entries: { id: string }[], index: number): string | undefined {
  const id = entries[index]?.id;
  return entries.findIndex((entry) => entry.id === id) < index ? `"${id}" appears twice` : undefined;
}

function schemaProblem(schema: Record<string, unknown>): string | undefined {
  try {
    validate(keywords, schema);
    compileInputSchema(schema);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

export const configChange = z.object({ field: z.string(), old: z.unknown(), new: z.unknown() });
export type ConfigChange = z.infer<typeof configChange>;

/** Undefined unless each entry has an id of its own. */
function byId(list: unknown): Map<string, unknown> | undefined {
  if (!Array.isArray(list) || !list.every((entry) => typeof entry?.id === "string")) return undefined;
  const entries = new Map(list.map((entry) => [entry.id, entry]));
  return entries.size === list.length ? entries : undefined;
}

const byKey = (value: unknown) => (isObject(value) ? new Map(Object.entries(value)) : undefined);

const changesAmong = (
  old: Map<string, unknown>,
  current: Map<string, unknown>,
  name: (key: string) => string,
) =>
  [...new Set([...old.keys(), ...current.keys()])].flatMap((key) =>
    configChanges(old.get(key), current.get(key), name(key)),
  );

/** Each field that differs; a list's entries are matched by id, as in `inbound.public_capabilities[a.b]`. */
export function configChanges(before: unknown, after: unknown, field = ""): ConfigChange[] {
  if (canonicalJson(before) === canonicalJson(after)) return [];
  const [oldEntries, entries] = [byId(before), byId(after)];
  if (oldEntries && entries) {
    const changes = changesAmong(oldEntries, entries, (id) => `${field}[${id}]`);
    // The lists differ, so if no entry does, their order does.
    return changes.length > 0 ? changes : [{ field, old: [...oldEntries.keys()], new: [...entries.keys()] }];
  }
  const [oldKeys, keys] = [byKey(before), byKey(after)];
  if (oldKeys && keys && !field.endsWith(".input_schema"))
    return changesAmong(oldKeys, keys, (key) => (field ? `${field}.${key}` : key));
  return [{ field, old: before ?? null, new: after ?? null }];
}
