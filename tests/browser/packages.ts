// What a user installs, tried outside the checkout. `./dev package` runs this; `./dev test` does not.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT, SITE, cli, pageTest, pick, script, write } from "./harness.ts";
import { host, proxy, readSite } from "./hosting.ts";

const { PROGRAM_ARCHIVE, SITE_ARCHIVE, OLD_LINUX, USERS_PATH } = process.env;
assert.ok(PROGRAM_ARCHIVE && SITE_ARCHIVE && USERS_PATH, "run ./dev package");

const file = write("towns.json", '{"town":"Bergen","rain":[2250.5]}\n');
const outside = dirname(file);
const expected = cli(["ddl", file]);

function run(program: string, ...words: string[]): string {
  const env = { ...process.env, PATH: USERS_PATH };
  return execFileSync(program, words, { cwd: outside, env, encoding: "utf8", stdio: "pipe" });
}

function unpack(archive: string): string {
  run("tar", "-xzf", archive);
  return join(outside, basename(archive, ".tar.gz"));
}

const [programFolder, siteFolder] = [unpack(PROGRAM_ARCHIVE), unpack(SITE_ARCHIVE)];
const program = join(programFolder, "hivesmith");
const siteFiles = readSite(siteFolder);
const hosts = {
  "the program serves the page inside it": await proxy(program),
  "the site's archive works on a static host": await host((name) => siteFiles.get(name)),
};

test("the program's archive has a working command, and completions", () => {
  assert.equal(run(program, "ddl", file), expected);
  assert.deepEqual(readdirSync(join(programFolder, "completions")).sort(), ["_hivesmith", "hivesmith.bash", "hivesmith.fish"]);
  assert.match(run("bash", "-c", 'source "$0" && complete -p', join(programFolder, "completions/hivesmith.bash")), /hivesmith/);
});

test("each archive has the licence, and the notices of what it holds", () => {
  const text = (folder: string, name: string) => readFileSync(join(folder, name), "utf8");
  for (const folder of [programFolder, siteFolder]) {
    assert.match(text(folder, "LICENSE"), /Apache License\s+Version 2\.0/);
    assert.match(text(folder, "NOTICES-RUST.html"), /Rust Standard Library/);
    assert.match(text(folder, "NOTICES.txt"), /^leptos .*\n[^=]*=+\n\nMIT License\n\nCopyright \(c\) \w/m);
  }
  assert.match(text(programFolder, "NOTICES.txt"), /Apache Thrift\s+Copyright/);
  assert.doesNotMatch(text(siteFolder, "NOTICES.txt"), /^thrift /m);
});

if (OLD_LINUX) {
  test("the program needs no glibc after 2.17, and runs on that", () => {
    const tables = run(join(OLD_LINUX, "bin/x86_64-conda-linux-gnu-readelf"), "--dynamic", "--version-info", program);
    const newest = (pattern: RegExp) => Math.max(...[...tables.matchAll(pattern)].map(([, number]) => Number(number)));
    const [glibc, libgcc] = [newest(/GLIBC_2\.(\d+)/g), newest(/GCC_(\d+\.\d+)/g)];
    assert.ok(glibc > 0 && glibc <= 17 && libgcc <= 4.8, `glibc 2.${glibc}, libgcc ${libgcc}`);
    assert.doesNotMatch(tables, /RPATH|RUNPATH/);

    const libraries = join(OLD_LINUX, "x86_64-conda-linux-gnu/sysroot/lib64");
    const loader = [join(libraries, "ld-2.17.so"), "--library-path", `${libraries}:${OLD_LINUX}/lib`] as const;
    assert.equal(run(...loader, program, "ddl", file), expected);
  });
}

for (const [name, { address, stop }] of Object.entries(hosts)) {
  after(stop);
  pageTest(name, async (page) => {
    await pick(page, file);
    assert.equal(await script(page), expected);
  }, () => address);
}

test("cargo install from git gives the command and the proxy, which says how to get the page", async (context) => {
  context.diagnostic(run("cargo", "--version").trim());
  run("cargo", "install", "--locked", "--git", pathToFileURL(ROOT).href, "--root", outside, "hivesmith-cli");
  const installed = join(outside, "bin/hivesmith");
  assert.match(run(installed, "ddl", file), /CREATE EXTERNAL TABLE `towns`/);

  const [bare, whole] = [await proxy(installed), await proxy(installed, "--site", siteFolder)];
  context.after(() => [bare, whole].forEach((server) => server.stop()));
  assert.equal((await fetch(new URL("api/health", bare.address))).status, 200);
  assert.ok((await (await fetch(bare.address)).text()).includes(basename(SITE_ARCHIVE)));
  assert.equal(await (await fetch(whole.address)).text(), readFileSync(join(SITE, "index.html"), "utf8"));
});
