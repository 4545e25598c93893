// Avro files and schemas: their versions, the verdicts, and the one table over them.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { cli, download, drop, openPanel, pageTest, pick, press, ROOT, script, write } from "./harness.ts";

const SALES = join(ROOT, "examples/sales");

function shows(page: Page, testId: string, text: string | RegExp): Promise<void> {
  return page.getByTestId(testId).filter({ hasText: text }).waitFor();
}

function record(types: Record<string, unknown>): string {
  const fields = Object.entries(types).map(([name, type]) => ({ name, type }));
  return JSON.stringify({ type: "record", name: "R", fields });
}

/** One record, whose only field is the single byte given. */
function avro(name: string, type: string, byte: number): string {
  const text = (it: string) => Buffer.concat([Buffer.of((it.length << 1) | 0x80, it.length >> 6), Buffer.from(it)]);
  const [sync, row] = [Buffer.alloc(16), record({ code: type })];
  const header = [Buffer.from("Obj\x01\x02"), text("avro.schema"), text(row), Buffer.of(0), sync];
  return write(name, Buffer.concat([...header, Buffer.of(2, 2, byte), sync]));
}

pageTest("a mixed folder shows its versions, and fields can be left out or declared renamed", async (page) => {
  await drop(page, SALES);
  assert.equal(await script(page), cli(["ddl", SALES]));
  await openPanel(page, "Evolution");
  await shows(page, "versions", /1\. sales\/full\/part-0\.avro.*3\. sales\/incremental\/21-01-2020/);
  assert.deepEqual(await page.getByRole("row", { name: "fax" }).locator("td").allTextContents(), ["fax", "string", "absent", "absent"]);

  await page.getByLabel("Keep fax").uncheck();
  await page.getByRole("tabpanel", { name: "Evolution" }).getByRole("button", { name: "It was renamed to email" }).click();
  assert.equal(await page.getByLabel("Renamed fields").inputValue(), "mail=email");
  assert.equal(await script(page), cli(["ddl", SALES, "--leave-out", "fax", "--renamed", "mail=email"]));

  await page.getByLabel("Schema URL").fill("hdfs:///schemas/sale.avsc");
  await shows(page, "ddl", "'avro.schema.url' = 'hdfs:///schemas/sale.avsc'");
  const { content } = await download(page, "Download sale.avsc");
  assert.deepEqual(JSON.parse(content.toString()).fields[1], { name: "email", type: "string", aliases: ["mail"] });
});

pageTest("a cure makes the verdicts pass, and the cured schema is a download", async (page) => {
  const state = (...symbols: string[]) => ({ type: "enum", name: "State", symbols });
  const old = write("v9.avsc", record({ state: state("PAID") }));
  await pick(page, write("v10.avsc", record({ state: state("PAID", "REFUNDED"), coupon: ["null", "int"] })), old);
  await script(page);
  await openPanel(page, "Evolution");
  await shows(page, "verdicts", "Avro-compatible: noHive 4 reads it: no");
  await press(page, 'Add "default": null');
  await shows(page, "verdicts", "Avro-compatible: yesHive 4 reads it: yes");
  const cured = write("cured.avsc", (await download(page, "Cured .avsc")).content);
  assert.match(cli(["evolve", old, cured]), /Avro-compatible: yes/);

  await page.getByLabel("Mode").selectOption("forward");
  await page.getByRole("button", { name: "Add REFUNDED to the enum" }).waitFor();
  await press(page, "← Older");
  await shows(page, "versions", /1\. v10\.avsc.*2\. v9\.avsc/);
});

pageTest("a change of unit passes Avro's checker and fails the engine's", async (page) => {
  const time = (unit: string) => record({ at: { type: "long", logicalType: `timestamp-${unit}` } });
  await pick(page, write("a.avsc", time("micros")), write("b.avsc", time("millis")));
  await script(page);
  await openPanel(page, "Evolution");
  await shows(page, "verdicts", "Avro-compatible: yesHive 4 reads it: no");
  await page.getByText("the year 55840").waitFor();
});

pageTest("files in conflict are converted in the page, or get a table each", async (page) => {
  const files = [avro("one.avro", "int", 14), avro("two.avro", "boolean", 1)];
  await pick(page, ...files);
  await script(page);
  const converted = write("converted.avro", (await download(page, "Download one.avro")).content);
  assert.equal(cli(["convert", converted, "--to", "jsonl", "--output", "-"]), '{"code":"7"}\n{"code":"true"}\n');

  await openPanel(page, "Evolution");
  const panel = page.getByRole("tabpanel", { name: "Evolution" });
  await panel.getByText("It is int in one.avro; boolean in two.avro").waitFor();
  await panel.getByRole("button", { name: "Make a table for each group of files" }).click();
  await shows(page, "ddl", "UNION ALL");
  assert.equal(await script(page), cli(["ddl", ...files, "--table-per-group"]));
});
