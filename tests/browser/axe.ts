// Checks what the page shows with axe-core.

import assert from "node:assert/strict";
import axe from "axe-core";
import type { Page } from "playwright-core";

export const OPEN_PANEL = "[role=tabpanel]:not([hidden])";

/** All of axe's rules in the light colours, and contrast again in the dark ones. */
export async function assertAccessible(page: Page, part = "html"): Promise<void> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const faults: string[] = [];
  for (const [colorScheme, options] of [["dark", { runOnly: "color-contrast" }], ["light", {}]] as const) {
    await page.emulateMedia({ colorScheme });
    const given = JSON.stringify({ ...options, preload: false, resultTypes: ["violations"] });
    const violations = await page.evaluate<axe.Result[]>(
      `axe.run(${JSON.stringify(part)}, ${given}).then(({ violations }) => violations)`,
    );
    for (const { id, nodes } of violations) {
      faults.push(...nodes.map(({ html, failureSummary }) => `${colorScheme}, ${id}: ${html}\n${failureSummary}`));
    }
  }
  assert.ok(faults.length === 0, faults.join("\n\n"));
}
