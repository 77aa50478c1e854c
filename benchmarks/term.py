"""A course of 400 students against one of 40: importing, playing, marking and writing feedback."""

import statistics
import zipfile
from functools import partial
from pathlib import Path

from harness import BOTS, LADDER, in_turns, print_table, scratch, timed, write_config

SOURCE = """
from ladder import Bot

class Student(Bot):
    def act(self, view):
        print("turn", view.turn)
        return view.legal[(view.turn * {number} + self.rng.randrange({number})) % len(view.legal)]
"""
SIZES = (40, 400)


def write_course(folder: Path, students: int) -> Path:
    numbers = range(1, students + 1)
    (folder / "roster.csv").write_text("id,name\n" + "".join(f"s{one:03},Student {one}\n" for one in numbers))
    with zipfile.ZipFile(folder / "download.zip", "w") as download:
        for one in numbers:
            download.writestr(f"Student {one}_{one}_assignsubmission_file/bot.py", SOURCE.format(number=one))
    return write_config(
        folder,
        "marked",
        game="thieves",
        roster="roster.csv",
        bots=["entries/*", BOTS / "thieves_greedy.py"],
        format={"kind": "benchmark", "baselines": ["thieves_greedy"]},
        deals=10,
        marks=[{"against": "thieves_greedy", "from": 0.5, "score": 0.9, "points": 100}],
    )


def measure(students: int) -> dict[str, float]:
    with scratch() as folder:
        config = write_course(folder, students)
        commands = {
            "import": ["import", folder / "download.zip", "--to", config],
            "run": ["run", config],
            "grade": ["grade", config],
            "feedback": ["feedback", config, "--out", folder / "feedback"],
        }
        seconds = {f"`{name}`: seconds": timed([*LADDER, *words]).seconds for name, words in commands.items()}
        largest = max(page.stat().st_size for page in folder.glob("feedback/*/*"))
    all_four = sum(seconds.values())
    but_the_run = all_four - seconds["`run`: seconds"]
    return seconds | {
        "All four": all_four,
        "All but `run`": but_the_run,
        "The largest page: MB": largest / 1e6,
    }


if __name__ == "__main__":
    taken = in_turns({size: partial(measure, size) for size in SIZES}, rounds=3)
    rows = []
    for label in taken[SIZES[0]][0]:
        small, large = (statistics.median(one[label] for one in taken[size]) for size in SIZES)
        rows.append((label, f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}"))
    print_table(["", *(f"{size} students" for size in SIZES), "Ratio"], rows)
