"""Times the built page in Chromium, by the page's own clock."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright import sync_api

from timing import MARKER, MISSED_MARKER, Timing

# Leaves the milliseconds from the choice of a file to the end of the reading in `window.elapsed`.
STOPWATCH = """() => {
  let chosen;
  addEventListener("change", () => (chosen = performance.now()), { capture: true });
  new MutationObserver(() => {
    const { state } = document.querySelector("[data-testid=status]").dataset;
    if (state === "done" || state === "failed") window.elapsed ??= performance.now() - chosen;
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-state"] });
}"""
# In place of the page, it fetches the chosen bytes in the fastest way known, and does nothing with them.
ONLY_FETCHING = """() => addEventListener("change", async (event) => {
  event.stopPropagation();
  const [chosen, files] = [performance.now(), [...event.target.files]];
  const half = files.length === 1 && Math.floor(files[0].size / 2);
  const pieces = half ? [files[0].slice(0, half), files[0].slice(half)] : files;
  await Promise.all(Array.from({ length: Math.min(32, pieces.length) }, async (_, lane) => {
    let buffer = new ArrayBuffer(1 << 20);
    while (pieces.length) {
      const reader = pieces.pop().stream().getReader({ mode: "byob" });
      // Unless something holds it, a waiting reader sometimes never answers.
      (window.readers ??= [])[lane] = reader;
      for (let done, value; !done; buffer = value.buffer) {
        ({ done, value } = await reader.read(new Uint8Array(buffer)));
      }
    }
  }));
  window.elapsed = performance.now() - chosen;
}, { capture: true })"""
READING_LIMIT_MS = 300_000


@dataclass(frozen=True)
class Browser:
    chromium: sync_api.Browser
    url: str

    @staticmethod
    @contextmanager
    def serving(site: Path) -> Iterator["Browser"]:
        handler = partial(QuietHandler, directory=str(site))
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_api.sync_playwright() as driver:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            chromium = driver.chromium.launch(executable_path=os.environ["CHROMIUM"])
            yield Browser(chromium, f"http://127.0.0.1:{server.server_port}/")
            server.shutdown()

    @contextmanager
    def new_page(self, profile: Path | None = None) -> Iterator[sync_api.Page]:
        """Newly loaded, as for a first file. Without a profile it is private, and keeps blobs in memory."""
        launch = self.chromium.browser_type.launch_persistent_context
        with (
            launch(profile, executable_path=os.environ["CHROMIUM"])
            if profile
            else self.chromium.new_context()
        ) as context:
            page = context.new_page()
            page.set_default_timeout(READING_LIMIT_MS)
            page.goto(self.url, wait_until="networkidle")
            page.wait_for_selector("[data-testid=status][data-state=idle]", state="attached")
            yield page

    def time_page(self, file: Path, runs: int) -> Timing:
        times = []
        for _ in range(runs):
            with self.new_page() as page:
                try:
                    times.append(read(page, file))
                except NoScriptError:
                    return Timing(reason="FAILED", is_wrong=True)
                if MARKER not in (page.get_by_test_id("ddl").text_content() or ""):
                    return MISSED_MARKER
        return Timing(min(times))

    def time_fetching(self, file: Path, runs: int) -> Timing:
        """The floor for any page."""
        return Timing(self.best(lambda page: choose(page, file, ONLY_FETCHING), runs))

    def best(self, case: Callable[[sync_api.Page], float], runs: int) -> float:
        times = []
        for _ in range(runs):
            with self.new_page() as page:
                times.append(case(page))
        return min(times)


class NoScriptError(Exception):
    """The page failed on its input."""


def read(page: sync_api.Page, path: Path) -> float:
    """The seconds from the choice of a file or folder to its script."""
    seconds = choose(page, path, STOPWATCH)
    status = page.get_by_test_id("status")
    if status.get_attribute("data-state") != "done":
        raise NoScriptError(status.inner_text())
    return seconds


def choose(page: sync_api.Page, path: Path, stopwatch: str) -> float:
    page.evaluate(stopwatch)
    page.get_by_test_id("folder" if path.is_dir() else "files").set_input_files(path)
    return float(page.wait_for_function("() => window.elapsed", polling=100).json_value()) / 1000


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        """Requests would be logged between the rows of the table."""
