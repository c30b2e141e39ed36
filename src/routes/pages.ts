import type { AppContext } from "./request.ts";

const PUBLIC_PAGE = /^\/(|agent|agents\/[^/]+\/?|verify|(reference|assets)(\/.*)?)$/;

export const isPage = ({ req: { method, path } }: AppContext): boolean =>
  /^\/console(\/|$)/.test(path) || ((method === "GET" || method === "HEAD") && PUBLIC_PAGE.test(path));

/** Loaded on first use and asked last, so that an A2A call pays nothing for the pages. */
export async function servePage({ req, env }: AppContext): Promise<Response> {
  const { pages } = await import("../console/app.tsx");
  return pages.fetch(req.raw, env);
}
