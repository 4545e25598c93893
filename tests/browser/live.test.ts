// The live panels, through the proxy, on a real Hive 4.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { after, before } from "node:test";
import type { Page } from "playwright-core";
import { OPEN_PANEL, assertAccessible } from "./axe.ts";
import { Cluster, PASSWORD } from "./cluster.ts";
import { download, drop, lines, openPanel, pageTest, press, script, state, write } from "./harness.ts";

const cluster = new Cluster();
before(() => cluster.start(), { timeout: 300_000 });
after(() => cluster.stop());

const SLOW = "SELECT count(reflect('java.lang.Thread', 'sleep', n)) FROM (SELECT explode(array(600000L)) AS n) t";

function liveTest(name: string, body: (page: Page) => Promise<void>): void {
  // A Hive that has just started takes a while over its first statements.
  const patient = (page: Page) => (page.context().setDefaultTimeout(90_000), body(page));
  pageTest(name, patient, () => cluster.address);
}

function order(id: number): object {
  return { id, note: id === 0 ? "=1+1 <b>" : "plain", buyer: { name: "Åse", tags: ["a"] } };
}

async function submit(page: Page, sql: string): Promise<void> {
  await page.getByLabel("SQL", { exact: true }).fill(sql);
  await page.keyboard.press("Control+Enter");
}

function outcomes(page: Page): Promise<string[]> {
  return page.getByTestId("steps").locator("strong").allInnerTexts();
}

function outcome(page: Page, words: string): Promise<void> {
  return page.locator(`[data-outcome="${words}"]`).last().waitFor();
}

async function verify(page: Page): Promise<string> {
  await openPanel(page, "Verify");
  await press(page, "Verify on my cluster");
  await page.getByTestId("verdict").getByText(/Verified|Not verified/).waitFor();
  return page.getByTestId("verdict").innerText();
}

function setLocation(page: Page, folder: string): Promise<void> {
  return page.getByLabel(/^Location/).first().fill(`file://${folder}`);
}

function entry(page: Page, name: string): Promise<void> {
  return page.locator(".catalog-row").getByText(name, { exact: true }).click();
}

