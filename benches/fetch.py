"""fetch.py ROWS RUNS times SELECT * from a real Hive 4, with our client, Hive's JDBC driver and impyla.

It is a process of its own, with few imports, as Linux counts a parent's memory in a child's peak.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from timing import ROOT

BUILD = ROOT / "target/release"
COLUMNS = "id bigint, n int, x double, ok boolean, name string, note string, price decimal(12,2), t timestamp"
COLUMN_COUNT = 8
CPU_TARGET = 5


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def main(rows: int, runs: int) -> None:
    jdbc = subprocess.check_output([ROOT / "benches/prepare-fetch"], text=True).splitlines()
    with tempfile.TemporaryDirectory(prefix="hivesmith-fetch-") as name, hive(Path(name)) as port:
        # Otherwise Hive 4 reads the whole result into its own memory before it sends a row.
        url = f"jdbc:hive2://127.0.0.1:{port}/default?hive.fetch.task.caching=false"
        make_table(Path(name) / "data", rows, url)
        query, ours = "SELECT * FROM bench", [str(BUILD / "examples/fetch"), url]
        csv = [str(BUILD / "hivesmith"), "sql", url, "--output-format=csv", "-e", query]
        clients = {
            "hs2": ([*ours, query], rows),
            "JDBC": ([*jdbc, url, query], rows),
            "impyla": ([sys.executable, "-B", str(ROOT / "benches/impyla_fetch.py"), str(port), query], rows),
            "hivesmith sql, to CSV": (csv, rows),
            "hs2, a tenth of the rows": ([*ours, f"{query} LIMIT {rows // 10}"], rows // 10),
        }
        measure(*clients["hs2"])  # Warms the server.
        rounds = [{client: measure(*task) for client, task in clients.items()} for _ in range(runs)]
    report(rows, {client: best([costs[client] for costs in rounds]) for client in clients})


@contextmanager
def hive(folder: Path) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        port, http_port = one.getsockname()[1], other.getsockname()[1]
    command = [str(ROOT / "scripts/servers/private-hive"), "plain", str(folder), str(port), str(http_port)]
    log = folder / "log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while not is_listening(port):
                if server.poll() is not None:
                    sys.exit(f"Hive did not start:\n{log.read_text()}")
                time.sleep(0.2)
            yield port
        finally:
            server.kill()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def make_table(folder: Path, rows: int, url: str) -> None:
    folder.mkdir()
    with (folder / "rows.txt").open("w") as file:
        for i in range(rows):
            moment = f"2024-01-{i % 28 + 1:02} 10:{i % 60:02}:{i % 59:02}"
            texts = f"user_{i * 7919 % 100_003},a note of some length about row {i}"
            file.write(f"{i * 1_000_003},{i % 9973},{i / 8},{i % 3 == 0},{texts},{i % 99_991}.25,{moment}\n")
    storage = f"ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '{folder.as_uri()}'"
    statement = f"CREATE EXTERNAL TABLE bench ({COLUMNS}) {storage}"
    subprocess.run([BUILD / "hivesmith", "sql", url, "-e", statement], check=True)


def measure(command: list[str], rows: int) -> Cost:
    """The whole process. It counts only if it printed the right totals, or a header and every row."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if "--output-format=csv" in command:
            is_whole = sum(1 for _ in output) == rows + 1
        else:
            is_whole = output.read().split()[-2:] == [str(rows), str(rows * COLUMN_COUNT)]
        if process.returncode or not is_whole:
            errors.seek(0)
            sys.exit(f"{command[0]} did not read every row:\n{errors.read()}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def best(costs: list[Cost]) -> Cost:
    return Cost(min(c.wall for c in costs), min(c.cpu for c in costs), max(c.megabytes for c in costs))


def report(rows: int, costs: dict[str, Cost]) -> None:
    print(f"\nSELECT * of {rows:,} rows of {COLUMN_COUNT} columns from Hive 4, in batches of 10,000\n")
    print("| Client | Wall, s | Client CPU, s | Peak memory, MB |\n| --- | --- | --- | --- |")
    for client, cost in costs.items():
        print(f"| {client} | {cost.wall:.2f} | {cost.cpu:.2f} | {cost.megabytes:.0f} |")
    speed, thrift = costs["JDBC"].wall / costs["hs2"].wall, costs["JDBC"].cpu / costs["hs2"].cpu
    print(f"\nJDBC's wall time over ours: {speed:.2f}x, {verdict(speed, 1)}")
    print(f"JDBC's CPU time over ours: {thrift:.2f}x, {verdict(thrift, CPU_TARGET)}")


def verdict(ratio: float, target: int) -> str:
    return f"{'meets' if ratio >= target else 'MISSES'} {target}x"


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
