"""Times Hivesmith beside its peers, in one run. docs/performance.md gives the method."""

import argparse
import os
import platform
import subprocess
import sys
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

import commands
import conversions
import inputs
import page_latency
from page import Browser
from report import print_header, print_row, print_rows, ratio, row
from timing import ROOT, Timing, time_command, time_peer

JSON_PEERS = ["polars", "duckdb"]
BROWSER_TOOLS = {"page": Browser.time_page, "floor": Browser.time_fetching}
TOOLS = ["cli", *BROWSER_TOOLS, *JSON_PEERS, "fastavro"]
# How many times as fast as the faster peer each must be, on plain and on gzipped input.
JSON_TARGETS = {"cli": (5, 4), "page": (1.5, 2)}
AVRO_TARGET = 5
CONVERSION_TARGET = 2


def main() -> int:
    options = parse_options()
    peers = ", ".join(f"{peer} {version(peer)}" for peer in [*JSON_PEERS, "fastavro"])
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores; {peers}")
    print(f"Seconds, best of {options.runs}. A ratio is the faster peer's time over ours.")
    timings = [timing for name in options.parts or PARTS for timing in PARTS[name](options)]
    return int(any(timing.is_wrong for timing in timings))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"only these: {', '.join(PARTS)}")
    add("--only", action="append", metavar="TEXT", help="only JSON inputs with this in their name")
    add("--skip", action="append", default=[], choices=TOOLS, help="leave out a tool; may be repeated")
    add("--megabytes", type=int, default=200, help="the size of each JSON input (%(default)s)")
    add("--avro-files", type=int, default=5000, help="the number of Avro files (%(default)s)")
    add("--rows", type=int, default=1_000_000, help="the rows to fetch from Hive (%(default)s)")
    add("--runs", type=int, default=3, help="how often to run each tool on each input (%(default)s)")
    add("--peer-limit", type=float, default=40, help="seconds for a peer's runs on one input (%(default)s)")
    add("--synthetic", action="store_true", help="use the built-in JSON shapes even if there are others")
    add("--inputs", type=Path, required=True, help=argparse.SUPPRESS)  # ./dev passes its cache.
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]}")
    return options


def json_inputs(options: argparse.Namespace) -> tuple[list[Path], str]:
    files, origin = inputs.json_files(options.inputs, options.megabytes, synthetic=options.synthetic)
    chosen = [file for file in files if any(text in file.name for text in options.only or [""])]
    return chosen or sys.exit("No input has such a name."), origin


def nested_input(options: argparse.Namespace) -> Path:
    """One plain file of nested records."""
    files, _ = inputs.json_files(options.inputs, options.megabytes, synthetic=options.synthetic)
    return next(file for file in files if file.name in ("github.json", "orders.json"))


def bench_json(options: argparse.Namespace) -> list[Timing]:
    files, origin = json_inputs(options)
    tools = [tool for tool in ["cli", *BROWSER_TOOLS, *JSON_PEERS] if tool not in options.skip]
    in_browser = [tool for tool in tools if tool in BROWSER_TOOLS]
    title = f"Inference, {options.megabytes} MB of JSON each: {origin}"
    print_header(title, ["Input", *tools, "cli ratio", "page ratio"])
    all_timings: list[Timing] = []
    with ExitStack() as stack:
        browser = stack.enter_context(Browser.serving(ROOT / "dist")) if in_browser else None
        for file in files:
            timings = {tool: measure(tool, file, options) for tool in tools if tool not in in_browser}
            if browser:
                timings |= {tool: BROWSER_TOOLS[tool](browser, file, options.runs) for tool in in_browser}
            peers = [timings[peer] for peer in JSON_PEERS if peer in timings]
            targets = {tool: both[file.suffix == ".gz"] for tool, both in JSON_TARGETS.items()}
            ratios = [ratio(timings.get(tool), peers, target) for tool, target in targets.items()]
            print_row([file.name, *(str(timings[tool]) for tool in tools), *ratios])
            all_timings += timings.values()
    return all_timings


def bench_avro(options: argparse.Namespace) -> list[Timing]:
    folder = inputs.avro_folder(options.inputs, options.avro_files)
    ours, peer = (measure(tool, folder, options) for tool in ["cli", "fastavro"])
    title = "Avro files in 3 schema versions: our whole script, against reading only their headers"
    print_header(title, ["Input", "cli", "fastavro", "cli ratio"])
    print_row([f"{options.avro_files} files", str(ours), str(peer), ratio(ours, [peer], AVRO_TARGET)])
    return [ours]


def bench_convert(options: argparse.Namespace) -> list[Timing]:
    files, _ = json_inputs(options)
    print_header("Conversion", ["Input", "Direction", "cli", *conversions.PEERS, "cli ratio"])
    ours = []
    for file in [file for file in files if file.suffix == ".json"][: None if options.only else 3]:
        for direction, timings in conversions.time_conversions(
            file, options.runs, options.peer_limit
        ).items():
            ours.append(timings.pop("cli"))
            verdict = ratio(ours[-1], timings.values(), CONVERSION_TARGET)
            print_row([file.name, direction, str(ours[-1]), *map(str, timings.values()), verdict])
    return ours


def bench_latency(options: argparse.Namespace) -> list[Timing]:
    file, evolve = nested_input(options), conversions.time_evolve(options.runs)
    rows = [
        *commands.latency(file, options.runs),
        row("evolve, 100 versions", evolve.required() * 1000, "ms"),
    ]
    print_rows("The command", rows)
    if "page" not in options.skip:
        with Browser.serving(ROOT / "dist") as browser:
            print_rows("The page", page_latency.latency(browser, file, options.runs))
    return []


def bench_scale(options: argparse.Namespace) -> list[Timing]:
    file = nested_input(options)
    print_rows("The command", commands.scale(file, options.runs))
    if "page" not in options.skip:
        with Browser.serving(ROOT / "dist") as browser:
            print_rows("The page", page_latency.scale(browser, file))
    return []


def bench_fetch(options: argparse.Namespace) -> list[Timing]:
    sys.stdout.flush()
    fetch = [sys.executable, "-B", str(ROOT / "benches/fetch.py"), str(options.rows), str(options.runs)]
    return [Timing(is_wrong=subprocess.run(fetch).returncode != 0)]


def measure(tool: str, path: Path, options: argparse.Namespace) -> Timing:
    if tool == "cli":
        return time_command(path, options.runs)
    return time_peer("peers.py", [tool, path, options.runs], options.peer_limit)


PARTS = {
    "json": bench_json,
    "avro": bench_avro,
    "convert": bench_convert,
    "latency": bench_latency,
    "scale": bench_scale,
    "fetch": bench_fetch,
}

if __name__ == "__main__":
    sys.exit(main())
