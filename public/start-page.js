import start from "./page.js";

start().then(keepForOffline, (/** @type {unknown} */ error) => {
  document.body.textContent = `Hivesmith could not start: ${error}`;
});

// Wasm that has trapped is in no state to say so itself.
addEventListener("error", ({ error }) => {
  if (!(error instanceof WebAssembly.RuntimeError) || document.querySelector("body > .failure")) return;
  const textContent = `Hivesmith stopped on a fault of its own (${error.message}). Reload the page.`;
  document.body.prepend(Object.assign(document.createElement("p"), { className: "failure", role: "alert", textContent }));
});

/** Browsers have service workers only on HTTPS and loopback. Elsewhere the page works, but not offline. */
async function keepForOffline() {
  if (!navigator.serviceWorker) return;
  const linked = [...document.querySelectorAll("link")].map(({ href }) => href).filter(Boolean);
  await navigator.serviceWorker.register("offline.js").catch(console.warn);
  const { active } = await navigator.serviceWorker.ready;
  active?.postMessage(["./", "start-page.js", "start-worker.js", ...linked]);
}
