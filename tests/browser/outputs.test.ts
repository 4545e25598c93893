// What the user takes away: the script, and the files that go with it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { preview } from "./designer.ts";
import { cli, download, lines, openPanel, pageTest, pick, press, script, site, state, write } from "./harness.ts";
import { NASTY_RECORD, NASTY_TEXTS } from "./nasty.ts";

test("the site is under 1.2 MB gzipped", () => {
  const bytes = [...site.values()].reduce((sum, content) => sum + gzipSync(content).length, 0);
  assert.ok(site.has("page_bg.wasm") && bytes < 1_200_000, `${bytes} bytes`);
});

pageTest("settings reach the script, which is copied and downloaded as it is", async (page) => {
  const file = write("items.json", '{"id":1,"tags":["é"]}\n');
  await pick(page, file);
  await page.getByRole("textbox", { name: "Table" }).fill("shop.");
  assert.match(await state(page, "failed"), /is not a table name/);
  await page.getByRole("textbox", { name: "Table" }).fill("shop.goods");
  await page.getByRole("textbox", { name: "Location" }).fill("/data/goods");
  await page.getByLabel("Engine").selectOption("spark");
  const expected = cli(["ddl", file, "--table=shop.goods", "--location=/data/goods", "--engine=spark"]);
  assert.equal(await script(page), expected);

  await press(page, "Copy");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), expected);
  assert.deepEqual(await download(page, "Download"), { name: "goods.sql", content: Buffer.from(expected) });
});

pageTest("a finding's fix reads again, and the converted file is the command's", async (page) => {
  const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, text: "é".repeat(200) }));
  const file = write("page.json", JSON.stringify({ total: rows.length, rows }, null, 1));
  await pick(page, file);
  await press(page, "Take the records from rows");
  assert.equal(await script(page), cli(["ddl", file, "--records=rows"]));

  const { content } = await download(page, "Download page.jsonl");
  assert.ok(content.toString() === cli(["convert", file, "--records=rows", "--to=jsonl", "--output=-"]));
  await page.getByText("Wrote 30,000 records").waitFor();
});

pageTest("a long script is whole, and is coloured where it is scrolled to", async (page) => {
  const record = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`column_${index}`, index]));
  const file = write("wide.json", lines(2, () => record));
  await pick(page, file);
  await script(page);
  await page.getByTestId("ddl").evaluate((text) => text.scrollTo(0, text.scrollHeight));
  await page.locator(".identifier", { hasText: "column_4999" }).first().waitFor();
  assert.equal(await script(page), cli(["ddl", file]));
});

pageTest("markup in names, keys and values stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  const record = { [markup]: markup, ...NASTY_RECORD };
  const file = write(`${markup}.json`, lines(2, () => record));
  await pick(page, file);
  assert.equal(await script(page), cli(["ddl", file]));
  for (const place of [page.getByTestId("sources"), page.getByRole("tree"), page.getByTestId("findings")]) {
    assert.ok((await place.textContent())?.includes(markup));
  }
  await openPanel(page, "Preview");
  const [, cells] = await preview(page);
  assert.deepEqual(cells?.toSorted(), NASTY_TEXTS.map((text) => text.replace("\n", "↵")).toSorted());
  assert.equal(await page.locator("main :is(img, script, b)").count(), 0);
});
