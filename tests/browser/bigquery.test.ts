// The BigQuery tab: by itself, and through the proxy to the emulator.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { OPEN_PANEL, assertAccessible } from "./axe.ts";
import { assertCommandAgrees, field } from "./designer.ts";
import { CLI, SITE, cli, drop, lines, openPanel, pageTest, press, script, state, write } from "./harness.ts";
import { proxy } from "./hosting.ts";
import { NASTY_RECORD, NASTY_TEXTS } from "./nasty.ts";

const EMULATOR = process.env.HIVESMITH_BIGQUERY;
assert.ok(EMULATOR, "set HIVESMITH_BIGQUERY to the emulator's address, or run ./dev test browser");
const PROJECT = "test-project";
const SERVICE = [`--bigquery-project=${PROJECT}`, `--bigquery-endpoint=${EMULATOR}`];

const served = await proxy(CLI, "--site", SITE, ...SERVICE);
after(() => served.stop());

/** Asks the emulator itself, and not through the code under test. */
function emulator(path: string, body?: object): Promise<Response> {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return fetch(`${EMULATOR}/bigquery/v2/projects/${PROJECT}/${path}`, body && post);
}

async function newDataset(): Promise<string> {
  const datasetId = `d_${randomUUID().slice(0, 8)}`;
  assert.ok((await emulator("datasets", { datasetReference: { projectId: PROJECT, datasetId } })).ok);
  return datasetId;
}

/** Waits until the live section says this. */
function told(page: Page, words: string): Promise<void> {
  const status = page.getByTestId("bigquery-status");
  return status.filter({ hasText: words }).waitFor().catch(async () => assert.fail(await status.innerText()));
}

/** Gives the question that was asked. */
async function answer(page: Page, button: string): Promise<string> {
  const dialog = page.getByRole("dialog", { name: "Confirm" });
  const question = await dialog.innerText();
  await dialog.getByRole("button", { name: button, exact: true }).click();
  return question;
}

async function table(page: Page, testId: string): Promise<string[][]> {
  const rows = await page.getByTestId(testId).locator("tbody tr").all();
  const cells = (row: (typeof rows)[number]) => row.locator("td").evaluateAll((all) => all.map((cell) => cell.getAttribute("title") ?? ""));
  return Promise.all(rows.map(cells));
}

const ORDERS = `{"id": 9007199254740993, "At": "2024-01-02T03:04:05.123456Z", "who": {"name": "O'Hara"}, "grid": [[1, 2], []], "log.level": 0.5}
{"id": 2, "At": "1969-12-31T23:59:59.999999Z", "who": {"name": "Ann"}, "grid": [], "log.level": null}
`;

pageTest("a dropped file becomes a loaded table, a filtered preview and Hive DDL", async (page) => {
  const dataset = await newDataset();
  const resource = () => emulator(`datasets/${dataset}/tables/orders`);
  const file = write("first/orders.json", ORDERS);
  await drop(page, file);
  await state(page, "done");
  await openPanel(page, "BigQuery");
  await press(page, "Enlarge");
  await press(page, "Use the connector");
  await press(page, "Live");
  await press(page, "List datasets");
  await press(page, dataset);
  await press(page, `Put the table in ${dataset}`);

  await press(page, "Create the table");
  await answer(page, "Cancel");
  await told(page, "Nothing was created");
  assert.equal((await resource()).status, 404);
  await press(page, "Create the table");
  assert.match(await answer(page, "Create"), new RegExp(`Create ${PROJECT}.${dataset}.orders in BigQuery, with 5 columns`));
  await told(page, "Created");
  assert.equal(await page.getByTestId("live-diff").textContent(), "The table is as designed.\n");

  for (const outcome of ["Loaded 2 rows", "already loaded"]) {
    await press(page, "Load the data");
    assert.match(await answer(page, "Load"), /Upload 2 records/);
    await told(page, outcome);
  }
  assert.equal((await (await resource()).json()).numRows, "2");

  await press(page, "List datasets");
  await press(page, dataset);
  await press(page, "orders");
  await press(page, "Preview rows");
  await told(page, "2 rows, read free of charge");
  const ann = ["2", "1969-12-31 23:59:59.999999 UTC", '{"name":"Ann"}', "[]", "NULL"];
  assert.deepEqual((await table(page, "bigquery-rows")).sort()[0], ann);

  await page.getByRole("group", { name: "Columns" }).getByLabel("who").uncheck();
  await field(page, "Filter by").fill("who.name");
  await field(page, "Value").fill("O'Hara");
  await press(page, "Preview rows");
  assert.match(await answer(page, "Run the query"), /A dry run says .* at most 1024 MiB[^]*= @value/);
  await told(page, "1 row.");
  const ohara = ["9007199254740993", "2024-01-02 03:04:05.123456 UTC", '[{"value":[1,2]},{"value":[]}]', "0.5"];
  await assertAccessible(page, OPEN_PANEL);
  assert.deepEqual(await table(page, "bigquery-rows"), [ohara]);

  const named = ["--format=bigquery", `--bq-table=${PROJECT}.${dataset}.orders`];
  const designed = await script(page);
  assert.equal(designed, cli(["ddl", file, ...named]));
  assert.equal(cli(["bigquery", "diff", file, ...named, ...SERVICE]), "The table is as designed.\n");
  await press(page, "Import its schema");
  await page.getByTestId("ddl").filter({ hasText: "from the schema" }).waitFor();
  assert.equal((await script(page)).replace(/^--.*/, ""), designed.replace(/^--.*/, ""));
}, () => served.address);

