"""Times `convert` in both directions beside Polars and fastavro, and `evolve` over 100 versions.

DuckDB is not here: its Avro support is an extension that it downloads on first use.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import fastavro
import polars

from timing import MARKER, Timing, time_peer, time_words

PEERS = ["polars", "fastavro"]
VERSIONS = 100


def time_conversions(file: Path, runs: int, limit: float) -> dict[str, dict[str, Timing]]:
    """For each direction, each tool's time. Avro is packed with deflate, and all tools read our Avro file."""
    with tempfile.TemporaryDirectory() as scratch:
        avro, lines, other = (Path(scratch) / name for name in ["ours.avro", "ours.jsonl", "other"])
        to_avro = {"cli": time_words(["convert", file, "--to", "avro", "--output", avro], runs)}
        to_lines = {"cli": time_words(["convert", avro, "--to", "jsonl", "--output", lines], runs)}
        if not lines.exists() or not ends_with_marker(lines):
            to_lines["cli"] = Timing(reason=f"MISSED {MARKER}", is_wrong=True)
        for peer in PEERS:
            to_avro[peer] = time_peer("conversions.py", [peer, file, avro, other, runs], limit)
            to_lines[peer] = time_peer("conversions.py", [peer, avro, avro, other, runs], limit)
    return {"to Avro": to_avro, "to JSON Lines": to_lines}


def time_evolve(runs: int) -> Timing:
    """Each version adds a field to the 100 that the first has. All are compared both ways."""
    with tempfile.TemporaryDirectory() as scratch:
        for version in range(VERSIONS):
            names = [f"field_{number}" for number in range(100 + version)]
            fields = [{"name": name, "type": ["null", "string"], "default": None} for name in names]
            schema = {"type": "record", "name": "Event", "fields": fields}
            (Path(scratch) / f"v{version}.avsc").write_text(json.dumps(schema))
        return time_words(["evolve", scratch, "--mode", "full-transitive"], runs)


def ends_with_marker(lines: Path) -> bool:
    with lines.open("rb") as file:
        file.seek(max(0, lines.stat().st_size - (1 << 20)))
        return json.loads(file.read().splitlines()[-1]).get(MARKER) is not None


def with_polars(source: str, ours: str, output: str) -> None:
    if source == ours:
        polars.read_avro(source).write_ndjson(output)
    else:
        polars.read_ndjson(source, infer_schema_length=None).write_avro(output, compression="deflate")


def with_fastavro(source: str, ours: str, output: str) -> None:
    """It infers no schema, so it is handed ours, with times left as the strings that they are in JSON."""
    with Path(ours).open("rb") as avro, Path(output).open("wb") as out:
        records = fastavro.reader(avro)
        if source == ours:
            out.writelines(json.dumps(record, default=str).encode() + b"\n" for record in records)
            return
        schema = json.loads(records.metadata["avro.schema"], object_hook=with_times_as_strings)
        with Path(source).open("rb") as lines:
            fastavro.writer(out, schema, map(json.loads, lines), codec="deflate")


def with_times_as_strings(node: dict[str, object]) -> object:
    return "string" if str(node.get("logicalType")).startswith(("date", "timestamp")) else node


def run_peer(peer: str, source: str, ours: str, output: str, runs: str) -> None:
    for _ in range(int(runs)):
        start = time.perf_counter()
        {"polars": with_polars, "fastavro": with_fastavro}[peer](source, ours, output)
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    run_peer(*sys.argv[1:])
