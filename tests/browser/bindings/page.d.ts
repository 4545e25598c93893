// What the scripts in public/ use of the module that wasm-bindgen writes.
export default function start(): Promise<unknown>;
export function initSync(options: { module: WebAssembly.Module }): unknown;
