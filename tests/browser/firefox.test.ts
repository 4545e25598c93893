// What depends on the browser, in Firefox. Puppeteer drives it, as Playwright needs a patched or very new build.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { type ElementHandle, type Page, launch } from "puppeteer-core";
import { ROOT, cli, lines, site, write } from "./harness.ts";
import { type Host, host } from "./hosting.ts";

assert.ok(process.env.FIREFOX, "set FIREFOX to the browser's path, or run ./dev test browser");
const downloads = dirname(write("downloads/.keep", ""));
const firefox = await launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX,
  defaultViewport: { width: 1280, height: 800 },
  extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloads },
});
after(() => firefox.close());

/** Each has a host of its own, and so its own storage. */
function firefoxTest(name: string, body: (page: Page, server: Host) => Promise<void>): void {
  test(`Firefox: ${name}`, { timeout: 120_000 }, async (context) => {
    const [page, server] = await Promise.all([firefox.newPage(), host((name) => site.get(name))]);
    context.after(() => (server.stop(), page.close()));
    const faults: unknown[] = [];
    page.on("pageerror", (error) => faults.push(error));
    await page.goto(server.address);
    await page.waitForSelector("[data-state=idle]");
    await body(page, server);
    assert.deepEqual(faults, []);
  });
}

async function pick(page: Page, file: string): Promise<void> {
  await ((await page.waitForSelector("[data-testid=files]")) as ElementHandle<HTMLInputElement>).uploadFile(file);
}

function press(page: Page, button: string): Promise<void> {
  return page.locator(`::-p-xpath(//button[normalize-space()="${button}"])`).click();
}

async function script(page: Page): Promise<string | null> {
  await page.waitForSelector("[data-state=done], [data-state=failed]");
  return page.$eval("[data-testid=ddl]", (text) => text.textContent);
}

async function chord(page: Page, key: "c" | "v"): Promise<void> {
  const modifier = process.platform === "darwin" ? "Meta" : "Control";
  await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}

firefoxTest("gzip, Avro and a file that workers share give the command's script", async (page) => {
  const records = lines(100_000, (id) => ({ id, padding: "x".repeat(400) }));
  const avro = join(ROOT, "examples/sales/full/part-0.avro");
  for (const path of [write("a.json.gz", gzipSync(records)), write("large.json", records), avro]) {
    await pick(page, path);
    assert.equal(await script(page), cli(["ddl", path]));
    await press(page, "Clear");
  }
});

firefoxTest("a converted file is downloaded whole", async (page) => {
  const file = write("indented.json", JSON.stringify([{ town: "Tromsø" }, { town: "Bergen" }], null, 1));
  await pick(page, file);
  await press(page, "Download indented.jsonl");
  const saved = join(downloads, "indented.jsonl");
  while (!existsSync(saved) || !readFileSync(saved).length) await setTimeout(50);
  assert.equal(readFileSync(saved, "utf8"), cli(["convert", file, "--to=jsonl", "--output=-"]));
});

firefoxTest("Copy fills the clipboard, and text can be pasted onto the page", async (page) => {
  const text = '{"pasted":true}';
  await press(page, "Paste text");
  await page.keyboard.type(text);
  await page.$eval("dialog[open] textarea", (field) => field.select());
  await chord(page, "c");
  await page.keyboard.press("Escape");
  await page.waitForFunction(() => !document.querySelector("dialog[open]"));
  await chord(page, "v");
  assert.equal(await script(page), cli(["ddl", "-"], text));

  await press(page, "Copy");
  await page.waitForSelector("button::-p-text(Copied)");
  await press(page, "Paste text");
  await page.$eval("dialog[open] textarea", (field) => field.select());
  await chord(page, "v");
  assert.equal(await page.$eval("dialog[open] textarea", (field) => field.value), cli(["ddl", "-"], text));
});

firefoxTest("after one visit the site works with its host gone, also after Cancel", async (page, server) => {
  await page.waitForFunction(async () => Boolean(await caches.match("page_bg.wasm")));
  server.stop();
  await page.reload();
  await pick(page, write("endless.json.gz", Buffer.concat(Array(4000).fill(gzipSync('{"seen":1}\n'.repeat(900_000))))));
  await page.waitForSelector("[role=treeitem]");
  await press(page, "Cancel");
  await press(page, "Clear");
  const file = write("small.json", '{"id":1}\n');
  await pick(page, file);
  assert.equal(await script(page), cli(["ddl", file]));
});
