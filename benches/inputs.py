"""Writes the inputs, once for each size. They are seeded, so every machine gets the same."""

import gzip
import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

import fastavro

from shapes import FURTHER, REAL_STAND_INS, WORDS, Record, Shape
from timing import MARKER, ROOT

# An optional generator that draws on real records, which are not ours to ship.
REAL_SHAPES = ROOT.parent / "shared/bench/make_inputs.py"
SMALL_FILES = 10_000


def json_files(cache: Path, megabytes: int, *, synthetic: bool) -> tuple[list[Path], str]:
    """The files, plain and gzipped, and a few words on where they come from."""
    if synthetic or not REAL_SHAPES.exists():
        folder = once(
            cache / f"synthetic-{megabytes}mb", lambda into: write_shapes(into, megabytes, REAL_STAND_INS)
        )
        origin = "synthetic shapes" + ("" if synthetic else ", as ../shared/bench is not there")
    else:
        folder = once(cache / f"shared-{megabytes}mb", lambda into: write_real_shapes(into, megabytes))
        origin = "the shapes of ../shared/bench"
    further = [
        once(
            cache / f"{name}-{megabytes}mb", partial(write_shapes, megabytes=megabytes, shapes={name: shape})
        )
        for name, shape in FURTHER.items()
    ]
    layouts = once(cache / f"layouts-{megabytes}mb", lambda into: write_layouts(into, megabytes))
    files = [file for each in [folder, *further, layouts] for file in sorted(each.iterdir())]
    return files, f"{origin}, then further ones"


def avro_folder(cache: Path, files: int) -> Path:
    return once(cache / f"avro-{files}", lambda into: write_avro(into, files))


def once(folder: Path, write: Callable[[Path], None]) -> Path:
    """The folder gets its name only when it is whole, so an interrupted run leaves nothing to reuse."""
    if not folder.exists():
        print(f"Writing {folder}", file=sys.stderr)
        unfinished = folder.with_name(f"{folder.name}.partial")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        write(unfinished)
        unfinished.rename(folder)
    return folder


def write_real_shapes(folder: Path, megabytes: int) -> None:
    subprocess.run([sys.executable, "-B", REAL_SHAPES, folder, str(megabytes)], check=True)


def write_shapes(folder: Path, megabytes: int, shapes: dict[str, Shape]) -> None:
    for name, shape in shapes.items():
        write_file(folder / f"{name}.json", lines_of(shape, megabytes * 1_000_000))


def write_layouts(folder: Path, megabytes: int) -> None:
    """One indented document, and many small files."""
    orders, size = REAL_STAND_INS["orders"], megabytes * 1_000_000
    # Indenting makes these records half as long again.
    indented = (json.dumps(json.loads(line), indent=2).encode() for line in lines_of(orders, size * 2 // 3))
    pieces = chain.from_iterable((b",\n" if n else b"[\n", text) for n, text in enumerate(indented))
    write_file(folder / "document.json", chain(pieces, [b"\n]\n"]))

    lines = list(lines_of(orders, size))
    for ending, pack in (("json", bytes), ("json.gz", partial(gzip.compress, compresslevel=6))):
        files = folder / f"small-files.{ending}"
        files.mkdir()
        for number in range(SMALL_FILES):
            own = lines[number * len(lines) // SMALL_FILES : (number + 1) * len(lines) // SMALL_FILES]
            (files / f"part-{number:05}.{ending}").write_bytes(pack(b"".join(own)))


def lines_of(shape: Shape, size: int) -> Iterator[bytes]:
    """Only the last has the marker."""
    random = Random(1)
    separators = (", ", ": ") if shape.is_spaced else (",", ":")

    def to_line(record: Record) -> bytes:
        return f"{json.dumps(record, separators=separators, ensure_ascii=shape.is_spaced)}\n".encode()

    lines = [to_line(shape.make(random)) for _ in range(shape.distinct)]
    while size > 0:
        yield (line := random.choice(lines))
        size -= len(line)
    yield to_line(shape.make(random) | {MARKER: 1})


def write_file(path: Path, pieces: Iterable[bytes]) -> None:
    """Both plain and gzipped."""
    with path.open("wb") as file:
        file.writelines(pieces)
    with path.open("rb") as file, gzip.open(path.with_suffix(".json.gz"), "wb", compresslevel=6) as packed:
        shutil.copyfileobj(file, packed)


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
