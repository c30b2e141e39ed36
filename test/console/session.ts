import type { Agent } from "../../src/client/index.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import type { TestIdentity } from "../support/node.ts";

type Fields = Record<string, string>;

export const post = (url: string, form: Fields, headers: Fields = {}): Promise<Response> =>
  fetch(url, {
    method: "POST",
    redirect: "manual",
    body: new URLSearchParams(form),
    headers: { origin: new URL(url).origin, ...headers },
  });

export const follow = (link: string): Promise<Response> => post(link, { link: new URL(link).hash.slice(1) });

/** A console session, as a browser without scripts would hold it. */
export async function consoleOf(identity: TestIdentity) {
  const { id, url } = await identity.run("console.open", {});
  const { origin } = new URL(url);
  const [cookie = ""] = (await follow(url)).headers.get("set-cookie")?.split(";") ?? [];
  const get = (path: string) => fetch(origin + path, { headers: { cookie } });

  /** The hidden fields of a page's forms. */
  async function fieldsOn(path: string): Promise<Fields> {
    const hidden = (await (await get(path)).text()).matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g);
    return Object.fromEntries([...hidden].map(([, name, value]) => [name, value]));
  }
  const send = (path: string, form: Fields, headers?: Fields) =>
    post(origin + path, form, { cookie, ...headers });
  const decide = async (path: string) => send(path, await fieldsOn(path));
  return { id, cookie, secret: cookie.replace(/.*=/, ""), get, fieldsOn, send, decide };
}

export const say = (agent: Agent, text: string, taskId?: string) =>
  agent.send(
    { messageId: randomId(), taskId, role: "ROLE_USER", parts: [{ text }] },
    { returnImmediately: true },
  );
