"""What `ladder similar` finds and misses, and how long 200 bots take."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from runpy import run_path
from typing import Any

from harness import LADDER, print_table, scratch, timed

ROOT = Path(__file__).parent.parent
DISGUISES = run_path(str(ROOT / "tests/disguises.py"))["DISGUISES"]
ORIGINALS = {path.stem: path.read_text() for path in sorted((ROOT / "tests/data/independent").glob("*.py"))}
HOUSE = {name: (ROOT / f"bots/{name}.py").read_text() for name in ("thieves_greedy", "thieves_memory")}


def similar(folder: Path, sources: dict[str, str]) -> tuple[float, dict[frozenset[str], Any]]:
    (folder / "bots").mkdir(parents=True)
    for name, source in sources.items():
        (folder / f"bots/{name}.py").write_text(source)
    (folder / "c.yaml").write_text("game: thieves\nbots: bots/*\n")
    run = timed([*LADDER, "similar", folder / "c.yaml", "--json"])
    return run.seconds, {frozenset(pair["bots"]): pair for pair in run.json["pairs"]}


def row(label: str, wanted: list[frozenset[str]], pairs: dict[frozenset[str], Any]) -> tuple[object, ...]:
    found = [pairs[one] for one in wanted if one in pairs]
    by_source = sum(pair["source"] >= 0.5 for pair in found)
    return label, len(wanted), len(found), by_source, sum(pair["moves"] >= 0.9 for pair in found)


def findings(folder: Path) -> Iterator[tuple[object, ...]]:
    copied = ORIGINALS | HOUSE
    copies = {f"{name}-{one.__name__}": one(source) for name, source in copied.items() for one in DISGUISES}
    _, pairs = similar(folder, ORIGINALS | copies)
    for disguise in DISGUISES:
        wanted = [frozenset([name, f"{name}-{disguise.__name__}"]) for name in copied]
        yield row(disguise.__name__.replace("_", " ").capitalize(), wanted, pairs)
    yield row(
        "Not copied", list(map(frozenset, combinations(copied, 2)))[:-1], pairs
    )  # the last is the house's


def large_class(folder: Path) -> Iterator[tuple[object, ...]]:
    sources = list((ORIGINALS | HOUSE).values())
    for bots in (20, 200):
        seconds, _ = similar(
            folder / str(bots), {f"bot{at}": sources[at % len(sources)] for at in range(bots)}
        )
        yield bots, f"{seconds:.0f}"


if __name__ == "__main__":
    with scratch() as temporary:
        print_table(["Pairs", "Of", "Listed", "By source", "By moves"], findings(temporary / "disguised"))
        print_table(["Bots", "Seconds"], large_class(temporary))
