import type { NodeOperation, OperationName, OperationOf, Output, Request } from "../operations/index.ts";
import type { Health } from "../protocol/health.ts";
import { anonymous, type Credentials } from "./credentials.ts";
import { request } from "./transport.ts";

/** Runs the operations of the node, or of one identity. A refused one throws a `Refusal`. */
export interface Client<Names extends OperationName> {
  run<Name extends Names>(name: Name, input: Request<Name>, signal?: AbortSignal): Promise<Output<Name>>;
}

export type NodeClient = Client<NodeOperation>;
export type IdentityClient = Client<OperationOf<"identity"> | OperationOf<"directory">>;

const clientAt = (base: URL, credentials: Credentials): Client<OperationName> => ({
  run: (name, json, signal) => request({ method: "POST", url: `${base}${name}`, json, credentials, signal }),
});

/** `node` is the node's origin, such as `https://postern.example.com`. */
export const nodeClient = (node: string, credentials: Credentials = anonymous): NodeClient =>
  clientAt(new URL("/api/v1/", node), credentials);

export const identityClient = (
  node: string,
  aid: string,
  credentials: Credentials = anonymous,
): IdentityClient => clientAt(new URL(`/api/v1/agents/${aid}/`, node), credentials);

export const health = (node: string, signal?: AbortSignal): Promise<Health> =>
  request({ method: "GET", url: new URL("/healthz", node).href, credentials: anonymous, signal });
