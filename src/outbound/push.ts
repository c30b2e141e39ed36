import { StreamResponse } from "@a2a-js/sdk";
import { V03PushNotificationSerializer } from "@a2a-js/sdk/compat/v0_3/server";
import type { A2aVersion, PushConfig, StreamEvent } from "../protocol/a2a.ts";
import { SECOND_MS } from "../protocol/time.ts";
import type { Reach } from "../protocol/url-guard.ts";
import { guardedFetch } from "./guarded-fetch.ts";

export const PUSH_TIMEOUT_MS = 15 * SECOND_MS;

/** `refused` means that trying again would not help. */
export type Posted = "taken" | "refused" | "failed";

/** Posts something that needs no answer but its status. */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  reach: Reach,
): Promise<Posted> {
  const fetched = await guardedFetch(
    { url, headers, body, timeoutMs: PUSH_TIMEOUT_MS, reach },
    async ({ status }) => status,
  );
  if ("failure" in fetched || fetched.value >= 500 || fetched.value === 408 || fetched.value === 429)
    return "failed";
  return fetched.value < 300 ? "taken" : "refused";
}

export function pushEvent(
  config: PushConfig,
  version: A2aVersion,
  event: StreamEvent,
  reach: Reach,
): Promise<Posted> {
  const { body, contentType } =
    version === "0.3"
      ? new V03PushNotificationSerializer().serialize(StreamResponse.fromJSON(event))
      : { body: JSON.stringify(event), contentType: "application/a2a+json" };
  const headers: Record<string, string> = { "Content-Type": contentType };
  const { token, authentication } = config;
  if (token) headers["X-A2A-Notification-Token"] = token;
  if (authentication?.credentials)
    headers.Authorization = `${authentication.scheme} ${authentication.credentials}`;
  return post(config.url, headers, body, reach);
}
