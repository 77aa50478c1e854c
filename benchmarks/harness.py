"""What the benchmarks share: running the real command, and printing tables."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

K = TypeVar("K")
T = TypeVar("T")

ROOT = Path(__file__).resolve().parent.parent
BOTS = ROOT / "bots"
LADDER = [sys.executable, "-m", "ladder"]


class Timed(NamedTuple):
    seconds: float
    cpu_seconds: float  # of all its processes
    peak_mb: float  # of the largest process
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def timed(command: Sequence[object], cores: Iterable[int] | None = None) -> Timed:
    pinned = ["taskset", "-c", ",".join(map(str, cores))] if cores else []
    began = time.perf_counter()
    words = [*pinned, *map(str, command)]
    with tempfile.TemporaryFile("w+") as errors:
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            raise SystemExit(f"failed: {words}\n{errors.read()}")
    return Timed(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def in_turns(measures: Mapping[K, Callable[[], T]], rounds: int) -> dict[K, list[T]]:
    """So that a slow spell of the machine hits all alike."""
    taken = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: [each[name] for each in taken] for name in measures}


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="ladder-benchmark-") as folder:
        yield Path(folder)


def write_config(folder: Path, name: str, **keys: object) -> Path:
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps({"output": name, "seed": 0, **keys}, default=str))
    return path


def run_ladder(cores: Iterable[int] | None = None, **keys: object) -> Timed:
    """The whole command, on an empty store."""
    with scratch() as folder:
        return timed([*LADDER, "run", write_config(folder, "run", **keys), "--json"], cores)


def duel(game: str, bot: Path, rival: Path, matches: int) -> tuple[object, ...]:
    """A table's row: who played, and the bot's score, with a draw as half, and its forfeits."""
    standings = run_ladder(game=game, bots=[bot, rival], matches=matches).json["standings"]
    row = next(row for row in standings if row["bot"] == bot.stem)
    return (
        game,
        bot.stem,
        rival.stem,
        f"{(row['wins'] + row['draws'] / 2) / row['matches']:.1%}",
        row["forfeits"],
    )


def copies(file: str, count: int) -> list[dict[str, object]]:
    return [{"path": BOTS / file, "name": f"{Path(file).stem}-{number:03}"} for number in range(count)]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
