// The download of a SerDe project.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { cli, download, pageTest, press, script, write } from "./harness.ts";

function filesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name));
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length), readFileSync(path, "utf8")]));
}

pageTest("declared fields give the same project as the command does", async (page) => {
  const fields = "userId bigint\n\ntags array<string>";
  await press(page, "Write a SerDe");
  await page.getByLabel("Fields of a record").fill(fields);
  await press(page, "Use these fields");
  await script(page);

  await page.getByLabel("SerDe class").fill("Plays");
  await press(page, "Download the project");
  await page.getByText("is not a Java class with its package").waitFor();

  await page.getByLabel("SerDe class").fill("fm.last.PlaysSerDe");
  const { name, content } = await download(page, "Download the project");
  const zip = write(name, content);
  execFileSync("python3", ["-m", "zipfile", "--extract", zip, dirname(zip)]);
  const expected = join(dirname(zip), "expected");
  cli(["serde", "--fields", fields, "--class", "fm.last.PlaysSerDe", "--output", expected]);
  assert.match(filesIn(expected)["/src/main/java/fm/last/Field.java"] ?? "", /USER_ID\("userId"\),\n {2}TAGS/);
  assert.deepEqual(filesIn(join(dirname(zip), "records-serde")), filesIn(expected));
});
