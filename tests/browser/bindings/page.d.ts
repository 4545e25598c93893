// What public/start-page.js uses of the module that wasm-bindgen writes.
export default function start(): Promise<unknown>;
