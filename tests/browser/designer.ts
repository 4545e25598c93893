// Steps in the designer that several test files share.

import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { cli, download, script, write } from "./harness.ts";

/** Selects the first row of the tree with this name. */
export function choose(page: Page, name: string): Promise<void> {
  return page.getByRole("treeitem").filter({ hasText: new RegExp(`^${name}`) }).first().click();
}

export function field(page: Page, label: string): Locator {
  return page.getByLabel(label, { exact: true });
}

/** Saves the project, and gives its path. */
export async function save(page: Page): Promise<string> {
  const { name, content } = await download(page, "Save project");
  return write(name, content);
}

/** The command makes the page's script from the page's project. */
export async function assertCommandAgrees(page: Page, file: string): Promise<void> {
  const project = await save(page);
  await page.getByTestId("counting").waitFor({ state: "hidden" });
  assert.equal(await script(page), cli(["ddl", file, "--project", project]));
}

/** The preview's headings, and then its rows. */
export async function preview(page: Page): Promise<string[][]> {
  await page.getByTestId("preview").waitFor();
  const rows = await page.getByTestId("preview").getByRole("row").all();
  return Promise.all(rows.map((row) => row.locator("th, td").allTextContents()));
}
