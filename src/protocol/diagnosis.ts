// Why a call failed and what to do about it, for the operator. Callers get `explainOutcome` instead.
import type { Outcome } from "./outcome.ts";

interface Service {
  timeoutMs: number;
  hasToken: boolean;
  /** The node reaches it through `postern listen`. */
  viaListener: boolean;
}

const BY_STATUS: Record<number, string> = {
  403: "The service, or a firewall in front of it, forbids the node. Check token_file and any bot rules.",
  404: "The service has nothing at that path, or for these arguments. Check url.",
  405: "The service takes no POST at that path. Check url.",
  429: "The service is limiting the node's calls. Lower global_per_min or max_inflight, or raise its limit.",
  502: "A proxy answered, but lost its connection to the service behind it.",
  503: "The service, or a proxy in front of it, says that it is out of service.",
  504: "A proxy in front of the service gave up waiting for it.",
  521: "The service's host refused the connection. Is it running?",
  522: "The service's host did not answer the connection. Check its firewall.",
  523: "There is no route to the service's host. Check its DNS record.",
  524: "The service took longer than Cloudflare waits. Have it answer 202 and call back.",
  525: "The TLS handshake with the service failed.",
  526: "The service's certificate is expired, untrusted or for another name.",
  530: "The service's host name does not resolve, or its tunnel is down.",
};

function byStatus(status: number, { hasToken }: Service): string {
  if (status === 401)
    return hasToken
      ? "The service refused the node's token. Make token_file match it, and apply the config again."
      : "The service wants a token, and the capability has no token_file.";
  if (status < 400)
    return "The service redirects, and the node follows no redirect. Put the final address in url.";
  return (
    BY_STATUS[status] ??
    (status < 500
      ? "The service is up, and refused these arguments."
      : "The service failed; see its own log.")
  );
}

export function diagnose({ effect, reason, status }: Outcome, service: Service): string {
  if (effect === "OK") return "The service answered.";
  if (status) return byStatus(status, service);
  if (reason === "timeout")
    return `No whole answer came within timeout_ms (${service.timeoutMs}). Raise it, or answer 202 and call back.`;
  if (reason === "result_too_large") return "The reply is over 1 MiB. Return a link to it instead.";
  if (effect === "UNVERIFIED")
    return "The connection was refused, or lost before a whole answer came. Is the service running?";
  return service.viaListener
    ? "No listener serves it, or the listener cannot reach it. Run: postern listen --serve FILE"
    : "The request never left. Check the service's TLS certificate, and that url is a public HTTPS address.";
}
