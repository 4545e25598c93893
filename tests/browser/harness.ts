// Serves the built site under a sub-path, and opens it in Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { type Page, chromium } from "playwright-core";
import { host, readSite } from "./hosting.ts";

export const ROOT = join(import.meta.dirname, "../..");
export const CLI = process.env.HIVESMITH ?? join(ROOT, "target/release/hivesmith");
export const SITE = process.env.HIVESMITH_SITE ?? join(ROOT, "dist");
/** As a header, so that the workers are tested under it too. */
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

export const site = readSite(SITE);

/** Names of the site's files that the server pretends not to have. */
export const withheld = new Set<string>();

const server = await host((name) => (withheld.has(name) ? undefined : site.get(name)), { "content-security-policy": POLICY });

assert.ok(process.env.CHROMIUM, "set CHROMIUM to the browser's path, or run ./dev test browser");
export const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const scratch = mkdtempSync(join(tmpdir(), "hivesmith-"));

after(async () => {
  await browser.close();
  server.stop();
  rmSync(scratch, { recursive: true });
});

/** A test on a newly loaded page. It also fails if the page throws, or asks for anything outside the site. */
export function pageTest(name: string, body: (page: Page) => Promise<void>, opens = () => server.address): void {
  test(name, { timeout: 120_000 }, async (context) => {
    const siteAddress = opens().replace(/#.*/, "");
    const profile = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
    context.after(() => (withheld.clear(), profile.close()));
    profile.setDefaultTimeout(30_000);
    const faults: string[] = [];
    profile.on("request", (request) => {
      if (![siteAddress, "blob:"].some((start) => request.url().startsWith(start))) faults.push(request.url());
    });
    const page = await profile.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    await page.goto(opens());
    await state(page, "idle");
    await body(page);
    assert.deepEqual(faults, []);
  });
}

export async function state(page: Page, name: "idle" | "reading" | "done" | "failed"): Promise<string> {
  return page.locator(`[data-testid=status][data-state=${name}]`).innerText();
}

/** The script, once the reading has ended. */
export async function script(page: Page): Promise<string> {
  const status = await page.locator("[data-state=done], [data-state=failed]").innerText();
  const text = await page.getByTestId("ddl").textContent();
  assert.ok(text, status);
  return text;
}

export function pick(page: Page, ...paths: string[]): Promise<void> {
  return page.getByTestId("files").setInputFiles(paths);
}

/** Drops files and folders as the desktop does. */
export async function drop(page: Page, ...files: string[]): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 40, y: 300, data });
  }
}

export async function download(page: Page, button: string): Promise<{ name: string; content: Buffer }> {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return { name: file.suggestedFilename(), content: readFileSync(await file.path()) };
}

export function press(page: Page, button: string): Promise<void> {
  return page.getByRole("button", { name: button, exact: true }).first().click();
}

export function openPanel(page: Page, title: string): Promise<void> {
  return page.getByRole("tab", { name: title }).click();
}

/** Writes a file in a folder that goes when the tests end, and gives its path. */
export function write(name: string, content: string | Buffer): string {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function lines(count: number, record: (index: number) => object): string {
  return Array.from({ length: count }, (_, index) => `${JSON.stringify(record(index))}\n`).join("");
}

/** What the command prints. */
export function cli(words: string[], input = ""): string {
  const { stdout, stderr, status, error } = spawnSync(CLI, words, { input, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ok(status === 0 || status === 3, error ?? stderr);
  return stdout;
}