pageTest("without the proxy, the panels say how to start it and call nothing", async (page) => {
  page.on("request", (request) => assert.doesNotMatch(request.url(), /\/api\//));
  await press(page, "Browse a cluster");
  await page.getByText("hivesmith serve --hive").waitFor();
});

liveTest("a dropped file is verified, made into a table and queried", async (page) => {
  const answers: string[] = [];
  page.on("response", (response) => response.text().then((text) => answers.push(text), () => {}));
  // The list of servers is asked for as the page loads, so it loads again.
  await page.goto("about:blank");
  await page.goto(cluster.address);
  await state(page, "idle");
  const folder = dirname(write("cluster/orders/all.json", lines(250, order)));
  await drop(page, write("orders.json", lines(3, order)));
  await state(page, "done");
  await setLocation(page, folder);
  assert.match(await verify(page), /Verified.* 250 records in 1 file/);

  write("cluster/orders/odd.json", '{"id": "n/a", "late": true}\n');
  const verdict = await verify(page);
  assert.match(verdict, /"n\/a" was read as 0 in bigint.*odd.json:1/);
  assert.match(verdict, /Key that the table lacks\s+late/);
  await assertAccessible(page, OPEN_PANEL);
  assert.deepEqual(cluster.sql("SHOW DATABASES"), ["default"]);

  await openPanel(page, "Cluster");
  await press(page, "Take the script");
  await outcome(page, "Not run");
  assert.deepEqual(cluster.sql("SHOW TABLES"), []);
  await press(page, "Run 1 statement");
  await outcome(page, "Done");

  await submit(page, "SELECT id - 1 AS id, note, buyer FROM orders WHERE note IS NOT NULL");
  await outcome(page, "Over 100 rows");
  const first = page.getByTestId("rows").locator("tbody tr").first();
  await first.locator("summary").click();
  assert.match(await first.innerText(), /=1\+1 <b>[^]*\n {2}"name":"Åse",\n/);
  await entry(page, "default");
  await assertAccessible(page, OPEN_PANEL);
  await press(page, "Next");
  await page.getByText("101–200 of more").waitFor();
  const csv = (await download(page, "Export CSV")).content.toString().split("\r\n");
  assert.deepEqual([csv.length, csv[1]], [252, `-1,"'=1+1 <b>","{""name"":""Åse"",""tags"":[""a""]}"`]);

  assert.ok(!page.url().includes("token"));
  assert.ok(answers.join().includes("127.0.0.1:"), "the list of servers was seen");
  assert.ok(!answers.join().includes(PASSWORD), "no answer holds the password");
});

liveTest("a sample from the cluster is a source, and so is a live table", async (page) => {
  write("cluster/visits/day=01/a.json", lines(5, order));
  const folder = dirname(dirname(write("cluster/visits/day=02/a.json", lines(5, (id) => ({ id, "a.b": id })))));
  await press(page, "Browse a cluster");
  await openPanel(page, "Verify");
  await setLocation(page, folder);
  await press(page, "Take a sample as source");
  const made = await script(page);
  assert.match(made, /10 records in 2 files[^]*`visits_raw`[^]*PARTITIONED BY \(`day` string\)[^]*CREATE VIEW `visits`/);
  cluster.sql(made);
  await press(page, "Profile everything");
  await page.getByText("cluster.profile").first().waitFor();
  assert.equal((await script(page)).replace(/^--.*\n/gm, ""), made.replace(/^--.*\n/gm, ""));

  await page.reload();
  await state(page, "idle");
  await drop(page, write("more.json", '{"id": 1, "a.b": 2, "fresh": true}\n'));
  await state(page, "done");
  await openPanel(page, "Cluster");
  await press(page, "Refresh");
  await entry(page, "default");
  await entry(page, "visits");
  await page.locator(".catalog-row").getByText("buyer").waitFor();
  await press(page, "Migrate to my files");
  await page.getByTestId("ddl").getByText("REPLACE", { exact: true }).waitFor();
  cluster.sql(await script(page));
  assert.equal(cluster.sql("SELECT fresh FROM visits").length, 10);

  await entry(page, "visits_raw");
  await press(page, "Open as source");
  await page.getByText("visits_raw.sql").first().waitFor();
  assert.match(await script(page), /CREATE EXTERNAL TABLE `default`.`visits_raw`/);
});

liveTest("a database of 5,000 tables loads when it is opened, and shows only those in sight", async (page) => {
  const tables = Array.from({ length: 5000 }, (_, index) => ({ name: `table_${index}`, kind: "TABLE" }));
  let listings = 0;
  // Hive takes minutes to make so many.
  await page.route("**/catalog", (route) =>
    route.request().postDataJSON().database ? (listings++, route.fulfill({ json: tables })) : route.continue(),
  );
  await press(page, "Browse a cluster");
  await entry(page, "default");
  await page.getByText("5,000 tables").waitFor();
  assert.ok(listings === 1 && (await page.locator(".catalog-row").count()) < 100);
  await page.getByLabel("Find a table").fill("_4999");
  await page.getByText("table_4999").waitFor();
});

liveTest("a script stops at its failure, and a statement can be cancelled", async (page) => {
  await press(page, "Browse a cluster");
  await submit(page, "SELECT 1; SELECT * FROM absent; SELECT 3");
  await press(page, "Run 3 statements");
  await page.getByRole("alert").getByText("Table not found 'absent'").first().waitFor();
  assert.deepEqual(await outcomes(page), ["1 row", "Failed", "Not run"]);

  await submit(page, SLOW);
  await outcome(page, "Running");
  await page.getByText("Log", { exact: true }).click();
  await page.locator(".log pre").getByText("Hive-on-MR").waitFor();
  await press(page, "Cancel");
  await outcome(page, "Cancelled");
});

liveTest("a killed server gives errors and no short result, and the page reconnects", async (page) => {
  const querying = await page.context().newPage();
  await querying.goto(cluster.address);
  for (const tab of [page, querying]) await press(tab, "Browse a cluster");
  await submit(page, "SELECT posexplode(split(space(999), ' '))");
  await outcome(page, "Over 100 rows");
  await submit(querying, SLOW);
  await querying.locator(".log").waitFor();

  await cluster.killHive();
  page.on("download", () => assert.fail("a part of the result was exported"));
  await press(page, "Export CSV");
  for (const tab of [page, querying]) await tab.getByRole("alert").getByText("the server closed it").waitFor();
  assert.equal(await page.getByTestId("extent").innerText(), "1–100 of more");
  assert.deepEqual(await outcomes(querying), ["Unknown"]);

  await cluster.startHive();
  await submit(page, "SELECT 'back'");
  await page.getByTestId("rows").getByText("back").waitFor();
  await press(page, "Refresh");
  await entry(page, "default");
  await page.getByText("0 tables").waitFor();
});
