// Conversions hold the edits, and never leave half a file.

import assert from "node:assert/strict";
import { choose, field, preview } from "./designer.ts";
import { download, lines, openPanel, pageTest, pick, press, script, write } from "./harness.ts";

pageTest("a misfit stops the run or goes to the rejects, and the Avro file converts back", async (page) => {
  await pick(page, write("sizes.json", lines(3, (index) => ({ size: index === 1 ? 2 ** 40 : index }))));
  await choose(page, "size");
  await field(page, "Type").fill("int");
  await field(page, "Name").fill("bytes");
  await openPanel(page, "Convert");
  let downloads = 0;
  page.on("download", () => downloads++);
  await press(page, "Convert and download");
  await page.getByTestId("converted").getByText(/sizes\.json, line 2: .*1099511627776/).waitFor();

  await field(page, "Set misfits aside, in a rejects file").check();
  const avro = await download(page, "Convert and download");
  const { line, record } = JSON.parse((await download(page, "Download the rejects")).content.toString());
  assert.deepEqual([downloads, avro.name, line, record], [2, "sizes.avro", 2, { size: 2 ** 40 }]);

  await press(page, "New project");
  await pick(page, write(avro.name, avro.content));
  assert.match(await script(page), /STORED AS AVRO/);
  assert.equal(await page.getByRole("button", { name: "Download the rejects" }).count(), 0);
  assert.equal((await download(page, "Convert and download")).content.toString(), '{"bytes":0}\n{"bytes":2}\n');
  await openPanel(page, "Preview");
  assert.deepEqual(await preview(page), [["bytes int"], ["0"], ["2"]]);
});
