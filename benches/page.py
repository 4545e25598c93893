"""Times the built page in Chromium, by the page's own clock."""

import os
import threading
from collections.abc import Iterator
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


class NoScriptError(Exception):
    """The page failed on its input."""


def read(page: sync_api.Page, path: Path) -> float:
    """The seconds from the choice of a file or folder to its script."""
    page.evaluate(STOPWATCH)
    page.get_by_test_id("folder" if path.is_dir() else "files").set_input_files(path)
    elapsed = page.wait_for_function("() => window.elapsed", polling=100)
    status = page.get_by_test_id("status")
    if status.get_attribute("data-state") != "done":
        raise NoScriptError(status.inner_text())
    return float(elapsed.json_value()) / 1000


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        """Requests would be logged between the rows of the table."""
