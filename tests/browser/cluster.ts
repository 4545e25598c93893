// A real Hive 4 that a test may kill, and `hivesmith serve` in front of it.

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { CLI, ROOT, SITE, cli } from "./harness.ts";

export const PASSWORD = "never-in-the-browser";

export class Cluster {
  private readonly folder = mkdtempSync(join(tmpdir(), "hivesmith-cluster-"));
  private ports: number[] = [];
  private hive?: ChildProcess;
  private proxy?: ChildProcess;

  /** The address that the proxy prints. */
  address = "";

  get url(): string {
    return `jdbc:hive2://127.0.0.1:${this.ports[0]}/default;password=${PASSWORD}`;
  }

  async start(): Promise<void> {
    this.ports = await freePorts(2);
    await this.startHive();
    const proxy = spawn(CLI, ["serve", "--port=0", "--site", SITE, "--hive", this.url], { stdio: ["ignore", "pipe", "inherit"] });
    this.proxy = proxy;
    for await (const line of createInterface(proxy.stdout)) {
      this.address = line;
      return;
    }
    assert.fail("hivesmith serve printed no address");
  }

  /** On the same ports each time, with an empty metastore. */
  async startHive(): Promise<void> {
    const state = mkdtempSync(join(this.folder, "hive-"));
    const log = openSync(join(state, "log"), "w");
    const words = ["plain", state, ...this.ports.map(String)];
    this.hive = spawn(join(ROOT, "scripts/servers/private-hive"), words, { stdio: ["ignore", log, log] });
    while (!(await isListening(this.ports[0]!))) {
      assert.equal(this.hive.exitCode, null, readFileSync(join(state, "log"), "utf8"));
      await setTimeout(200);
    }
  }

  killHive(): Promise<void> {
    return kill(this.hive);
  }

  /** The rows as lines of CSV, without the header. */
  sql(statements: string): string[] {
    return cli(["sql", this.url, "--output-format=csv", "-e", statements]).split("\n").slice(1, -1);
  }

  async stop(): Promise<void> {
    await Promise.all([kill(this.proxy), kill(this.hive)]);
    rmSync(this.folder, { recursive: true });
  }
}

async function kill(child?: ChildProcess): Promise<void> {
  if (child?.kill("SIGKILL")) await once(child, "exit");
}

async function freePorts(count: number): Promise<number[]> {
  const held = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(held.map((server) => once(server, "listening")));
  const ports = held.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(held.map((server) => once(server.close(), "close")));
  return ports;
}

function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").then(() => (socket.destroy(), true), () => false);
}
