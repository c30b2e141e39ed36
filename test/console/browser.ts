import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import type { TestIdentity } from "../support/node.ts";

export const CHROMIUM = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

/** No name resolves, so the browser reaches loopback and nothing else. */
export const launch = (): Promise<Browser> =>
  chromium.launch({
    executablePath: CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });

export interface Tab {
  page: Page;
  /** Script errors, dialogs, and what the content security policy had to block. */
  troubles: string[];
  requests: string[];
}

/** A tab with no cookies. */
export async function newTab(browser: Browser, options?: BrowserContextOptions): Promise<Tab> {
  const page = await browser.newPage(options);
  const tab: Tab = { page, troubles: [], requests: [] };
  page.on("request", (request) => void tab.requests.push(request.url()));
  page.on("pageerror", ({ message }) => void tab.troubles.push(message));
  page.on("dialog", (dialog) => {
    tab.troubles.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  page.on("console", (line) => {
    if (line.text().includes("Content Security Policy")) tab.troubles.push(line.text());
  });
  return tab;
}

export async function signIn(page: Page, identity: TestIdentity): Promise<string> {
  const { url } = await identity.run("console.open", {});
  await page.goto(url, { waitUntil: "commit" });
  await page.getByRole("heading", { name: "Waiting for you", exact: true }).waitFor();
  return url;
}
