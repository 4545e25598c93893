"""Times Hivesmith beside its peers, in one run. docs/performance.md gives the method."""

import argparse
import os
import platform
import sys
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

import inputs
from page import Browser
from timing import ROOT, Timing, time_command, time_peer

JSON_PEERS = ["polars", "duckdb"]
TOOLS = ["cli", "page", *JSON_PEERS, "fastavro"]
# How many times as fast as the faster peer each must be.
CLI_TARGET = 2
PAGE_GZIP_TARGET = 1
AVRO_TARGET = 5


def main() -> int:
    options = parse_options()
    peers = ", ".join(f"{peer} {version(peer)}" for peer in [*JSON_PEERS, "fastavro"])
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores; {peers}")
    print(f"Seconds, best of {options.runs}. A ratio is the faster peer's time over ours.")
    timings = bench_json(options) + bench_avro(options)
    if not timings:
        sys.exit("No input has such a name.")
    return int(any(timing.is_wrong for timing in timings))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="only inputs whose name holds one: clicks, .gz, json, avro")
    add("--skip", action="append", default=[], choices=TOOLS, help="leave out a tool; may be repeated")
    add("--megabytes", type=int, default=200, help="the size of each JSON input (%(default)s)")
    add("--avro-files", type=int, default=5000, help="the number of Avro files (%(default)s)")
    add("--runs", type=int, default=3, help="how often to run each tool on each input (%(default)s)")
    add("--peer-limit", type=float, default=40, help="seconds for a peer's runs on one input (%(default)s)")
    add("--synthetic", action="store_true", help="use the built-in JSON shapes even if there are others")
    add("--inputs", type=Path, required=True, help=argparse.SUPPRESS)  # ./dev passes its cache.
    return parser.parse_args()


def bench_json(options: argparse.Namespace) -> list[Timing]:
    if options.names == ["avro"]:
        return []
    files, origin = inputs.json_files(options.inputs, options.megabytes, synthetic=options.synthetic)
    tools = [tool for tool in ["cli", "page", *JSON_PEERS] if tool not in options.skip]
    print(f"\nJSON Lines, {options.megabytes} MB each: {origin}\n")
    print_header(["Input", *tools, "cli ratio", "page ratio"])
    all_timings: list[Timing] = []
    with ExitStack() as stack:
        browser = stack.enter_context(Browser.serving(ROOT / "dist")) if "page" in tools else None
        for file in files:
            if not is_chosen(file.name, options):
                continue
            timings = {tool: measure(tool, file, options) for tool in tools if tool != "page"}
            if browser:
                timings["page"] = browser.time_page(file, options.runs)
            peers = [timings[peer] for peer in JSON_PEERS if peer in timings]
            page_target = PAGE_GZIP_TARGET if file.suffix == ".gz" else None
            ratios = [
                ratio(timings.get("cli"), peers, CLI_TARGET),
                ratio(timings.get("page"), peers, page_target),
            ]
            print_row([file.name, *(str(timings[tool]) for tool in tools), *ratios])
            all_timings += timings.values()
    return all_timings


def bench_avro(options: argparse.Namespace) -> list[Timing]:
    if not is_chosen("avro", options):
        return []
    folder = inputs.avro_folder(options.inputs, options.avro_files)
    timings = {
        tool: measure(tool, folder, options) for tool in ["cli", "fastavro"] if tool not in options.skip
    }
    peers = [timings["fastavro"]] if "fastavro" in timings else []
    print("\nAvro files in 3 schema versions: our whole script, against reading only their headers\n")
    print_header(["Input", *timings, "cli ratio"])
    verdict = ratio(timings.get("cli"), peers, AVRO_TARGET)
    print_row([f"{options.avro_files} files", *map(str, timings.values()), verdict])
    return list(timings.values())


def is_chosen(name: str, options: argparse.Namespace) -> bool:
    return not options.names or any(part in name for part in options.names)


def measure(tool: str, path: Path, options: argparse.Namespace) -> Timing:
    if tool == "cli":
        return time_command(path, options.runs)
    return time_peer(tool, path, options.runs, options.peer_limit)


def ratio(ours: Timing | None, peers: list[Timing], target: int | None) -> str:
    peer_times = [peer.seconds for peer in peers if peer.seconds is not None]
    if ours is None or ours.seconds is None or not peer_times:
        return "-"
    times_as_fast = min(peer_times) / ours.seconds
    if target is None:
        return f"{times_as_fast:.2f}x"
    return f"{times_as_fast:.2f}x, {'meets' if times_as_fast >= target else 'MISSES'} {target}x"


def print_header(cells: list[str]) -> None:
    print_row(cells)
    print_row(["---"] * len(cells))


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cell.ljust(17) for cell in cells), "|", flush=True)


if __name__ == "__main__":
    sys.exit(main())
