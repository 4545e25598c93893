// What public/start-worker.js uses of its scope, and of the script that wasm-bindgen writes.
declare function importScripts(address: string): void;
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;