pageTest("new fields are added with a patch, and one that did not take is reported", async (page) => {
  const dataset = await newDataset();
  const who = { name: "who", type: "RECORD", fields: [{ name: "name", type: "STRING" }] };
  const tableReference = { projectId: PROJECT, datasetId: dataset, tableId: "people" };
  assert.ok((await emulator(`datasets/${dataset}/tables`, { tableReference, schema: { fields: [who] } })).ok);
  await drop(page, write("second/people.json", lines(1, () => ({ who: { name: "Ann" }, age: 3 }))));
  await state(page, "done");
  await openPanel(page, "BigQuery");
  await press(page, "Use the legacy handler");
  await field(page, "Project ID").fill(PROJECT);
  await field(page, "Dataset").fill(dataset);
  await press(page, "Live");
  await press(page, "Add the new fields");
  assert.match(await answer(page, "Patch"), /age: Add it as INT64/);
  await told(page, "Made 1 change");
  const { schema } = await (await emulator(`datasets/${dataset}/tables/people`)).json();
  assert.deepEqual(schema.fields.map((it: { name: string }) => it.name), ["who", "age"]);

  // The emulator accepts a nested field, and ignores it.
  await drop(page, write("third/people.json", lines(1, () => ({ who: { name: "Ann", town: "Oslo" }, age: 3 }))));
  await page.getByTestId("ddl").filter({ hasText: "town" }).waitFor();
  await press(page, "Add the new fields");
  await answer(page, "Patch");
  await told(page, "lacks some of its changes");
}, () => served.address);

pageTest("a query whose dry run is over the cap is never sent", async (page) => {
  const dataset = await newDataset();
  const tableReference = { projectId: PROJECT, datasetId: dataset, tableId: "large" };
  await emulator(`datasets/${dataset}/tables`, { tableReference, schema: { fields: [{ name: "n", type: "INTEGER" }] } });
  const calls: string[] = [];
  // The emulator's dry runs always say 0 bytes.
  await page.route("**/api/bigquery", (route) => {
    const [call = ""] = Object.keys(route.request().postDataJSON() ?? {});
    calls.push(call);
    return call === "estimate" ? route.fulfill({ json: 2 ** 31 }) : route.continue();
  });
  for (const button of ["Browse BigQuery", "List datasets", dataset, "large"]) await press(page, button);
  await field(page, "Filter by").fill("n");
  await press(page, "Preview rows");
  await told(page, "over the cap");
  assert.equal(calls.at(-1), "estimate");
}, () => served.address);

pageTest("a schema file shows its types, takes a choice, and has its names checked", async (page) => {
  const fields = [{ name: "at", type: "TIMESTAMP" }, { name: "price", type: "NUMERIC" }];
  const file = write("mail.schema.json", JSON.stringify(fields));
  await drop(page, file);
  assert.equal(await script(page), cli(["ddl", file]));
  assert.equal(await field(page, "Engine").inputValue(), "hive3");
  await field(page, "Format").selectOption("bigquery-legacy");
  await openPanel(page, "BigQuery");
  assert.match(await page.getByTestId("prerequisites").innerText(), /LIST JARS[^]*Storage API[^]*Dataproc[^]*table itself/);

  await field(page, "Project ID").fill("My Shop");
  await field(page, "Project ID").blur();
  assert.match(await state(page, "failed"), /not a BigQuery project ID/);
  await page.getByRole("alert").filter({ hasText: "not a BigQuery project ID" }).first().waitFor();
  await field(page, "Project ID").fill("my-shop");
  await field(page, "Bucket").fill("shop-tmp");
  assert.match(await script(page), /'mapred.bq.temp.gcs.path' = 'gs:\/\/shop-tmp\/tmp'/);

  await press(page, "Types");
  const price = page.getByTestId("type-map").getByRole("row").last();
  assert.match(await price.innerText(), /decimal\(38,9\)\s+bytes \(decimal\(38,9\)\)\s+No/);
  assert.match(await page.getByTestId("sample-query").innerText(), /WHERE `at_micros` >=/);
  await field(page, "BigQuery type of price").selectOption("FLOAT64");
  assert.match(await price.innerText(), /double\s+double\s+Yes/);
  await assertAccessible(page, OPEN_PANEL);
  await assertCommandAgrees(page, file);

  await press(page, "Schema");
  assert.match((await page.getByTestId("bigquery-create").textContent()) ?? "", /`price` FLOAT64/);
  await field(page, "Compare with a table").fill(JSON.stringify(fields));
  assert.match(await page.getByTestId("pasted-diff").innerText(), /ALTER COLUMN `price` SET DATA TYPE FLOAT64/);
  await assertAccessible(page, OPEN_PANEL);
  await field(page, "Engine").selectOption("hive4");
  assert.match(await script(page), /does not\s+(-- )?support Hive 4/);
});

test("nasty keys and descriptions pass through BigQuery's SQL", async () => {
  const dataset = await newDataset();
  const created = async (name: string, content: object): Promise<{ description?: string }[]> => {
    const file = write(`nasty/${name}.json`, JSON.stringify(content));
    const query = cli(["bigquery", "create", file, `--bq-table=${PROJECT}.${dataset}.${name}`]);
    const reply = await emulator("queries", { query, useLegacySql: false });
    assert.ok(reply.ok, `${query}\n${await reply.text()}`);
    return (await (await emulator(`datasets/${dataset}/tables/${name}`)).json()).schema.fields;
  };
  assert.equal((await created("keys", NASTY_RECORD)).length, NASTY_TEXTS.length);
  const described = NASTY_TEXTS.map((description, index) => ({ name: `c${index}`, type: "STRING", description }));
  assert.deepEqual((await created("described", described)).map((it) => it.description), NASTY_TEXTS);
});
