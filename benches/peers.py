"""peers.py PEER PATH RUNS: prints the seconds of each run, leaving out start-up and imports."""

import sys
import time
from collections.abc import Mapping
from pathlib import Path

import duckdb
import fastavro
import polars

from timing import MARKER

# Where most keys are rare, DuckDB reads every record and then makes the whole record one map.
ONE_MAP = "[('json', 'MAP("


def main(peer: str, path: str, runs: str) -> None:
    read_schema = {"polars": with_polars, "duckdb": with_duckdb, "fastavro": with_fastavro}[peer]
    for _ in range(int(runs)):
        start = time.perf_counter()
        schema = read_schema(path)
        seconds = time.perf_counter() - start
        if MARKER not in str(schema) and not str(schema).startswith(ONE_MAP):
            sys.exit(f"{peer} missed {MARKER} in {path}")
        print(seconds, flush=True)


def with_polars(path: str) -> Mapping[str, object]:
    if is_document(path):
        return dict(polars.read_json(path, infer_schema_length=None).schema)
    if Path(path).is_dir():
        # Given many files, Polars takes the schema of the first.
        return {key: kind for file in Path(path).iterdir() for key, kind in with_polars(str(file)).items()}
    return dict(polars.scan_ndjson(path, infer_schema_length=None).collect_schema())


def with_duckdb(path: str) -> object:
    describe = "DESCRIBE FROM read_json(?, format = ?, sample_size = -1, maximum_sample_files = -1)"
    layout = "array" if is_document(path) else "newline_delimited"
    return (
        duckdb.connect().execute(describe, [f"{path}/*" if Path(path).is_dir() else path, layout]).fetchall()
    )


def is_document(path: str) -> bool:
    return Path(path).name.startswith("document")


def with_fastavro(folder: str) -> object:
    schemas = set()
    for path in Path(folder).iterdir():
        with path.open("rb") as file:
            schemas.add(fastavro.reader(file).metadata["avro.schema"])
    return schemas


if __name__ == "__main__":
    main(*sys.argv[1:])
