import start from "./page.js";

start().catch((/** @type {unknown} */ error) => {
  document.body.textContent = `Hivesmith could not start: ${error}`;
});
