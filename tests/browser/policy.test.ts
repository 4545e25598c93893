// The Content-Security-Policy keeps the page from reaching any other origin.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { CLI, SITE, browser, site, state } from "./harness.ts";
import { host, proxy } from "./hosting.ts";

const reached: string[] = [];
const [other, plain, served] = await Promise.all([
  host((name) => void reached.push(name)),
  host((name) => site.get(name)),
  proxy(CLI, "--site", SITE),
]);
after(() => [other, plain, served].forEach((server) => server.stop()));

/** Adds what a careless change might, and gives the directives that refused it. */
function refusals(page: Page): Promise<string[]> {
  return page.evaluate((address) => {
    const markup = `<base href="${address}"><img src="${address}"><link rel="stylesheet" href="${address}">
      <iframe src="${address}"></iframe><script src="${address}"></script><form action="${address}"></form>`;
    const directives = new Set<string>();
    return new Promise<string[]>((done) => {
      document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
        if (directives.add(effectiveDirective).size === 7) done([...directives].sort());
      });
      document.body.append(document.createRange().createContextualFragment(markup));
      fetch(address).catch(() => document.querySelector<HTMLFormElement>("form[action]")!.submit());
    });
  }, other.address);
}

for (const [name, { address }] of Object.entries({ "a host that sends no header": plain, "the proxy": served })) {
  test(`from ${name}, the page can reach no other origin`, { timeout: 60_000 }, async (context) => {
    const page = await browser.newPage();
    context.after(() => page.close());
    await page.goto(address);
    await state(page, "idle");
    const expected = ["base-uri", "connect-src", "form-action", "frame-src", "img-src", "script-src-elem", "style-src-elem"];
    assert.deepEqual(await refusals(page), expected);
    assert.deepEqual(reached, []);
  });
}

test("the proxy sends the page's own policy with every file, which binds the workers too", async () => {
  const [, policy] = /content="(default-src .*?)"/.exec(String(site.get("index.html"))) ?? [];
  for (const name of site.keys()) {
    const { headers } = await fetch(new URL(name, served.address), { method: "HEAD" });
    assert.equal(headers.get("content-security-policy"), `${policy}; frame-ancestors 'none'`, name);
  }
});
