importScripts("./worker.js");

// The page hears of an uncaught error in a worker, but not of a rejected promise.
wasm_bindgen({ module_or_path: "./worker_bg.wasm" }).catch((/** @type {unknown} */ error) => reportError(error));
