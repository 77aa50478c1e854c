"""What a large field costs beside a small one, for as many matches. Name some parts to run only those."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from harness import LADDER, Timed, copies, in_turns, print_table, scratch, timed, write_config

ROUNDS = 3
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PLAYER = """
from ladder import Bot

class Student(Bot):
    def act(self, view):
        return self.rng.choice(view.legal)
"""
Rows = Iterator[tuple[str, str]]


def play(*flags: str, open_files: int | None = None, **keys: object) -> Timed:
    limited = ["sh", "-c", f'ulimit -n {open_files}; exec "$@"', "sh"] if open_files else []
    with scratch() as folder:
        run = timed([*limited, *LADDER, "run", write_config(folder, "run", **keys), "--json", *flags])
    if run.json["excluded"] or run.json["forfeits"] or not run.json["complete"]:
        raise SystemExit(f"the tournament did not go as planned: {run.output}")
    return run


def against_the_first(measures: dict[str, Callable[[], Timed]]) -> Rows:
    taken = in_turns(measures, ROUNDS)
    assert len({runs[0].json["matches"] for runs in taken.values()}) == 1
    (first, base), *others = ((name, median(run.seconds for run in runs)) for name, runs in taken.items())
    yield f"{first}, {taken[first][0].json['matches']:,} matches", f"{base:.1f} s"
    for name, seconds in others:
        yield name, f"{seconds / base:.2f} times that"


def thieves() -> Rows:
    few = partial(play, game="thieves", isolation="sandbox", bots=copies("coin.py", 4), deals=825)
    many = partial(few, bots=copies("coin.py", 100), deals=1)
    return against_the_first(
        {
            "Thieves, 4 bots": few,
            "100 bots at `deals: 1`": many,
            "The same under `ulimit -n 256`": partial(many, open_files=256),
        }
    )


def four_seats() -> Rows:
    any_field = partial(play, game="sticky-fingers", players=4, isolation="sandbox")
    few = partial(any_field, bots=copies("coin.py", 4), deals=1200)
    many = partial(any_field, bots=copies("coin.py", 120), deals=1, format={"tables_per_bot": 40})
    return against_the_first(
        {"Sticky Fingers at four seats, 4 bots": few, "120 bots at `tables_per_bot: 40`, `deals: 1`": many}
    )


def write_field(folder: Path, count: int, on_import: str) -> Path:
    for number in range(count):
        (folder / f"student{number:02}.py").write_text(on_import + PLAYER)
    return folder / "*.py"


def imports() -> Rows:
    with scratch() as folder:
        tally = folder / "tally"
        bots = write_field(folder, 40, f"open({str(tally)!r}, 'a').write('.')")
        for name, flags in (("on one worker", []), ("with `--stop-after 5h`", ["--stop-after", "5h"])):
            tally.write_text("")
            play(*flags, game="thieves", bots=bots, deals=2, workers=1, isolation="process")
            yield f"Imports of 40 bots at `deals: 2`, {name}", f"{len(tally.read_text()):,}"


@contextmanager
def dask_worker(folder: Path) -> Iterator[str]:
    """Gives the address of a scheduler with one worker of one thread."""
    file = folder / "scheduler.json"
    roles = {
        "scheduler": ["--port", "0"],
        "worker": ["--nthreads", "1", "--no-nanny", "--local-directory", "."],
    }
    with ExitStack() as stack:
        for role, options in roles.items():
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *options]
            command += ["--scheduler-file", str(file)]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
        time.sleep(10)  # for both to start
        yield json.loads(file.read_text())["address"]


def dask() -> Rows:
    with scratch() as folder, dask_worker(folder) as address:
        bots = write_field(folder, 4, "import time\nwhile time.process_time() < 2: pass")
        local = partial(play, game="thieves", bots=bots, deals=200, workers=1, isolation="sandbox")
        yield from against_the_first(
            {
                "4 bots that take 2 s to import, on a local worker": local,
                "On a local Dask worker": partial(local, "--dask", address),
            }
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (thieves, four_seats, imports, dask)}
    print_table(["", "Measured"], (row for name in sys.argv[1:] or parts for row in parts[name]()))
