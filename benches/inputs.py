"""Writes the inputs, once for each size. They are seeded, so every machine gets the same."""

import gzip
import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

import fastavro

from timing import MARKER, ROOT

# An optional generator that draws on real records, which are not ours to ship.
REAL_SHAPES = ROOT.parent / "shared/bench/make_inputs.py"
WORDS = ["amber", "birch", "café", "delta", "ember", "fjord", "grove", "harbour", "inlet", "東京", '"quay"']
Record = dict[str, object]


def json_files(cache: Path, megabytes: int, *, synthetic: bool) -> tuple[list[Path], str]:
    """The files, plain and gzipped, and a few words on where they come from."""
    if synthetic or not REAL_SHAPES.exists():
        folder = once(cache / f"synthetic-{megabytes}mb", lambda into: write_shapes(into, megabytes))
        origin = "synthetic shapes" + ("" if synthetic else ", as ../shared/bench is not there")
    else:
        folder = once(cache / f"shared-{megabytes}mb", lambda into: write_real_shapes(into, megabytes))
        origin = "the shapes of ../shared/bench"
    return sorted(folder.iterdir()), origin


def avro_folder(cache: Path, files: int) -> Path:
    return once(cache / f"avro-{files}", lambda into: write_avro(into, files))


def once(folder: Path, write: Callable[[Path], None]) -> Path:
    """The folder gets its name only when it is whole, so an interrupted run leaves nothing to reuse."""
    if not folder.exists():
        print(f"Writing {folder}", file=sys.stderr)
        partial = folder.with_name(f"{folder.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        write(partial)
        partial.rename(folder)
    return folder


def write_real_shapes(folder: Path, megabytes: int) -> None:
    subprocess.run([sys.executable, "-B", REAL_SHAPES, folder, str(megabytes)], check=True)


def write_shapes(folder: Path, megabytes: int) -> None:
    random = Random(1)
    for shape in (orders, readings, scattered):
        # Far more than gzip's window holds, so repeating them does not flatter the compression.
        lines = [to_line(shape(random)) for _ in range(20_000)]
        path = folder / f"{shape.__name__}.json"
        with path.open("wb") as file:
            while file.tell() < megabytes * 1_000_000:
                file.writelines(random.choices(lines, k=100))
            file.write(to_line(shape(random) | {MARKER: 1}))
        with (
            path.open("rb") as file,
            gzip.open(path.with_suffix(".json.gz"), "wb", compresslevel=6) as packed,
        ):
            shutil.copyfileobj(file, packed)


def to_line(record: Record) -> bytes:
    return f"{json.dumps(record, separators=(',', ':'), ensure_ascii=False)}\n".encode()


def orders(random: Random) -> Record:
    """Nested, with arrays and free text."""
    return {
        "id": random.getrandbits(48),
        "placed_at": moment(random),
        "buyer": {"name": phrase(random, 2), "address": {"street": phrase(random, 3), "floor": None}},
        "lines": [
            {
                "title": phrase(random, 6),
                "count": random.randint(1, 9),
                "price": random.randint(1, 9999) / 100,
            }
            for _ in range(random.randint(1, 6))
        ],
        "note": phrase(random, random.randint(0, 60)),
    }


def readings(random: Random) -> Record:
    """Flat and short, mostly numbers."""
    return {
        "at": moment(random),
        "sensor": f"s-{random.getrandbits(24):06x}",
        "celsius": round(random.uniform(-20, 45), 2),
        "pascals": random.randint(95_000, 105_000),
        "charging": random.random() < 0.2,
    }


def scattered(random: Random) -> Record:
    """A few of many keys, in no order, and an object whose keys are data."""
    record: Record = {f"field_{n}": random.randint(0, 999) for n in random.sample(range(150), 10)}
    return record | {"votes": {f"user{random.randint(0, 9999)}": random.randint(1, 5) for _ in range(4)}}


def phrase(random: Random, words: int) -> str:
    return " ".join(random.choices(WORDS, k=words))


def moment(random: Random) -> str:
    day, hour, minute, second = (random.randint(10, limit) for limit in (28, 23, 59, 59))
    return f"2025-03-{day}T{hour}:{minute}:{second}Z"


def write_avro(folder: Path, files: int) -> None:
    """Twenty fields at first; the second version adds one, and the third widens one and adds the marker."""
    for number in range(files):
        version = number * 3 // files
        fields: list[Record] = [{"name": "id", "type": "long" if version == 2 else "int"}]
        optional = [f"field_{n}" for n in range(19)] + ["added", MARKER][:version]
        fields += [{"name": name, "type": ["null", "string"], "default": None} for name in optional]
        records = [{"id": row} | dict.fromkeys(optional, WORDS[row]) for row in range(10)]
        with (folder / f"part-{number:05}.avro").open("wb") as file:
            schema = {"type": "record", "name": "Event", "fields": fields}
            fastavro.writer(file, schema, records, codec="deflate", sync_marker=bytes(16))
