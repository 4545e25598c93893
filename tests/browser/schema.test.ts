// Finding one's way in the schema, and seeing why a path has its type.

import assert from "node:assert/strict";
import { cli, lines, pageTest, pick, press, script, write } from "./harness.ts";

pageTest("a selected path shows its evidence and marks its place in the script", async (page) => {
  const codes = ['"code":12345678901234567890123', '"code":"x"', '"code":null', '"other":1'];
  const file = write("codes.json", codes.map((code) => `{"code":1,"item":{${code}}}\n`).join(""));
  await pick(page, file);
  await page.getByRole("treeitem", { name: "code" }).last().click();

  const kinds = await page.getByTestId("evidence").getByRole("listitem").allTextContents();
  assert.equal(kinds.length, 4);
  assert.match(kinds.join("\n"), /^string1 · 25%"x".*line 2\ninteger.*12345678901234567890123.*line 1\nnull.*line 3\nabsent1/);
  const upToMark = await page.locator(".marked mark").evaluate((mark) => {
    const range = new Range();
    range.setStartBefore(mark.closest("pre") ?? mark);
    range.setEndAfter(mark);
    return range.toString();
  });
  assert.match(upToMark, /`item` struct<\s*`code`$/);
  assert.equal(await script(page), cli(["ddl", file]));
});

pageTest("a mark inside an Avro schema leaves the colours of what follows", async (page) => {
  await page.getByRole("button", { name: "Avro that drifted" }).click();
  await page.getByRole("treeitem", { name: "fax" }).click();
  assert.equal(await page.locator(".marked .literal mark").textContent(), '"fax"');
  await page.locator(".keyword", { hasText: "ALTER" }).first().waitFor({ state: "attached" });
});

pageTest("a search among 5,000 paths is walked by keyboard", async (page) => {
  const group = Object.fromEntries(Array.from({ length: 49 }, (_, index) => [`field_${index}`, index]));
  const record = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`group_${index}`, group]));
  await pick(page, write("wide.json", lines(2, () => record)));
  await page.getByText("5,000 paths").waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("9.FIELD_48");
  await page.getByText("10 of 5,000").waitFor();
  assert.equal(await page.getByRole("treeitem").count(), 20);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "group_19.field_48" }).waitFor();
  const [mark, pane] = await Promise.all([page.locator("mark").boundingBox(), page.getByTestId("ddl").boundingBox()]);
  assert.ok(mark && pane && mark.y > pane.y && mark.y < pane.y + pane.height);
});

pageTest("undo takes back what was typed in one step, and redo brings it again", async (page) => {
  const file = write("items.json", '{"rows":[{"id":1}]}\n');
  await pick(page, file);
  await page.getByRole("textbox", { name: "Table" }).pressSequentially("goods");
  await page.getByLabel("Records path").fill("rows");
  await page.keyboard.press("Enter");
  assert.equal(await script(page), cli(["ddl", file, "--table=goods", "--records=rows"]));
  await press(page, "Undo");
  assert.equal(await script(page), cli(["ddl", file, "--table=goods"]));
  await page.keyboard.press("ControlOrMeta+Z");
  assert.equal(await script(page), cli(["ddl", file]));
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await press(page, "Redo");
  assert.equal(await script(page), cli(["ddl", file, "--table=goods", "--records=rows"]));
});
