// Whatever goes wrong, the page says so and still works.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { cli, lines, pageTest, pick, press, script, state, withheld, write } from "./harness.ts";

const small = write("small.json", '{"fine":true}\n');
/** 40 GB once unpacked, so that no machine ends it before a test steps in. */
const endless = write("endless.json.gz", Buffer.concat(Array(4000).fill(gzipSync('{"seen":1}\n'.repeat(900_000)))));

async function assertStillWorks(page: Page): Promise<void> {
  await pick(page, small);
  assert.equal(await script(page), cli(["ddl", small]));
}

function endOfAWorker(page: Page): Promise<unknown> {
  return Promise.race(page.workers().map((worker) => new Promise((done) => worker.once("close", done))));
}

pageTest("the tree fills in while reading, and Cancel gives a script that says it is partial", async (page) => {
  await pick(page, endless);
  await page.getByRole("treeitem", { name: "seen" }).waitFor();
  assert.match(await state(page, "reading"), /B of .*B\/s/);
  await press(page, "Cancel");
  assert.match(await script(page), /only the first.*`seen`/s);
  assert.match(await state(page, "done"), /Stopped early/);
  await assertStillWorks(page);
});

pageTest("new files end the read of the old ones", async (page) => {
  await pick(page, endless);
  await page.getByRole("treeitem", { name: "seen" }).waitFor();
  const ended = endOfAWorker(page);
  await assertStillWorks(page);
  await ended;
  assert.equal(await script(page), cli(["ddl", small]));
});

pageTest("a conversion can be cancelled", async (page) => {
  const document = gzipSync(`{\n${" ".repeat(9_000_000)}"seen":1}\n`);
  await pick(page, write("indented.json.gz", Buffer.concat(Array(4000).fill(document))));
  await page.getByRole("treeitem", { name: "seen" }).waitFor();
  await press(page, "Cancel");
  await press(page, "Download indented.jsonl");
  await page.getByTestId("conversion").getByText(/B\/s/).waitFor();
  const ended = endOfAWorker(page);
  await press(page, "Cancel");
  await ended;
  await assertStillWorks(page);
});

pageTest("a damaged file is named, with the cause", async (page) => {
  await pick(page, small, write("cut.json.gz", gzipSync(lines(9000, (id) => ({ id }))).subarray(0, 2000)));
  assert.match(await state(page, "failed"), /cut\.json\.gz.*cut off/);
  assert.equal(await page.getByTestId("ddl").textContent(), "");
  await assertStillWorks(page);
});

pageTest("a changed byte in a large packed file is found, though it is still JSON", async (page) => {
  const packed = gzipSync(lines(700_000, (id) => ({ id })), { level: 0 });
  packed.write("7", packed.indexOf('{"id":345678}') + 6);
  await pick(page, write("changed.json.gz", packed));
  assert.match(await state(page, "failed"), /changed\.json\.gz.*damaged/);
});

pageTest("a file that has gone is not taken for an empty one", async (page) => {
  const file = write("gone.json", '{"a":1}\n');
  await pick(page, small, file);
  await script(page);
  rmSync(file);
  await page.getByLabel("Read as").selectOption("json");
  assert.match(await state(page, "failed"), /gone\.json.*changed, moved or locked/);
  await assertStillWorks(page);
});

pageTest("a worker that dies is replaced", async (page) => {
  await assertStillWorks(page);
  // The next attempt to copy from a file throws, in the middle of a task.
  const sabotage = "void (Uint8Array.prototype.subarray = null)";
  await Promise.all(page.workers().map((worker) => worker.evaluate(sabotage)));
  await pick(page, small);
  assert.match(await state(page, "failed"), /worker that reads the files stopped/);
  await press(page, "Read again");
  assert.equal(await script(page), cli(["ddl", small]));
});

pageTest("a worker that cannot load is reported", async (page) => {
  withheld.add("start-worker.js");
  await page.reload();
  await pick(page, small);
  assert.match(await state(page, "failed"), /worker that reads the files stopped/);
});
