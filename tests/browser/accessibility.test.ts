// Each view passes axe-core in light and dark, and works by keyboard alone. The live views are checked in their own tests.

import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { OPEN_PANEL, assertAccessible } from "./axe.ts";
import { choose, field } from "./designer.ts";
import { pageTest, pick, press, script, state, write } from "./harness.ts";

function example(page: Page, title: string): Locator {
  return page.locator(".examples button", { hasText: title });
}

pageTest("axe: the opening screen, the paste dialog and a failure", async (page) => {
  await assertAccessible(page);
  await press(page, "Paste text");
  await assertAccessible(page, "dialog[open]");
  await page.keyboard.press("Escape");
  await pick(page, write("bad.json", "no JSON"));
  await state(page, "failed");
  await assertAccessible(page);
});

pageTest("axe: the workbench and every panel", async (page) => {
  const checked = new Set<string>();
  for (const [title, column] of [["Avro that drifted", "mail"], ["API response", "stations"]] as const) {
    await example(page, title).click();
    await script(page);
    await choose(page, column);
    await assertAccessible(page);
    for (const tab of await page.getByRole("tab").all()) {
      const name = await tab.evaluate((button) => String(button.firstChild?.textContent));
      if (checked.has(name)) continue;
      checked.add(name);
      await tab.click();
      if (name === "Preview") await page.getByTestId("preview").waitFor();
      await assertAccessible(page, OPEN_PANEL);
    }
    await press(page, "Clear");
  }
  assert.equal(checked.size, await page.getByRole("tab", { includeHidden: true }).count());
});

function focused(page: Page, target: Locator): Promise<void> {
  return target.and(page.locator(":focus")).waitFor();
}

/** Presses a key until the target has the focus. Each stop on the way must be in sight, with a ring. */
async function walk(page: Page, key: string, target: Locator, mostPresses = 25): Promise<void> {
  for (let presses = 0; presses < mostPresses; presses++) {
    await page.keyboard.press(key);
    const unseen = await page.evaluate(() => {
      const holder = document.activeElement!;
      const stop = document.getElementById(holder.getAttribute("aria-activedescendant") ?? "") ?? holder;
      const { left, right, top, bottom } = stop.getBoundingClientRect();
      const isInSight = right > 0 && left < innerWidth && bottom > 0 && top < innerHeight;
      const { outlineStyle, opacity } = getComputedStyle(stop);
      return isInSight && outlineStyle !== "none" && opacity !== "0" ? "" : stop.outerHTML.slice(0, 200);
    });
    assert.equal(unseen, "");
    if (await target.and(page.locator(":focus")).count()) return;
  }
  assert.fail(`${mostPresses} presses of ${key} do not reach ${target}`);
}

pageTest("by keyboard alone: open, rename, place, fix, copy and clear", async (page) => {
  const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  assert.equal(page.viewportSize()?.width, 1280);
  await walk(page, "Tab", example(page, "API response"));
  await page.keyboard.press("Enter");
  await focused(page, page.getByRole("tree"));
  await script(page);

  await walk(page, "Tab", page.getByTestId("findings").getByRole("button", { name: /^Take the records/ }));
  await page.keyboard.press("Enter");
  await page.getByRole("treeitem", { name: /^stations/ }).waitFor({ state: "hidden" });
  await script(page);
  await walk(page, "Shift+Tab", page.getByRole("tree"));
  await page.keyboard.press("ArrowDown");
  await field(page, "Name").waitFor();
  await page.keyboard.press("F2");
  await page.keyboard.type("renamed");
  await page.keyboard.press("Escape");

  await walk(page, "Shift+Tab", page.getByRole("textbox", { name: "Location" }));
  await page.keyboard.type("/data/stations");
  await walk(page, "Tab", button("Copy"));
  await page.keyboard.press("Space");
  await button("Copied").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /\/data\/stations.*`renamed`/s);

  await walk(page, "Shift+Tab", button("Clear"), 40);
  await page.keyboard.press("Enter");
  await focused(page, button("Choose files"));
});

pageTest("by keyboard alone: every panel and each of its controls", async (page) => {
  await walk(page, "Tab", example(page, "Avro that drifted"));
  await page.keyboard.press("Enter");
  await script(page);
  const tabs = await page.getByRole("tab").all();
  await walk(page, "Tab", tabs[0]!);
  for (const [index, tab] of tabs.entries()) {
    if (index > 0) await walk(page, "ArrowRight", tab, 1);
    const panel = page.locator(OPEN_PANEL);
    const last = panel.locator(":is(button, input, select, textarea, summary):not(:disabled):visible").last();
    await walk(page, "Tab", (await last.count()) ? last : panel, 60);
    await walk(page, "Shift+Tab", tab, 60);
  }
});

pageTest("by keyboard alone: 300 files are one stop, and the arrow keys go through them", async (page) => {
  await pick(page, ...Array.from({ length: 300 }, (_, index) => write(`many/${100 + index}.json`, '{"a":1}\n')));
  await script(page);
  await walk(page, "Tab", page.getByTestId("sources"));
  await walk(page, "ArrowDown", page.getByRole("button", { name: "Remove 150.json" }), 60);
  await page.keyboard.press("Enter");
  await page.getByTestId("ddl").getByText("299 files").waitFor();
  await walk(page, "Tab", page.getByLabel("Read as"), 1);
});
