"""Times the other commands on small and large input, and `ddl` on ten times as much."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from report import Row, row
from timing import COMMAND, time_words

SCALE_TARGET = 11
MEMORY_TARGET_MB = 200


def latency(large: Path, runs: int) -> list[Row]:
    """`large` is a file of JSON Lines."""
    with tempfile.TemporaryDirectory() as folder:
        small, project, script = (Path(folder, name) for name in ["small.json", "project.json", "old.sql"])
        with large.open("rb") as file:
            small.write_bytes(b"".join(file.readlines(100_000)))
        time_words(["ddl", large, "--location", "/t", "--save-project", project, "--output", script], 1)
        cases: dict[str, list[str | Path]] = {"Start-up": ["--version"], "ddl, 100 kB": ["ddl", small]}
        for name, path in [("100 kB", small), (large.name, large)]:
            cases[f"check, {name}"] = ["check", "--project", project, path]
            cases[f"migrate, {name}"] = ["migrate", "--from", script, path]
        cases[f"profile, {large.name}"] = ["profile", large]
        return [row(name, time_words(words, runs).required() * 1000, "ms") for name, words in cases.items()]


def scale(file: Path, runs: int) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        repeated = Path(folder, file.name)
        append(repeated, file, 10)
        tenth, whole = (time_words(["ddl", path], runs).required() for path in [file, repeated])
        return [
            row(f"{file.name} ten times: time over that of one", whole / tenth, "x", SCALE_TARGET),
            row(f"{file.name} ten times: peak memory", peak_megabytes(repeated), "MB", MEMORY_TARGET_MB),
        ]


def append(target: Path, file: Path, times: int) -> None:
    with target.open("ab") as output:
        for _ in range(times):
            with file.open("rb") as piece:
                shutil.copyfileobj(piece, output)


def peak_megabytes(file: Path) -> float:
    """An upper bound: Linux counts what this process held when it started the command."""
    process = subprocess.Popen([COMMAND, "ddl", file], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss / 1000
