import { initSync } from "./page.js";

// The page's first message is its own compiled module, so a worker neither fetches nor compiles it.
addEventListener("message", ({ data }) => initSync({ module: data }), { once: true });
