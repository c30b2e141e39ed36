import ipaddr from "ipaddr.js";
import { BoundedMap } from "./bounded-map.ts";

/** What a node may call besides public HTTPS hosts. Only a node on the operator's machine allows loopback. */
export interface Reach {
  loopback: boolean;
}

const PRIVATE_SUFFIX = /(^|\.)(localhost|local|localdomain|internal|intranet|lan|home|corp|arpa)$/;

/** Parsing an address is slow, and a node meets the same few hosts again and again. */
const ranges = new BoundedMap<string, string>(100);

/** The class of the URL's address, such as `unicast` or `loopback`; `name` if it has a host name. */
const rangeOf = ({ hostname }: URL): string =>
  ranges.ensure(hostname, () => {
    const host = hostname.replace(/^\[|\]$/g, "");
    return ipaddr.isValid(host) ? ipaddr.process(host).range() : "name";
  });

export const isLoopback = (url: URL): boolean => url.hostname === "localhost" || rangeOf(url) === "loopback";

/** Why the node will not call this URL, or undefined if it will. */
export function urlProblem(text: string, reach: Reach): string | undefined {
  const url = URL.parse(text);
  if (!url) return "is not a URL";
  if (url.username || url.password) return "must not hold a user name or password";
  if (reach.loopback && isLoopback(url) && /^https?:$/.test(url.protocol)) return undefined;

  const range = rangeOf(url);
  const name = url.hostname.replace(/\.+$/, "");
  if (range === "name" ? PRIVATE_SUFFIX.test(name) || !name.includes(".") : range !== "unicast") {
    return "names a private address; use a public host name";
  }
  if (range !== "name") return "names an IP address; use a public host name";
  return url.protocol === "https:" ? undefined : "must use https";
}

/** One IPv6 subscriber holds a whole /64, so it counts as one caller. */
export function addressGroup(text: string): string {
  if (!ipaddr.isValid(text)) return "unknown";
  const address = ipaddr.process(text);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(":") : address.toString();
}
