// `listen --serve`: capability calls, made here for a node that cannot reach their services.
import { dirname } from "node:path";
import { boundedFetch } from "../../outbound/guarded-fetch.ts";
import { callService, type ServiceAnswer } from "../../outbound/service.ts";
import { jsonObject } from "../../protocol/a2a.ts";
import { config } from "../../protocol/config.ts";
import type { Hello, LocalCall } from "../../protocol/listen.ts";
import { isLocalService, servingProof } from "../../protocol/local-service.ts";
import { outcomeOfFailure } from "../../protocol/outcome.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { validate } from "../../protocol/validate.ts";
import { aboutFile, readJson } from "../files.ts";
import { readToken, tokenPath } from "../token-file.ts";
import { localFetch } from "./http.ts";

/** By capability id. These are the only URLs that a call can reach: the node names an id, never a URL. */
export type LocalServices = Map<string, { url: string; token: string | undefined }>;

export function readLocalServices(path: string): LocalServices {
  const { $schema: _, ...keys } = readJson(path, jsonObject);
  const { service } = aboutFile(path, () => validate(config, keys)).modules;
  const local = service.capabilities.filter(({ url }) => isLocalService(url));
  if (local.length === 0)
    throw new Refusal("bad_request", `${path}: has no capability with a unix:// or loopback URL.`);
  return new Map(
    local.map(({ id, url, token_file = service.token_file }) => [
      id,
      { url, token: token_file && readToken(tokenPath(token_file, dirname(path))) },
    ]),
  );
}

export const offersOf = (services: LocalServices): Hello["serves"] =>
  [...services].map(([id, { token }]) => ({ id, proof: token && servingProof(id, token) }));

export async function serveCall(services: LocalServices, call: LocalCall): Promise<ServiceAnswer> {
  const service = services.get(call.capability);
  if (!service) return outcomeOfFailure("unreachable");
  return callService({ ...call, ...service, reach: { loopback: true } }, (request, read) =>
    boundedFetch(localFetch, request, read),
  );
}
