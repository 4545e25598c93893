"""Records of the built-in shapes. Each presses on another part of a JSON reader."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

WORDS = ["amber", "birch", "café", "delta", "ember", "fjord", "grove", "harbour", "inlet", "東京", '"quay"']
ESCAPED_WORDS = ["строка", "東京都", "😀", "a\\b", "line\n", '"so"', "größer", "\t"]
Record = dict[str, object]


@dataclass(frozen=True)
class Shape:
    make: Callable[[Random], Record]
    # As Python writes JSON unless told otherwise: spaces after separators, and only ASCII.
    is_spaced: bool = False
    # Far more than gzip's window holds, so repeating them does not flatter the compression.
    distinct: int = 20_000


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


def escaped(random: Random) -> Record:
    """Mostly escapes, with spaces after the separators."""
    return {"id": random.getrandbits(32), "text": " ".join(random.choices(ESCAPED_WORDS, k=30))}


def typed(random: Random) -> Record:
    """Forty types of record, each with keys of its own."""
    kind = random.randrange(40)
    own = {
        f"{WORDS[n]}_{chr(97 + kind % 26) * (1 + kind // 26)}": phrase(random, 1) for n in range(kind % 5 + 4)
    }
    return {"type": f"event-{kind}", "at": moment(random), **own, "ok": kind % 2 == 0}


def floats(random: Random) -> Record:
    """Long arrays of floats with all their digits."""
    return {"id": random.getrandbits(32), "vector": [random.gauss(0, 1) for _ in range(384)]}


def integers(random: Random) -> Record:
    """Long arrays of short integers, as of tokens."""
    return {"id": random.getrandbits(32), "tokens": [random.randrange(50_000) for _ in range(512)]}


def exponents(random: Random) -> Record:
    """Long arrays of floats so small that each has an exponent."""
    return {"id": random.getrandbits(32), "rates": [random.gauss(0, 1e-6) for _ in range(384)]}


def coordinates(random: Random) -> Record:
    """Long arrays of pairs of floats, as in GeoJSON."""
    ring = [[random.uniform(-180, 180), random.uniform(-90, 90)] for _ in range(128)]
    return {"id": random.getrandbits(32), "ring": ring}


def wide(random: Random) -> Record:
    """5,000 columns."""
    return {f"c{n}": random.randint(0, 999) if n % 2 else WORDS[n % 7] for n in range(5000)}


REAL_STAND_INS = {"orders": Shape(orders), "readings": Shape(readings), "scattered": Shape(scattered)}
FURTHER = {
    "spaced": Shape(orders, is_spaced=True),
    "escaped": Shape(escaped, is_spaced=True),
    "typed": Shape(typed),
    "floats": Shape(floats, distinct=1000),
    "integers": Shape(integers, is_spaced=True, distinct=1000),
    "exponents": Shape(exponents, distinct=1000),
    "coordinates": Shape(coordinates, distinct=1000),
    "wide": Shape(wide, distinct=100),
}
