// Folders, partitions, copies, and tables that exist already.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import type { Page } from "playwright-core";
import { cli, download, drop, openPanel, pageTest, pick, press, script, state, write } from "./harness.ts";

const JSON_SERDE = "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'";

function scriptHas(page: Page, text: string): Promise<void> {
  return page.getByTestId("ddl").filter({ hasText: text }).waitFor();
}

pageTest("dated folders get a range of days, a place, or the recursive form", async (page) => {
  write("loads/incremental/02-01-2020/a.json", '{"id":2}');
  const folder = dirname(dirname(write("loads/full/a.json", '{"id":1}')));
  await drop(page, folder);
  await script(page);
  await page.getByPlaceholder("s3a://bucket").fill("/data/loads");
  await openPanel(page, "Folders");
  assert.match(await page.getByTestId("layout").innerText(), /loads\/\s+\/data\/loads\n[^]*02-01-2020\s+incremental/);

  await page.getByLabel("Day order").selectOption("day-first");
  await page.getByLabel("First day").fill("2020-01-01");
  await page.getByLabel("Last day").fill("2020-01-20");
  await page.getByLabel("Path below the location").fill("eu");
  await scriptHas(page, "/data/loads/eu/incremental/20-01-2020");
  const options = "--location /data/loads --day-order day-first --days 2020-01-01..2020-01-20 --under eu";
  assert.equal(await script(page), cli(["ddl", folder, ...options.split(" ")]));

  await page.getByLabel("Read all subfolders").check();
  await scriptHas(page, "input.dir.recursive=true");
});

pageTest("a pasted URI gives the layout, and a column a partitioned copy", async (page) => {
  await pick(page, write("one.json", '{"id":1,"town":"Bergen"}'));
  await script(page);
  await openPanel(page, "Folders");
  await page.getByLabel("URI of a file").fill("s3a://lake/visits/dt=2020-01-31/part-0.json");
  await scriptHas(page, "LOCATION 's3a://lake/visits';");
  await page.getByLabel("Format", { exact: true }).selectOption("orc");
  await page.getByLabel("Partition a copy by").fill("town");
  await scriptHas(page, "INSERT INTO TABLE `one` PARTITION (`dt`, `town`)");
  await page.getByLabel("Location of the copy").fill("s3a://lake/visits/orc");
  assert.match(await state(page, "failed"), /one inside the other/);
});

pageTest("converted folders come as a zip with the same layout", async (page) => {
  write("arrays/dt=2/a.json", '[{"id":3}]');
  write("arrays/+tmp/a.json", '{"id":');
  await drop(page, dirname(dirname(write("arrays/dt=1/a.json", '[{"id":1},{"id":2}]'))));
  await script(page);
  const zip = write("arrays.zip", (await download(page, "Download arrays.zip")).content);
  const list = "import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); [print(n, z.read(n).decode()) for n in z.namelist()]";
  assert.equal(
    execFileSync("python3", ["-c", list, zip], { encoding: "utf8" }),
    'dt=1/a.jsonl {"id":1}\n{"id":2}\n\ndt=2/a.jsonl {"id":3}\n\n',
  );
});

pageTest("a statement is imported, exported, and migrated once its partitions are given", async (page) => {
  const table = `CREATE TABLE visits (id int, gone string) PARTITIONED BY (dt string) ${JSON_SERDE} LOCATION '/visits'`;
  await press(page, "Migrate a table");
  await page.getByLabel("Statement of the table").fill(table);
  await press(page, "Use this statement");
  assert.match(await script(page), /CREATE EXTERNAL TABLE `visits`/);
  const statement = write("visits.sql", table);
  assert.equal((await download(page, "Export .avsc")).content.toString(), cli(["export", statement]));

  const data = write("new.json", '{"id":5000000000,"town":"Bergen"}');
  await page.getByTestId("more-files").setInputFiles(data);
  await scriptHas(page, "No safe script");
  assert.match(await page.getByTestId("changes").innerText(), /Widened\s+id\s+int\s+bigint\s+Kept\s+gone[^]*Added\s+town/);

  await page.getByLabel("Partitions of the table").fill("dt=1");
  await scriptHas(page, "DROP TABLE");
  assert.equal(await script(page), cli(["migrate", "--from", statement, data, "--partitions", write("list", "dt=1")]));

  await press(page, "Remove the statement");
  await scriptHas(page, "CREATE EXTERNAL TABLE `new`");
});
