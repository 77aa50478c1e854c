"""How strong the two best house bots are. Name a game to play only its rows."""

import sys
from pathlib import Path

from harness import BOTS, ROOT, print_table, run_ladder

SOLVER, NET, PLANNER = BOTS / "thieves_solver", BOTS / "sticky_net", BOTS / "sticky_planner.py"

# The game, the bot, its rival, how many of those, and the matches.
CONTESTS = [
    ("thieves", SOLVER, BOTS / "thieves_memory.py", 1, 400),
    ("thieves", SOLVER, ROOT / "benchmarks/expectiminimax.py", 1, 400),
    ("sticky-fingers", NET, PLANNER, 1, 1000),
    ("sticky-fingers", NET, PLANNER, 2, 600),
    ("sticky-fingers", NET, PLANNER, 3, 1000),
    ("sticky-fingers", NET, PLANNER, 4, 600),
    ("sticky-fingers", NET, ROOT / "examples/sticky_search", 1, 200),
]


def contest(game: str, bot: Path, rival: Path, rivals: int, matches: int) -> tuple[object, ...]:
    bots = [bot, *({"path": rival, "name": f"rival{number}"} for number in range(rivals))]
    # The rivals that compile their code may need that long on a busy machine.
    result = run_ladder(game=game, players=len(bots), bots=bots, matches=matches, limits={"load": 60}).json
    row = next(row for row in result["standings"] if row["bot"] == bot.name)
    won, drawn = row["wins"] / row["matches"], row["draws"] / row["matches"]
    against = f"{rivals} x {rival.stem}" if rivals > 1 else rival.stem
    score = f"{won + drawn / 2:.1%}" if rivals == 1 else ""
    forfeits = sum(one["forfeits"] for one in result["standings"])
    return bot.name, against, f"{row['matches']:,}", f"{won:.1%}", f"{drawn:.1%}", score, forfeits


if __name__ == "__main__":
    rows = (contest(*one) for one in CONTESTS if sys.argv[1:] in ([], [one[0]]))
    print_table(["Bot", "Against", "Matches", "First alone", "First shared", "Score", "Forfeits"], rows)
