// Text that could pass for SQL, Java, markup or a formula. The tests on real servers use the same table.

import { readFileSync } from "node:fs";

export const NASTY_TEXTS: string[] = JSON.parse(readFileSync(new URL("../nasty-texts.json", import.meta.url), "utf8"));

/** Each text as a key, with itself as its value. */
export const NASTY_RECORD = Object.fromEntries(NASTY_TEXTS.map((text) => [text, text]));
