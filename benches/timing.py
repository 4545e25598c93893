"""Times the command and the peers. A time counts only if the answer holds the marker key."""

import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Only the last JSON record, or the newest Avro schema, has this key: a tool that samples misses it.
MARKER = "zz_last"


@dataclass(frozen=True)
class Timing:
    """The best time, or why there is none. `is_wrong` marks a fault of Hivesmith's own."""

    seconds: float | None = None
    reason: str = ""
    is_wrong: bool = False

    def __str__(self) -> str:
        return self.reason if self.seconds is None else f"{self.seconds:.3f}"


MISSED_MARKER = Timing(reason=f"MISSED {MARKER}", is_wrong=True)


def time_command(path: Path, runs: int) -> Timing:
    """The whole process, from its start to its exit."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(
            [ROOT / "target/release/hivesmith", "ddl", path], capture_output=True, text=True
        )
        times.append(time.perf_counter() - start)
        if done.returncode != 0:
            print(done.stderr, file=sys.stderr)
            return Timing(reason=f"EXIT {done.returncode}", is_wrong=True)
        if MARKER not in done.stdout:
            return MISSED_MARKER
    return Timing(min(times))


def time_peer(peer: str, path: Path, runs: int, limit: float) -> Timing:
    """In a process of its own, so that one which never answers can be ended. Finished runs still count."""
    command = [sys.executable, "-B", str(ROOT / "benches/peers.py"), peer, str(path), str(runs)]
    try:
        output = subprocess.run(command, stdout=subprocess.PIPE, timeout=limit).stdout
        reason = "failed"
    except subprocess.TimeoutExpired as expired:
        output, reason = expired.stdout or b"", f"over {limit:g} s"
    times = [float(line) for line in output.split()]
    return Timing(min(times)) if times else Timing(reason=reason)
