// The two ways to serve the site: a static host, and `hivesmith serve`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { type OutgoingHttpHeaders, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";

const SUB_PATH = "/tools/hivesmith/";
const CONTENT_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface Host {
  address: string;
  stop(): void;
}

export function readSite(folder: string): Map<string, Buffer> {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  return new Map(files.map(({ name }) => [name, readFileSync(join(folder, name))]));
}

/** A file's content, or the status to fail with. */
export type Answer = Buffer | number | undefined;

/** Serves files under a sub-path, on loopback. */
export async function host(
  file: (name: string) => Answer | Promise<Answer>,
  headers: OutgoingHttpHeaders = {},
): Promise<Host> {
  const server = createServer(async ({ url = "" }, response) => {
    const name = url.replace(SUB_PATH, "").replace(/\?.*/, "") || "index.html";
    const answer = (await file(name)) ?? 404;
    if (typeof answer === "number") return response.writeHead(answer).end();
    response.writeHead(200, { "content-type": CONTENT_TYPES[extname(name)] ?? "text/plain", ...headers }).end(answer);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`,
    stop: () => server.close().closeAllConnections(),
  };
}

/** Runs `program serve`, away from the checkout. */
export async function proxy(program: string, ...options: string[]): Promise<Host> {
  const child = spawn(program, ["serve", "--port=0", ...options], { cwd: tmpdir(), stdio: ["ignore", "pipe", "inherit"] });
  for await (const address of createInterface(child.stdout)) return { address, stop: () => void child.kill("SIGKILL") };
  throw new Error(`${program} serve printed no address`);
}
