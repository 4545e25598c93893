"""Tables of results, in Markdown."""

from collections.abc import Iterable, Sequence

from timing import Timing

Row = tuple[str, str, str]


def row(name: str, figure: float, unit: str, most: int | None = None) -> Row:
    verdict = "" if most is None else f"{'meets' if figure <= most else 'MISSES'} {most} {unit}"
    return name, f"{figure:.1f} {unit}", verdict


def ratio(ours: Timing | None, peers: Iterable[Timing], target: float) -> str:
    peer_times = [peer.seconds for peer in peers if peer.seconds is not None]
    if ours is None or ours.seconds is None or not peer_times:
        return "-"
    times_as_fast = min(peer_times) / ours.seconds
    return f"{times_as_fast:.1f}x" + ("" if times_as_fast >= target else f", MISSES {target:g}x")


def print_header(title: str, cells: Sequence[str]) -> None:
    print(f"\n{title}\n")
    print_row(cells)
    print_row(["---"] * len(cells))


def print_row(cells: Sequence[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_rows(title: str, rows: Iterable[Row]) -> None:
    print_header(title, ["What", "Figure", "Target"])
    for cells in rows:
        print_row(cells)
