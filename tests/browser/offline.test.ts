// After one visit the site needs no network, and with one it is never out of date.

import assert from "node:assert/strict";
import { after, before, describe } from "node:test";
import type { Page } from "playwright-core";
import { CLI, SITE, cli, pageTest, pick, script, site, state, write } from "./harness.ts";
import { type Answer, type Host, host, proxy } from "./hosting.ts";

const file = write("offline.json", '{"id":1}\n');
const served = await proxy(CLI, "--site", SITE);
after(served.stop);

interface Server extends Host {
  answer(name: string): Answer | Promise<Answer>;
}

/** A host whose answers a test may change. Like GitHub Pages, it lets browsers keep a file for ten minutes. */
function hostedTest(name: string, body: (page: Page, server: Server) => Promise<void>): void {
  describe(name, () => {
    let server: Server;
    before(async () => {
      const hosted = await host((name) => server.answer(name), { "cache-control": "max-age=600" });
      server = { ...hosted, answer: release(1) };
    });
    after(() => server.stop());
    pageTest("in Chromium", (page) => copyHolds(page, 1).then(() => body(page, server)), () => server.address);
  });
}

/** The site, with a number in its title and in one of its scripts. */
function release(number: number): (name: string) => Answer {
  const files = new Map(site)
    .set("index.html", Buffer.from(String(site.get("index.html")).replace("</title>", ` ${number}</title>`)))
    .set("page.js", Buffer.from(`${site.get("page.js")}\nglobalThis.release = ${number};`));
  return (name) => files.get(name);
}

async function copyHolds(page: Page, number?: number): Promise<void> {
  const copied = () => page.evaluate(async () => (await caches.match("page.js"))?.text());
  while (!(await copied())?.endsWith(number ? `release = ${number};` : "")) await page.waitForTimeout(50);
}

/** Opens the site anew, has it read a file, and checks that its files are all of this release. */
async function assertOpens(page: Page, address: string, number: number): Promise<void> {
  await page.goto(address);
  await state(page, "idle");
  assert.deepEqual([await page.title(), await page.evaluate("release")], [`Hivesmith ${number}`, number]);
  await pick(page, file);
  assert.equal(await script(page), cli(["ddl", file]));
}

hostedTest("after one visit, the site opens and reads files with its host gone", async (page, server) => {
  server.stop();
  await assertOpens(page, server.address, 1);
  await assertOpens(page, `${server.address}index.html?from=bookmark`, 1);
  const stored = await page.evaluate(async () => {
    const copy = await caches.open(String(await caches.keys()));
    return (await copy.keys()).map(({ url }) => url);
  });
  const names = stored.map((address) => address.replace(server.address, "") || "index.html");
  assert.deepEqual([...names, "offline.js"].sort(), [...site.keys()].sort());
});

hostedTest("the next visit shows a new release, which then works offline", async (page, server) => {
  server.answer = release(2);
  await assertOpens(page, server.address, 2);
  await copyHolds(page, 2);
  server.answer = release(3);
  await assertOpens(page, server.address, 3);
  await copyHolds(page, 3);
  server.stop();
  await assertOpens(page, server.address, 3);
});

hostedTest("a release that arrives in part leaves the old copy whole", async (page, server) => {
  const second = release(2);
  server.answer = (name) => (name === "icon.svg" ? 404 : second(name));
  const gaveUp = page.context().serviceWorkers()[0]!.waitForEvent("console");
  await assertOpens(page, server.address, 2);
  assert.match((await gaveUp).text(), /not renewed/);
  server.answer = () => 503;
  await assertOpens(page, server.address, 1);
});

hostedTest("a host that never answers is not waited for", async (page, server) => {
  server.answer = () => new Promise(() => {});
  await assertOpens(page, server.address, 1);
});

pageTest("the proxy's answers are never stored", async (page) => {
  const health = () => page.evaluate(() => fetch("api/health").then(({ status }) => status, () => "unreachable"));
  await copyHolds(page);
  await page.reload();
  assert.equal(await health(), 200);
  served.stop();
  await page.reload();
  await state(page, "idle");
  assert.equal(await health(), "unreachable");
}, () => served.address);
