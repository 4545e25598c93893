// Each way of giving data to the page yields the script that the command prints.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT, cli, drop, lines, pageTest, pick, press, script, state, write } from "./harness.ts";

const event = (index: number): object => ({ id: index, at: "2026-03-02T10:00:00Z", user: { name: `u${index}` } });

pageTest("a dropped gzip file", async (page) => {
  const file = write("Web Events.json.gz", gzipSync(lines(5000, event) + '{"late":[1.5]}\n'));
  await drop(page, file);
  assert.equal(await script(page), cli(["ddl", file]));
  assert.match(await script(page), /`late` +array<double>/);
});

pageTest("a file that is large enough to be shared among workers", async (page) => {
  const padding = "x".repeat(400);
  const file = write("large.json", lines(100_000, (index) => ({ padding, [`k${Math.floor(index / 9000)}`]: index })));
  await pick(page, file);
  assert.equal(await script(page), cli(["ddl", file]));
  assert.match(await state(page, "done"), /100,000 records/);
});

pageTest("a packed file that one worker unpacks while others scan", async (page) => {
  const noise = (index: number): string => createHash("sha256").update(String(index)).digest("hex");
  const records = lines(90_000, (index) => ({ noise: noise(index), padding: "x".repeat(60), [`k${index >> 14}`]: 1 }));
  const endings = { late: '{"late":null}\n', long: `{"late":null,"long":"${"x".repeat(5_000_000)}"}\n` };
  // The same script would come from one worker alone, so the buffers that go round are counted.
  await page.evaluate(`{
    const post = Worker.prototype.postMessage;
    window.lent = 0;
    Worker.prototype.postMessage = function (message, moved = []) { lent += moved.length; post.call(this, message, moved); };
  }`);
  for (const [name, ending] of Object.entries(endings)) {
    const file = write(`${name}.json.gz`, gzipSync(records + ending, { level: 1 }));
    await pick(page, file);
    assert.equal(await script(page), cli(["ddl", file]));
    assert.match(await page.getByTestId("findings").innerText(), /json\.gz, line 90001/);
    assert.ok(Number(await page.evaluate("lent")) >= 8);
  }
});

pageTest("a folder, dropped or picked, without its hidden files", async (page) => {
  const folder = dirname(write("logs/_SUCCESS", "no JSON"));
  write("logs/.staging/part.json", '{"hidden":1}\n');
  for (let part = 0; part < 250; part++) write(`logs/part-${part}.json`, `{"id":1,"k${part % 7}":true}\n`);
  const expected = cli(["ddl", folder]);
  assert.match(expected, /250 records in 250 files/);

  await drop(page, folder);
  assert.equal(await script(page), expected);
  await press(page, "Clear");
  await state(page, "idle");
  await page.getByTestId("folder").setInputFiles(folder);
  assert.equal(await script(page), expected);
});

pageTest("a dropped folder with subfolders", async (page) => {
  write("sales/day=2026-03-02/a.json", lines(3, event));
  const folder = join(write("sales/day=2026-03-03/a.json", '{"more":1}\n'), "../..");
  await drop(page, folder);
  assert.equal(await script(page), cli(["ddl", folder]));
});

pageTest("text, in the dialog or pasted onto the page", async (page) => {
  const [typed, pasted] = [lines(3, event), '{"pasted":true}'];
  await press(page, "Paste text");
  await page.getByRole("textbox", { name: "Text to read" }).fill(typed);
  await press(page, "Read");
  assert.equal(await script(page), cli(["ddl", "-"], typed));

  await page.evaluate((text) => navigator.clipboard.writeText(text), pasted);
  await page.keyboard.press("ControlOrMeta+V");
  await page.getByRole("treeitem", { name: "pasted" }).waitFor();
  assert.equal(await script(page), cli(["ddl", "-"], pasted));
});

pageTest("every example", async (page) => {
  const folder = join(ROOT, "examples");
  const scripts = new Set<string>();
  for (const example of await page.locator(".examples button").all()) {
    await example.click();
    scripts.add(await script(page));
    await press(page, "Clear");
    await state(page, "idle");
  }
  const names = ["orders.jsonl", "telemetry.jsonl", "stations.json", "sales"];
  assert.deepEqual(scripts, new Set(names.map((name) => cli(["ddl", join(folder, name)]))));
});

pageTest("files added and removed", async (page) => {
  const [first, second] = [write("a.json", '{"a":1}\n'), write("b.json", '{"b":1}\n')];
  await pick(page, second);
  await script(page);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Add")]);
  await chooser.setFiles(first);
  assert.equal(await script(page), cli(["ddl", first, second]));
  await press(page, "Remove b.json");
  assert.equal(await script(page), cli(["ddl", first]));
});

pageTest("values nested nearly to the limit", async (page) => {
  const file = write("deep.json", `${'{"a":'.repeat(199)}1${"}".repeat(199)}\n`);
  await pick(page, file);
  assert.equal(await script(page), cli(["ddl", file]));
});
