"""Times what a user of the page waits for, and reads files of 2 and 5 GB."""

import json
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from playwright.sync_api import Page

from commands import SCALE_TARGET, append
from page import Browser, read
from report import Row, row

FIRST_TARGET_MS = 300
EDIT_TARGET_MS = 50
MEMORY_TARGET_MB = 500

FIRST_PAINT = """() => new Promise((done) => new PerformanceObserver((paints) => {
  for (const paint of paints.getEntriesByName("first-contentful-paint")) done(paint.startTime);
}).observe({ type: "paint", buffered: true }))"""
# Each runs until the page has caught up and is laid out, and gives the milliseconds.
EDIT = """async (name) => {
  const [input, script] = [".editor input", "[data-testid=ddl]"].map((it) => document.querySelector(it));
  const start = performance.now();
  input.value = name;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  await scheduler.yield();
  script.getBoundingClientRect();
  const elapsed = performance.now() - start;
  if (!script.textContent.includes(name)) throw new Error("the edit is not in the script");
  return elapsed;
}"""
PREVIEW = """async () => {
  const start = performance.now();
  [...document.querySelectorAll("[role=tab]")].find((tab) => tab.textContent === "Preview").click();
  while (!document.querySelector("[data-testid=preview]")) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def latency(browser: Browser, large: Path, runs: int) -> list[Row]:
    """`large` is a file of JSON Lines."""
    with tempfile.TemporaryDirectory() as folder:
        small, wide = Path(folder, "small.json"), Path(folder, "wide.json")
        with large.open("rb") as file:
            small.write_bytes(b"".join(file.readlines(100_000)))
        group = {f"field_{number}": number for number in range(49)}
        wide.write_text(json.dumps({f"group_{number}": group for number in range(100)}))
        cases: list[tuple[str, Callable[[Page], float], int | None]] = [
            ("First paint", lambda page: float(page.evaluate(FIRST_PAINT)), FIRST_TARGET_MS),
            ("First result, 100 kB", lambda page: read(page, small) * 1000, FIRST_TARGET_MS),
            (f"An edit, {large.name}", lambda page: edit(page, large), EDIT_TARGET_MS),
            ("An edit, 5,000 paths", lambda page: edit(page, wide), EDIT_TARGET_MS),
            (f"Preview, {large.name}", lambda page: preview(page, large), None),
        ]
        return [row(name, browser.best(case, runs), "ms", target) for name, case, target in cases]


def edit(page: Page, file: Path) -> float:
    """The median of nine changes of the name of a nested field, or else of a column."""
    read(page, file)
    page.locator("[role=treeitem][aria-level='2']").or_(page.get_by_role("treeitem").last).first.click()
    times = []
    for number in range(9):
        page.wait_for_timeout(100)
        times.append(float(page.evaluate(EDIT, f"renamed_{number}")))
    return statistics.median(times)


def preview(page: Page, file: Path) -> float:
    read(page, file)
    return float(page.evaluate(PREVIEW))


def scale(browser: Browser, file: Path) -> list[Row]:
    """On `file` repeated 10 and 25 times, which needs room on the disk for 50 times its size."""
    with tempfile.TemporaryDirectory() as folder:
        base = browser.best(lambda page: read(page, file), 3)
        repeated = Path(folder, "repeated.json")
        append(repeated, file, 10)
        with browser.new_page() as page:
            seconds, megabytes = with_peak_memory(lambda: read(page, repeated))
        rows = [
            row(f"{size(repeated)}: time over that of a tenth", seconds / base, "x", SCALE_TARGET),
            row(f"{size(repeated)}: peak memory of the tab", megabytes, "MB", MEMORY_TARGET_MB),
        ]
        append(repeated, file, 15)
        with browser.new_page(profile=Path(folder, "profile")) as page:
            rows.append(row(f"{size(repeated)}: inference", read(page, repeated), "s"))
            rows.append(row(f"{size(repeated)}: conversion to JSON Lines", convert(page, repeated), "s"))
        return rows


def convert(page: Page, file: Path) -> float:
    page.get_by_role("tab", name="Convert").click()
    page.get_by_label("Convert to").select_option("jsonl")
    start = time.perf_counter()
    with page.expect_download(timeout=900_000) as download:
        page.get_by_role("button", name="Convert and download").click()
    written = download.value.path()
    seconds = time.perf_counter() - start
    if written.stat().st_size != file.stat().st_size:
        raise RuntimeError("the converted file is not whole")
    return seconds


def with_peak_memory(work: Callable[[], float]) -> tuple[float, float]:
    """The result, and the most megabytes that any of the browser's renderers held meanwhile."""
    children = psutil.Process().children(recursive=True)
    renderers = [child for child in children if "--type=renderer" in " ".join(child.cmdline())]
    peak, ended = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not ended.wait(0.02):
            peak = max([peak, *(it.memory_info().rss for it in renderers if it.is_running())])

    threading.Thread(target=watch, daemon=True).start()
    try:
        return work(), peak / 1e6
    finally:
        ended.set()


def size(file: Path) -> str:
    return f"{file.stat().st_size / 1e9:.1f} GB"
