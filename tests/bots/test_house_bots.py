"""The bots in bots/."""

import builtins
import math

import numpy as np
import pytest
from club import BOTS

import ladder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "bot", "rival"),
    [
        ("thieves", "thieves_greedy.py", "coin.py"),
        ("thieves", "thieves_memory.py", "thieves_greedy.py"),
        ("thieves", "ismcts", "coin.py"),
        ("thieves", "thieves_solver", "thieves_memory.py"),
        ("sticky-fingers", "sticky_net", "sticky_planner.py"),
        ("sticky-fingers", "sticky_greedy.py", "coin.py"),
        ("sticky-fingers", "sticky_planner.py", "sticky_greedy.py"),
        ("sticky-fingers", "ismcts:iterations=20", "coin.py"),
    ],
)
def test_each_house_bot_wins_a_short_series(club, game, bot, rival):
    deals = 3 if bot.startswith("ismcts") else 10
    result = club.json("compare", BOTS / bot, BOTS / rival, "--game", game, "--max-deals", deals, status=1)
    assert (result["verdict"], result["forfeits"]) == ("undecided", {"new": 0, "old": 0})
    assert result["elo"] > 70


@pytest.mark.slow
@pytest.mark.parametrize("name", ["thieves", "sticky-fingers"])
def test_the_standing_ladders_enter_every_house_bot(club, name):
    club.ladder("init", ".")
    forecast = club.json("run", f"configs/{name}.yaml", "--dry-run", "--set", "trials=0")
    assert (forecast["excluded"], forecast["planned"]) == ([], {"thieves": 2000, "sticky-fingers": 320}[name])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "bot"),
    [
        ("thieves", "thieves_greedy.py"),
        ("thieves", "thieves_memory.py"),
        ("thieves", "ismcts"),
        ("sticky-fingers", "sticky_greedy.py"),
        ("sticky-fingers", "sticky_planner.py"),
        ("sticky-fingers", "ismcts"),
    ],
)
def test_no_house_bot_depends_on_how_sum_rounds(monkeypatch, game, bot):
    """Python 3.12 began to make up for rounding in `sum`, which then comes close to `fsum`."""
    real_sum, rounded = sum, []

    def watched_sum(values, start=0):
        values = list(values)
        if any(isinstance(value, float) for value in values):
            plain = start
            for value in values:
                plain += value
            if plain != math.fsum([start, *values]):
                rounded.append(values)
        return real_sum(values, start)

    monkeypatch.setattr(builtins, "sum", watched_sum)
    seats = 2 if game == "thieves" else 4
    ladder.play_match(game, [BOTS / bot, *[BOTS / "coin.py"] * (seats - 1)], seed=1)
    assert not rounded


@pytest.mark.parametrize("bot", ["thieves_solver", "sticky_net"])
def test_a_bots_data_is_small_and_all_whole_numbers(bot):
    (file,) = (BOTS / bot).glob("*.npz")
    assert file.stat().st_size <= 5_000_000
    with np.load(file) as saved:
        assert {saved[name].dtype.kind for name in saved.files} <= {"i", "u"}
