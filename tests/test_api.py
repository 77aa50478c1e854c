"""The names that Python programs may rely on."""

import subprocess
import sys
from random import Random

import msgspec
import pytest
from club import BOTS

import ladder
from ladder.games import sticky_fingers, thieves


class First(ladder.Bot):
    def act(self, view):
        return view.legal[0]


def test_the_public_names():
    assert {"Bot", "Standings", "Transcript", "game", "play_match", "run"} <= set(ladder.__all__)
    assert set(ladder.__all__) < set(dir(ladder))
    assert First().time_left() == First().match_time_left() == float("inf")
    assert thieves.__all__ == ["Ban", "Combination", "Event", "Game", "Move", "State", "View"]
    assert sticky_fingers.__all__ == ["Area", "Event", "Game", "Move", "State", "View"]


@pytest.mark.parametrize("module", [ladder, thieves, sticky_fingers])
def test_every_public_name_has_a_docstring_of_its_own(module):
    assert [name for name in module.__all__ if not getattr(module, name).__doc__] == []


def test_errors_have_names_and_are_still_the_built_in_kinds():
    duel, burglary = ladder.game("thieves"), ladder.game("sticky-fingers")
    rng = Random(0)
    mistakes = [
        (ladder.UsageError, lambda: ladder.game("chess")),
        (ladder.IllegalMoveError, lambda: duel.start().play("flip 0")),
        (ladder.ImpossiblePositionError, lambda: duel.sample(duel.start().view(0), rng, faces={0: ""})),
        (
            ladder.ImpossiblePositionError,
            lambda: burglary.sample(burglary.start().view(0), rng, {1: {"map": 9}}),
        ),
    ]
    for named, mistake in mistakes:
        with pytest.raises(named) as raised:
            mistake()
        assert isinstance(raised.value, ValueError)
    assert issubclass(ladder.RunError, RuntimeError)


def test_play_match_gives_a_record_with_steps_that_repeats():
    bots = [First, f"{BOTS / 'thieves_greedy.py'}:guesses=2"]
    record = ladder.play_match("thieves", bots, rules={"target": 3}, seed=5)
    assert record == ladder.play_match("thieves", bots, rules={"target": 3}, seed=5)
    state = ladder.game("thieves", rules={"target": 3}).start(5)
    for step in record.steps:
        state.play(step.move)
    assert (state.scores, state.ranks) == (record.scores, record.ranks)
    assert isinstance(record, ladder.Transcript)
    assert record.bots == ("First", "thieves_greedy")


def test_play_match_lets_exceptions_pass():
    class Broken(ladder.Bot):
        def act(self, view):
            return 1 / self.seat

    with pytest.raises(ZeroDivisionError):
        ladder.play_match("thieves", [Broken, First])
    with pytest.raises(ValueError, match="no move"):
        ladder.play_match("thieves", [First, Broken])
    with pytest.raises(ValueError, match="is for 2 players"):
        ladder.play_match("thieves", [First] * 3)


def test_run_takes_a_dict_and_gives_the_fields_of_json(club, capfd):
    club.coins(2)
    config = {"game": "thieves", "bots": club.folder / "bots/*", "deals": 2, "output": club.folder / "out"}
    result = ladder.run(config)
    assert isinstance(result, ladder.Standings)
    assert capfd.readouterr() == ("", "")
    assert msgspec.json.decode(msgspec.json.encode(result)) == club.json("standings", "out") | {"played": 4}
    with pytest.raises(AttributeError):
        result.matches = 0
    with pytest.raises(ValueError, match="did you mean deals"):
        ladder.run(config | {"deal": 1})


@pytest.mark.parametrize("module", ["ladder.cli", "ladder.runtime.python.bot_process"])
def test_help_and_a_bots_process_load_nothing_heavy(module):
    code = f"import sys, {module}; print(*{{'numpy', 'scipy', 'rich', 'jinja2', 'yaml'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"


@pytest.mark.parametrize(("game", "most"), [("thieves", 10), ("sticky_fingers", 15)])
def test_a_games_types_come_without_its_other_parts(game, most):
    code = f"import sys, ladder.games.{game}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba"} & set(loaded)
    assert len([name for name in loaded if name.startswith("ladder")]) <= most
