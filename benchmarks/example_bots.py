"""How strong the search example is, and the bots that ten minutes of the trainer write."""

import sys
from collections.abc import Iterator

from harness import BOTS, ROOT, duel, print_table, scratch, timed

EXAMPLES = ROOT / "examples"


def rows() -> Iterator[tuple[object, ...]]:
    yield duel("sticky-fingers", EXAMPLES / "sticky_search", BOTS / "sticky_planner.py", 400)
    for game, rival in (("thieves", "thieves_greedy.py"), ("sticky-fingers", "sticky_greedy.py")):
        with scratch() as folder:
            timed([sys.executable, EXAMPLES / "self_play/train.py", game, "--out", folder / "trained"])
            yield duel(game, folder / "trained", BOTS / rival, 1000)


if __name__ == "__main__":
    print_table(["Game", "Bot", "Against", "Score", "Forfeits"], rows())
