// The pages in headless Chromium, used as a person would.
import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { stateOf } from "../../src/client/index.ts";
import { ENVELOPE, MANDATE, newVendor, offerAt, saying } from "../anp/support.ts";
import { buy, expectBalance, grant, selling } from "../payments/support.ts";
import { peerOf } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { serving, startService, type TestService } from "../support/service.ts";
import { CHROMIUM, launch, newTab, signIn, type Tab } from "./browser.ts";
import { say } from "./session.ts";

if (!CHROMIUM) process.stderr.write("The browser tests are skipped: no chromium is on PATH.\n");

const MARKUP = `"'></title></pre><img src=x onerror=alert(1)><script>alert(2)</script>`;

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  let node: TestNode;
  let service: TestService;
  let browser: Browser;
  let tab: Tab;
  let page: Page;

  beforeAll(async () => {
    [node, service, browser] = await Promise.all([TestNode.start(), startService(), launch()]);
  });
  afterAll(() => Promise.all([browser.close(), node.stop(), service.stop()]));
  beforeEach(async () => {
    tab = await newTab(browser);
    page = tab.page;
  });
  afterEach(async () => {
    await page.close();
    expect(tab.troubles).toEqual([]);
    expect(tab.requests.filter((url) => !url.startsWith(node.origin))).toEqual([]);
  });

  const visit = (path: string) => page.goto(node.origin + path);
  const follow = (name: string) => page.getByRole("link", { name, exact: true }).click();
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const sees = (text: string, within = "main") =>
    expect.poll(() => page.locator(within).innerText(), PATIENTLY).toContain(text);

  async function negotiation(buyer: TestIdentity, notes?: string) {
    const { org_handle = "" } = await buyer.run("anp.enable", { mandate: MANDATE });
    const { agent } = await newVendor(node, { verified: true });
    const { session: seller } = await agent.open({ org_handle }, ENVELOPE);
    for (const price of [1200, 1100])
      await seller.send({ kind: "offer", payload: { ...offerAt(price), notes } });
    const heard = async () => (await buyer.run("anp.sessions", {})).sessions[0]?.chain_head;
    await expect.poll(heard, PATIENTLY).toBe(seller.memory.chain_head);
    return { seller, session: seller.memory.id };
  }

  describe("the operator", () => {
    test("approves a task by keyboard, once asked", async () => {
      const me = await node.identity("me", { inbound: { policy: "approve" } });
      const { id } = await say(peerOf(me.url), "Please read my draft.");
      await signIn(page, me);
      await page.getByRole("link", { name: "Approve" }).press("Enter");
      await sees("Approve this task?");
      await sees("Please read my draft.");
      expect((await me.run("inbound.list", {})).pending).toMatchObject([{ id }]);

      await page.getByRole("link", { name: "Back" }).press("Tab");
      await page.keyboard.press("Enter");
      await sees("Nothing waits for you");
      expect((await me.run("inbound.next", { wait_ms: 0 })).task?.id).toBe(id);
    });

    test("pays a quote, and sees the call complete", async () => {
      const [me, seller] = [
        await node.identity("me"),
        await node.identity("seller", selling(service.url, [7])),
      ];
      await grant(node, me.aid, 10);
      await buy(me, seller, 7, { order: "one" });
      await signIn(page, me);
      await follow("Pay");
      await sees("50 now, 43 after this");
      await press("Pay 7 credits");
      await sees('{"order":"one"}', "#thread");
      await expectBalance(node, seller.aid, 7);
      await follow("Spending");
      await sees("7 of 50");
    });

    test("watches a thread grow while typing, and answers", async () => {
      const me = await node.identity("me", { inbound: { policy: "open" } });
      const peer = peerOf(me.url);
      const { id } = await say(peer, "First question");
      await signIn(page, me);
      await follow("Tasks");
      await follow("First question");
      await page.getByLabel("Reply").fill("One answer\nto both");
      await say(peer, "Second question", id);
      await sees("Second question", "#thread");

      await page.getByLabel("Then").selectOption("completed");
      await press("Send");
      await sees("Download with receipt");
      const task = await peer.getTask(id);
      expect(stateOf(task)).toBe("completed");
      expect(task.history?.at(-1)?.parts).toEqual([{ text: "One answer\nto both" }]);
    });

    test("compares offers, is given the command that accepts, and releases a held payload", async () => {
      const me = await node.identity("me");
      const { seller, session } = await negotiation(me);
      const offer = seller.memory.chain_head;
      await me.run("anp.send", { session, move: saying("It is for Project Heron.") });
      await signIn(page, me);
      await follow("Compare offers");
      await sees(`anp accept ${session} --offer ${offer}`);
      const totals = page.getByRole("row", { name: "Total" }).getByRole("cell");
      expect(await totals.allInnerTexts()).toEqual(["600,000 USD a year", "550,000 USD a year"]);

      await follow("Waiting");
      await follow("Review");
      await press("Send it");
      await sees("Sent to the vendor.");
      expect((await seller.log()).events.at(-1)?.payload).toEqual({ body: "It is for Project Heron." });
    });

    test("gets in with neither a used link nor an agent token", async () => {
      const me = await node.identity("me");
      const link = await signIn(page, me);
      await page.context().clearCookies();
      const { token } = await me.run("token.new", {});
      for (const url of [link, link.replace(/#.*/, `#${token}`)]) {
        await visit("/verify");
        await page.goto(url, { waitUntil: "commit" });
        await page.getByText("This link is used, expired or not valid").waitFor();
        expect((await visit("/console"))?.status()).toBe(401);
      }
    });
  });

  test("markup in a name, card, review, task or offer stays text, and no page is wider than a phone", async () => {
    const { inbound, modules } = serving("work", service.url, { capability: { description: MARKUP } });
    const me = await node.identity("me", { inbound: { ...inbound, policy: "approve" }, modules });
    await me.run("profile.set", { name: MARKUP, description: MARKUP });
    const { id } = await say(peerOf(me.url), MARKUP);
    const { session } = await negotiation(me, MARKUP);
    const customer = await node.identity("customer");
    const call = await customer.run("task.delegate", { to: me.aid, capability: "work" });
    await customer.run("review.write", { id: call.id, rating: 4, text: MARKUP });
    await expect
      .poll(async () => (await fetch(`${node.origin}/?q=onerror`)).text(), PATIENTLY)
      .toContain(me.aid);
    await page.setViewportSize({ width: 360, height: 700 });
    await signIn(page, me);
    for (const [path, within] of [
      [`/?q=${encodeURIComponent(MARKUP)}`, ".agent p"],
      [`/agents/${me.aid}/`, "h1"],
      [`/agents/${me.aid}/`, "table"],
      [`/agents/${me.aid}/`, "blockquote"],
      ["/console", "blockquote"],
      [`/console/decide/approve?id=${id}`, ".said"],
      [`/console/task?id=${id}`, "#thread"],
      [`/console/negotiation?session=${session}`, "table"],
    ] as const) {
      await visit(path);
      await sees(MARKUP, within);
      expect(await page.locator("img, script:not([integrity])").count(), path).toBe(0);
      expect(await page.evaluate("document.documentElement.scrollWidth"), path).toBe(360);
    }
  });

  describe("the verifier", () => {
    async function verdictOn(files: Record<string, string | Buffer>): Promise<string> {
      await visit("/verify");
      const asked = tab.requests.length;
      const given = Object.entries(files).map(([name, data]) => ({
        name,
        mimeType: "",
        buffer: Buffer.from(data),
      }));
      await page.getByLabel("Drop files here").setInputFiles(given);
      const verdict = await page.locator(".report").innerText();
      expect(tab.requests.slice(asked)).toEqual([]);
      return verdict;
    }

    test("passes the console's export, and points at an altered record", async () => {
      const me = await node.identity("me", serving("work", service.url));
      await peerOf(me.url).call("work", {});
      await signIn(page, me);
      await follow("Evidence");
      const [download] = await Promise.all([page.waitForEvent("download"), follow("Export the chain")]);
      const zip = readFileSync(await download.path());
      const { manifest } = await me.run("audit.head", {});
      expect(await verdictOn({ "export.zip": zip })).toMatch(
        new RegExp(`chain is verified.*${manifest.head_id}`, "s"),
      );

      const files = Object.fromEntries(
        Object.entries(unzipSync(zip)).map(([name, data]) => [name, strFromU8(data)]),
      );
      const records = files["evidence.ael.jsonl"] ?? "";
      const seq = records.split("\n").findIndex((line) => line.includes('"state":"completed"'));
      const withRecords = (text: string) => verdictOn({ ...files, "evidence.ael.jsonl": text });
      expect(await withRecords(records.replace('"state":"completed"', '"state":"failed"'))).toMatch(
        new RegExp(`not verified.*where record ${seq} belongs\\s+[^\\n]*"state":"failed"`, "s"),
      );
      expect(await withRecords(records.replaceAll("\n", "\r\n"))).toContain("CRLF line endings");
      expect(await verdictOn({ "evidence.ael.jsonl": records })).toContain("manifest.json is missing");
    });

    test("checks a receipt, a proof and a negotiation log, and catches a change to each", async () => {
      const me = await node.identity("me", serving("work", service.url));
      const task = await peerOf(me.url).call("work", { answer: "yes" });
      const { session } = await negotiation(me);
      const receipt = String(task.metadata?.["anet.receipt"]);
      const signature = receipt.slice(-86);
      const cases = [
        [
          receipt,
          signature,
          `${signature[0] === "A" ? "B" : "A"}${signature.slice(1)}`,
          "signature does not hold",
        ],
        [JSON.stringify(task), "yes", "no", "are not those in its receipt"],
        [JSON.stringify(await me.run("audit.prove", { seq: 0 })), "created", "rotated", "not record 0"],
        [
          JSON.stringify(await me.run("anp.log", { session })),
          '"unit_price":1100',
          '"unit_price":1',
          "Event 4",
        ],
      ] as const;
      for (const [text, from, to, fault] of cases) {
        expect(await verdictOn({ "saved.json": `\uFEFF${text}\r\n` })).toContain("is verified");
        expect(await verdictOn({ "saved.json": text.replaceAll(from, to) })).toContain(fault);
      }
    });
  });
});
