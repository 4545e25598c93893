// A project outlives the tab and the data that it was made with.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { choose, field, save } from "./designer.ts";
import { cli, drop, pageTest, pick, press, script, state, write } from "./harness.ts";

const march = write("march/sales.json", '{"rows":[{"id":1,"buyer":"Ada Quill"}]}\n');
const april = write("april/sales.json", '{"rows":[{"id":2,"coupon":true}]}\n');

pageTest("edits survive a reload, and New project ends them", async (page) => {
  await pick(page, march);
  await field(page, "Records path").fill("rows");
  await page.keyboard.press("Enter");
  await choose(page, "buyer");
  await field(page, "Name").fill("customer");
  const edited = await script(page);
  assert.match(edited, /`customer`/);

  await page.reload();
  await page.getByTestId("kept").getByText("the records path rows and 1 edit").waitFor();
  await pick(page, march);
  assert.equal(await script(page), edited);
  await press(page, "New project");
  assert.equal(await script(page), cli(["ddl", march]));
  await press(page, "Undo");
  assert.equal(await script(page), edited);
});

pageTest("a saved project applies to new data, and what no longer fits is reported", async (page) => {
  await pick(page, march);
  await choose(page, "rows");
  await press(page, "Take the records from here");
  await choose(page, "buyer");
  await field(page, "Name").fill("customer");
  const project = await save(page);
  assert.doesNotMatch(readFileSync(project, "utf8"), /Ada Quill/);
  await press(page, "New project");

  await drop(page, april, project);
  await page.getByTestId("drift").getByText("coupon", { exact: true }).waitFor();
  assert.equal(await script(page), cli(["ddl", april, "--project", project]));
  assert.match(await script(page), /`customer`/);
  await press(page, "Accept the new schema");
  await page.getByTestId("drift").waitFor({ state: "hidden" });
  cli(["check", "--project", await save(page), april]);
});

pageTest("a project can come before its data, and a broken one changes nothing", async (page) => {
  const project = write("own.json", '{"hivesmith_project": 1, "table": "own", "read": {"records": "rows"}}');
  await pick(page, project);
  await page.getByTestId("kept").waitFor();
  await state(page, "idle");
  await pick(page, march);
  const expected = cli(["ddl", march, "--project", project]);
  assert.equal(await script(page), expected);

  await page.getByTestId("project").setInputFiles(write("broken.json", '{"hivesmith_project": 1,\n"engine": "x"}'));
  await page.getByTestId("notice").getByText("broken.json, line 2").waitFor();
  assert.equal(await script(page), expected);
});
