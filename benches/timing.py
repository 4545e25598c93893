"""Times the command and the peers. A time counts only if the answer holds the marker key."""

import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMAND = ROOT / "target/release/hivesmith"
# Only the last JSON record, or the newest Avro schema, has this key: a tool that samples misses it.
MARKER = "zz_last"
NEEDS_CONVERSION = 3


@dataclass(frozen=True)
class Timing:
    """The best time, or why there is none. `is_wrong` marks a fault of Hivesmith's own."""

    seconds: float | None = None
    reason: str = ""
    is_wrong: bool = False

    def required(self) -> float:
        if self.seconds is None:
            raise RuntimeError(self.reason)
        return self.seconds

    def __str__(self) -> str:
        return self.reason if self.seconds is None else f"{self.seconds:.3f}"


MISSED_MARKER = Timing(reason=f"MISSED {MARKER}", is_wrong=True)


def time_command(path: Path, runs: int) -> Timing:
    return time_words(["ddl", path], runs, needle=MARKER)


def time_words(words: list[str | Path], runs: int, needle: str = "") -> Timing:
    """The whole process, from its start to its exit. What it prints must hold `needle`."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run([COMMAND, *words], capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        if done.returncode not in (0, NEEDS_CONVERSION):
            print(done.stderr, file=sys.stderr)
            return Timing(reason=f"EXIT {done.returncode}", is_wrong=True)
        if needle not in done.stdout:
            return MISSED_MARKER
    return Timing(min(times))


def time_peer(script: str, arguments: list[object], limit: float) -> Timing:
    """In a process of its own, so that one which never answers can be ended. Finished runs still count."""
    command = [sys.executable, "-B", str(ROOT / "benches" / script), *map(str, arguments)]
    try:
        output = subprocess.run(command, capture_output=True, timeout=limit).stdout
        reason = "failed"
    except subprocess.TimeoutExpired as expired:
        output, reason = expired.stdout or b"", f"over {limit:g} s"
    times = [float(line) for line in output.split()]
    return Timing(min(times)) if times else Timing(reason=reason)
