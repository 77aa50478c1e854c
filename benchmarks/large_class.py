"""A class of 120 at four seats with 100,000 matches: the report, the server, and what one newcomer costs."""

import re
import shutil
import sys
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import LADDER, print_table, scratch, timed, write_config
from serving import fetch, serving

# The more eager, the stronger: it takes a sale or theft when one is offered.
SOURCE = """
from ladder import Bot

class Student(Bot):
    def act(self, view):
        gains = [move for move in view.legal if move.verb in ("sell", "steal")]
        return self.rng.choice(gains if gains and self.rng.random() < {eagerness} else view.legal)
"""


def page_times(config: Path) -> Iterator[tuple[str, str]]:
    """The slowest of five, after one."""
    with serving(config) as address:
        listed = fetch(f"{address}matches.html")
        replay, bot = (
            re.findall(rf"{kind}/[\w-]+\.html", listed + fetch(address))[0] for kind in ("matches", "bots")
        )
        for label, path in {
            "the standings": "",
            "head to head": "head-to-head.html",
            "a bot": bot,
            "a replay": replay,
            "the picked replays": "replays.html",
            "one bot's losses": "matches.html?bot=student-007&result=lost",
            "all draws": "matches.html?result=drawn",
            "the last page of all matches": "matches.html?page=1680",
        }.items():
            seconds = timeit.repeat(partial(fetch, address + path), number=1, repeat=6)[1:]
            yield f"Served, {label}: seconds", f"{max(seconds):.2f}"


def main(folder: Path) -> None:
    for number in range(120):
        (folder / f"student-{number:03}.py").write_text(SOURCE.format(eagerness=number / 120))
    keys = {"game": "sticky-fingers", "players": 4, "bots": "*.py", "isolation": "none"}
    config = write_config(folder, "class", **keys, format={"tables_per_bot": 40}, deals=21)
    matches = timed([*LADDER, "run", config, "--json"]).json["matches"]
    seconds = timed([*LADDER, "report", config]).seconds
    report = folder / "class/report"
    megabytes = sum(file.stat().st_size for file in report.rglob("*")) / 2**20
    served = list(page_times(config))
    (folder / "newcomer.py").write_text(SOURCE.format(eagerness=0.5))
    after = timed([*LADDER, "run", config, "--json"]).json
    rows = [
        (f"Report of {matches:,} matches: seconds", f"{seconds:.1f}"),
        (f"Its size, with {len(list(report.glob('matches/*')))} replays: MB", f"{megabytes:.1f}"),
        *served,
        ("Matches played for one newcomer", f"{after['played'] / after['matches']:.1%}"),
    ]
    print_table(["", "Measured"], rows)
    if sys.argv[1:]:  # somewhere to keep the results, to look at them
        shutil.copytree(folder / "class", sys.argv[1])


if __name__ == "__main__":
    with scratch() as temporary:
        main(temporary)
