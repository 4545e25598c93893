// Edits reach the script and the preview, and say what they lose.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { assertCommandAgrees, choose, field, preview } from "./designer.ts";
import { lines, openPanel, pageTest, pick, press, script, write } from "./harness.ts";

pageTest("fields are renamed, typed, commented on, lifted, moved and left out at any depth", async (page) => {
  const record = { id: 1, user: { name: "Ada", pin: 1234, home: { city: "Oslo", zip: 150 } }, extra: { a: 1 } };
  const file = write("people.json", lines(2, () => record));
  await pick(page, file);
  await openPanel(page, "Preview");
  await choose(page, "zip");
  await field(page, "Name").fill("postcode");
  await field(page, "Type").pressSequentially("decimal(6, 1)");
  await choose(page, "pin");
  await page.keyboard.press("Delete");
  await choose(page, "city");
  await press(page, "Lift to a column");
  await field(page, "Name").fill("town");
  await field(page, "Comment").pressSequentially("where they live");
  await press(page, "Move up");
  await choose(page, "extra");
  await field(page, "Shape").selectOption("json");
  await choose(page, "id");
  await page.keyboard.press("Alt+ArrowDown");

  const [headings, first] = await preview(page);
  assert.deepEqual(headings, ["user struct", "id bigint", "town string", "extra string"]);
  assert.deepEqual(first, ['{"name":"Ada","home":{"city":"Oslo","postcode":150.0}}', "1", "Oslo", '{"a":1}']);
  assert.match(await script(page), /COMMENT 'where they live'/);
  await assertCommandAgrees(page, file);

  await choose(page, "pin");
  await page.getByTestId("consequences").getByRole("button", { name: "Bring it back" }).click();
  assert.match((await preview(page))[1]?.[0] ?? "", /"pin":1234/);
});

pageTest("one field feeds several columns, each through its transform", async (page) => {
  const file = write("plays.json", lines(3, (index) => ({ code: index + 1, at: 86_400_000, day: "31/01/2026", price: "1.234,5" })));
  await pick(page, file);
  await openPanel(page, "Preview");
  await choose(page, "code");
  await press(page, "Add a second column");
  await field(page, "Name").fill("sound");
  await field(page, "Transform").selectOption("labels");
  const labels = { "Code 1": "1", "Label 1": "Bang", "Code 2": "2", "Label 2": "Fizzle", Otherwise: "Unknown" };
  for (const [label, text] of Object.entries(labels)) await field(page, label).fill(text);
  for (const [name, transform] of Object.entries({ at: "millis", price: "comma", day: "pattern" })) {
    await choose(page, name);
    await field(page, "Transform").selectOption(transform);
  }
  await field(page, "Pattern").fill("dd/MM/yyyy");

  const [headings = [], ...rows] = await preview(page);
  const column = (heading: string): unknown[] => rows.map((row) => row[headings.indexOf(heading)]);
  assert.deepEqual(column("sound string"), ["Bang", "Fizzle", "Unknown"]);
  assert.deepEqual(column("code bigint"), ["1", "2", "3"]);
  assert.match(String(column("at timestamp")[0]), /^1970-01-02 00:00:00/);
  assert.deepEqual([column("day date")[0], column("price double")[0]], ["2026-01-31", "1234.5"]);
  await assertCommandAgrees(page, file);
});

pageTest("a type that loses values says how many, and one click takes it back", async (page) => {
  await pick(page, write("sizes.json", lines(8000, (index) => ({ size: index % 1000 === 999 ? 2 ** 40 : index }))));
  const before = await script(page);
  await choose(page, "size");
  await field(page, "Type").fill("integer-ish");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").filter({ hasText: "is not a type" }).waitFor();
  await field(page, "Type").fill("int");
  const consequences = page.getByTestId("consequences");
  await consequences.getByText(/^size8 of 8,000 values would be NULL.*line 1,?000/).waitFor();
  await consequences.getByRole("button", { name: "Take it back" }).click();
  assert.equal(await script(page), before);
  assert.equal(await field(page, "Type").inputValue(), "");
});

pageTest("a count can be cancelled, and the bound stays", async (page) => {
  const member = gzipSync('{"size":1}\n{"size":9999999999}\n'.repeat(100_000));
  await pick(page, write("endless.json.gz", Buffer.concat(Array(4000).fill(member))));
  await page.getByRole("treeitem", { name: "size" }).waitFor();
  await press(page, "Cancel");
  await choose(page, "size");
  await field(page, "Type").fill("int");
  await press(page, "Count exactly");
  await page.getByTestId("counting").getByText(/B\/s/).waitFor();
  await press(page, "Cancel");
  await page.getByRole("button", { name: "Count exactly" }).waitFor();
  assert.match(await page.getByTestId("consequences").innerText(), /Up to [\d,]+ of/);
});

pageTest("options and rules for the whole table", async (page) => {
  const file = write("prices.json", '{"price":1.5,"code":1}\n{"price":2.25,"code":"x"}\n');
  await pick(page, file);
  await field(page, "Engine").selectOption("hive3");
  await openPanel(page, "Options");
  await page.getByRole("combobox", { name: "SerDe" }).fill("openx");
  await field(page, "Jars to add").fill("hdfs:///lib/openx.jar");
  await field(page, "Database").fill("shop");
  await field(page, "IF NOT EXISTS").check();
  for (const [group, key] of [["SerDe properties", "dots.in.keys"], ["Table properties", "audited"]] as const) {
    await page.getByRole("group", { name: group }).getByLabel("Key 1").fill(key);
    await page.getByRole("group", { name: group }).getByLabel("Value 1").fill("true");
  }
  await field(page, "Every double as").fill("decimal(18,4)");
  await field(page, "Order of columns").selectOption("name");
  const text = await script(page);
  assert.match(text, /ADD JAR hdfs:.*IF NOT EXISTS `shop`\..*org\.openx.*'dots.in.keys' = 'true'.*'audited' = 'true'/s);
  assert.match(text, /`code`.*decimal\(18,4\)/s);
  await assertCommandAgrees(page, file);

  await field(page, "Paths with mixed kinds").selectOption("columns");
  assert.equal(await page.getByRole("treeitem", { name: "code" }).count(), 2);
});

pageTest("the records are taken from a path, and a column partitions a copy", async (page) => {
  const file = write("pages.json", lines(2, () => ({ rows: [{ id: 1, land: "no" }] })));
  await pick(page, file);
  await field(page, "Format").selectOption("parquet");
  await choose(page, "rows");
  await press(page, "Take the records from here");
  await script(page);
  await choose(page, "land");
  await field(page, "Partition by it").check();
  assert.match(await script(page), /PARTITIONED BY \(`land` string\)/);
  await assertCommandAgrees(page, file);
});
