"""What importing PyTorch costs a tournament of ten small PyTorch bots. It needs tests/libraries.txt.

The cost is the CPU time of the whole run, less that of a run of twins without PyTorch. Both kinds move at
random. So it also holds loading the weights, running the networks and forking a larger process. A third
field loads its networks and never runs them, which shows how much of that cost is play.
"""

import sys
from functools import partial
from pathlib import Path
from statistics import median

from harness import Timed, in_turns, print_table, run_ladder, scratch, timed

BOTS, MATCHES, WORKERS = 10, 200, 2
NETWORK = "torch.nn.Sequential(torch.nn.Linear(2, 64), torch.nn.ReLU(), torch.nn.Linear(64, 32))"
WITH_TORCH = f"""
import torch
from ladder import Bot

NET = {NETWORK}
NET.load_state_dict(torch.load("model.pt"))

class Student(Bot):
    def act(self, view):
        with torch.no_grad():
            NET(torch.tensor(view.scores, dtype=torch.float32))
        return self.rng.choice(view.legal)
"""
ONLY_LOADING = WITH_TORCH.replace("NET(torch.tensor(view.scores, dtype=torch.float32))", "pass")
WITHOUT = """
from ladder import Bot

class Student(Bot):
    def act(self, view):
        return self.rng.choice(view.legal)
"""


def write_field(folder: Path, source: str, model: bytes) -> Path:
    for number in range(BOTS):
        bot = folder / f"student{number:02}"
        bot.mkdir(parents=True)
        (bot / "bot.py").write_text(f"{source}# {number}\n")
        (bot / "model.pt").write_bytes(model)
    return folder / "*"


def play(field: Path) -> Timed:
    run = run_ladder(game="thieves", bots=field, matches=MATCHES, workers=WORKERS, isolation="sandbox")
    if run.json["excluded"] or run.json["forfeits"]:
        raise SystemExit(f"the tournament did not go as planned: {run.output}")
    return run


def main(folder: Path) -> None:
    python = [sys.executable, "-c"]
    model = folder / "model.pt"
    timed([*python, f"import sys, torch; torch.save({NETWORK}.state_dict(), sys.argv[1])", model])
    measures = {
        "with": partial(play, write_field(folder / "with", WITH_TORCH, model.read_bytes())),
        "loading": partial(play, write_field(folder / "loading", ONLY_LOADING, model.read_bytes())),
        "without": partial(play, write_field(folder / "without", WITHOUT, model.read_bytes())),
        # Leaving at once, since tearing PyTorch down is no part of importing it.
        "import": partial(timed, [*python, "import os, torch; os._exit(0)"]),
        "start": partial(timed, [*python, "import os; os._exit(0)"]),
    }
    taken = in_turns(measures, 5)
    matches = taken["with"][0].json["matches"]  # rounded up to whole deals
    cpu = {name: median(run.cpu_seconds for run in runs) for name, runs in taken.items()}
    one_import, extra = cpu["import"] - cpu["start"], cpu["with"] - cpu["without"]
    rows = [
        ("One `import torch`: CPU seconds", one_import),
        (f"{matches} matches among {BOTS} bots, on {WORKERS} workers: CPU seconds more with PyTorch", extra),
        ("That, in imports for each worker", extra / one_import / WORKERS),
        ("The same, where no network is run", (cpu["loading"] - cpu["without"]) / one_import / WORKERS),
    ]
    print_table(["", "Measured"], [(what, f"{figure:.2f}") for what, figure in rows])


if __name__ == "__main__":
    with scratch() as temporary:
        main(temporary)
