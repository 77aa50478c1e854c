"""How strong the house bots are: two players, 1,000 matches, the default limits, a draw as half."""

from collections.abc import Iterator

from harness import BOTS, print_table, run_ladder

DUELS = [
    ("thieves", "thieves_greedy.py", "coin.py"),
    ("thieves", "thieves_memory.py", "thieves_greedy.py"),
    ("thieves", "ismcts", "thieves_greedy.py"),
    ("sticky-fingers", "sticky_greedy.py", "coin.py"),
    ("sticky-fingers", "sticky_planner.py", "sticky_greedy.py"),
    ("sticky-fingers", "ismcts", "sticky_greedy.py"),
]


def rows() -> Iterator[tuple[object, ...]]:
    for game, bot, rival in DUELS:
        result = run_ladder(game=game, bots=[BOTS / bot, BOTS / rival], matches=1000).json
        name = bot.removesuffix(".py")
        row = next(row for row in result["standings"] if row["bot"] == name)
        score = (row["wins"] + row["draws"] / 2) / row["matches"]
        yield game, name, rival.removesuffix(".py"), f"{score:.1%}", row["forfeits"]


if __name__ == "__main__":
    print_table(["Game", "Bot", "Against", "Score", "Forfeits"], rows())
