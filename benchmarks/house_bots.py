"""How strong the house bots are: two players, 1,000 matches, the default limits, a draw as half."""

from harness import BOTS, duel, print_table

DUELS = [
    ("thieves", "thieves_greedy.py", "coin.py"),
    ("thieves", "thieves_memory.py", "thieves_greedy.py"),
    ("thieves", "ismcts", "thieves_greedy.py"),
    ("sticky-fingers", "sticky_greedy.py", "coin.py"),
    ("sticky-fingers", "sticky_planner.py", "sticky_greedy.py"),
    ("sticky-fingers", "ismcts", "sticky_greedy.py"),
]


if __name__ == "__main__":
    rows = (duel(game, BOTS / bot, BOTS / rival, 1000) for game, bot, rival in DUELS)
    print_table(["Game", "Bot", "Against", "Score", "Forfeits"], rows)
