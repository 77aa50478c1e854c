"""OpenSpiel's games, set against what the library itself says of them."""

import subprocess
import sys
from contextlib import suppress
from random import Random

import pyspiel
import pytest
from club import ROOT, SHELL_BOT, by_bot, needs_sandbox, slowly
from open_spiel.python import policy
from open_spiel.python.algorithms.expected_game_score import policy_value

import ladder
from ladder.games.adapters.open_spiel import FIXED_NAMES, PUBLIC_MOVES
from ladder.games.conformance import check_game
from ladder.games.contract import plain

Type = pyspiel.GameType


def playable(is_wanted):
    names = []
    for kind in filter(is_wanted, pyspiel.registered_games()):
        with suppress(ladder.UsageError):
            names.append(ladder.game(f"openspiel:{kind.short_name}").name)
    return names


def random_play(game, seed, most_steps=60):
    """The live state before each move, and at the end."""
    state, rng = game.start(seed), Random(seed)
    for _ in range(most_steps):
        yield state
        if not state.legal:
            return
        state.play(rng.choice(state.legal))


def test_every_command_shows_the_librarys_board_and_moves(club):
    club.config(game="openspiel:tic_tac_toe")
    club.bot("own", "assert view.observation[:9] == tuple(float(n in view.actions) for n in range(9))")
    echo = SHELL_BOT.replace("*) rest", '*) printf %s "$line" >&2; rest').replace(
        "${rest%%,*}", '${rest%%)*})\\"'
    )
    club.described("program", {"bot.sh": echo}, run="sh bot.sh")
    result = club.run()
    assert (result["method"], result["forfeits"], result["matches"]) == ("trueskill", {}, 4)
    assert '"actions":[0,1,2,3,4,5,6,7,8],"text":"...\\n...\\n...","observation":[1.0,' in club.log("program")
    match = club.records("--bot", "program")[0]["id"]
    assert "--game 'openspiel:tic_tac_toe'" in club.ladder("replay", "out", match, status=2).stderr
    assert " plays x(" in club.ladder("replay", "cup.yaml", match).stdout
    played = club.ladder("play", "coin", "--config", "cup.yaml", "--seat", 0, input="x(1,1)\nq\n").stdout
    assert " 5 x(1,1)" in played
    assert any(line.strip()[1:2] == "x" and len(line.strip()) == 3 for line in played.splitlines())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("leduk_poker", "did you mean leduc_poker"),
        ("leduc_poker(player=3)", "Unknown parameter 'player'"),
        ("mfg_garnet", "mean-field game"),
        ("misere", "needs parameters"),
        ("zerosum(game=efg_game(filename=x))", "a change to its filename"),
    ],
)
def test_one_that_cannot_be_played_is_refused_with_the_reason(text, words):
    with pytest.raises(ladder.UsageError, match=words):
        ladder.game(f"openspiel:{text}")


def test_a_games_parameters_give_its_players_and_one_name():
    game = ladder.game("OpenSpiel: kuhn_poker( players=3 )")
    assert (game.name, game.players, game.result) == ("openspiel:kuhn_poker(players=3)", 3, "payoffs")
    assert ladder.game("openspiel:kuhn_poker()").name == "openspiel:kuhn_poker"
    with pytest.raises(ladder.UsageError, match=r"as in openspiel:kuhn_poker\(players=3\)"):
        ladder.game("openspiel:kuhn_poker", 3)


@pytest.mark.parametrize(
    "name",
    [
        *(
            "connect_four",
            "leduc_poker",
            "pig(winscore=20)",
            "goofspiel(num_cards=4)",
            "negotiation",
            "catch",
        ),
        "repeated_game(stage_game=matrix_pd(),num_repetitions=4)",
    ],
)
def test_each_kind_of_game_conforms(name):
    for seed in range(3):
        check_game(ladder.game(f"openspiel:{name}"), seed)


@pytest.mark.parametrize("name", FIXED_NAMES)
def test_names_that_are_asked_for_once_are_the_librarys_in_every_position(name):
    for state in random_play(ladder.game(f"openspiel:{name}"), 1, most_steps=400):
        own = state.library_state
        assert state.legal == tuple(own.action_to_string(one) for one in own.legal_actions())


def assert_holds_only_what_the_library_shows(game, state, seat):
    own, kind, view = state.library_state, game.library_game.get_type(), state.view(seat)
    texts = [own.information_state_string(seat)] if kind.provides_information_state_string else []
    texts += [own.observation_string(seat)] if kind.provides_observation_string else []
    tensor = own.observation_tensor(seat) if kind.provides_observation_tensor else []
    tensor = own.information_state_tensor(seat) if kind.provides_information_state_tensor else tensor
    shown = plain(view)
    assert shown.pop("text") in texts
    assert shown.pop("observation") == tensor
    assert shown.pop("actions") in ([], own.legal_actions(seat))
    assert {event["seat"] for event in shown.pop("events")} <= {seat} or kind.short_name in PUBLIC_MOVES
    assert not state.legal or not any(score for at, score in enumerate(view.scores) if at != seat)
    assert shown.keys() == {"seat", "legal", "scores", "mover", "history"}
    assert (shown["mover"], shown["history"]) == (None, [])


@pytest.mark.parametrize("seed", [0, *slowly(1, 2, 3)])
def test_no_view_holds_what_the_library_hides(seed):
    names = playable(lambda kind: kind.information == Type.Information.IMPERFECT_INFORMATION)
    assert len(names) > 35
    for game in map(ladder.game, [*names, "openspiel:goofspiel(imp_info=True)"]):
        for state in random_play(game, seed, 12 + 100 * bool(seed)):
            for seat in range(game.players):
                assert_holds_only_what_the_library_shows(game, state, seat)
        with pytest.raises(NotImplementedError, match="hides something"):
            game.sample(state.view(0), Random(0))


@pytest.mark.parametrize("name", [*PUBLIC_MOVES, "phantom_ttt", "dark_hex"])
def test_positions_that_the_library_calls_alike_give_equal_views(name):
    game, by_knowledge, histories = ladder.game(f"openspiel:{name}"), {}, set()
    for state in (state for seed in range(150) for state in random_play(game, seed, 5) if state.legal):
        view, own = state.view(state.seat), state.library_state
        assert by_knowledge.setdefault((state.seat, own.information_state_string()), view) == view
        histories.add(own.history_str())
    assert len(histories) > len(by_knowledge), "some differed in what is hidden"


def test_a_move_made_at_once_changes_no_view_until_all_are_made():
    names = playable(lambda kind: kind.dynamics == Type.Dynamics.SIMULTANEOUS)
    games = [game for game in map(ladder.game, names) if game.players > 1]
    assert len(games) > 15
    for game in games:
        one, other = game.start(0), game.start(0)
        while one.seat < game.players - 1:
            one.play(one.legal[0])
            other.play(other.legal[-1])
            assert [one.view(seat) for seat in range(game.players)] == [
                other.view(seat) for seat in range(game.players)
            ]


POLICIES = {
    "first": lambda n: [1] + [0] * (n - 1),
    "last": lambda n: [0] * (n - 1) + [1],
    "any": lambda n: [1 / n] * n,
}
MOVES = {"first": "return view.legal[0]", "last": "return view.legal[-1]", "any": ""}


class Fixed(policy.Policy):
    def __init__(self, game, name):
        super().__init__(game, [0, 1])
        self.name = name

    def action_probabilities(self, state, player_id=None):
        return dict(zip(state.legal_actions(), POLICIES[self.name](len(state.legal_actions()))))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker"])
def test_mean_payoffs_agree_with_the_librarys_exact_values(club, name):
    for bot, move in MOVES.items():
        club.bot(bot, move)
    club.config(game=f"openspiel:{name}", deals=1500, isolation="none")
    rows, game = by_bot(club.run()), pyspiel.load_game(name)

    def value(bot, rival):
        own, other = Fixed(game, bot), Fixed(game, rival)
        start = game.new_initial_state()
        return (policy_value(start, [own, other])[0] + policy_value(start, [other, own])[1]) / 2

    for bot, row in rows.items():
        exact = sum(value(bot, rival) for rival in MOVES if rival != bot) / 2
        assert abs(row["mu"] - exact) < 1.96 * row["sigma"] < 0.15


@needs_sandbox
def test_the_librarys_own_search_is_an_entrant(club):
    club.house("mcts", source=ROOT / "examples/open_spiel")
    club.coins(1)
    club.config(game="openspiel:connect_four", isolation="sandbox")
    assert by_bot(club.run())["mcts"]["wins"] == 4


@needs_sandbox
@pytest.mark.slow
def test_every_registered_game_plays_or_is_refused():
    script = [sys.executable, ROOT / "scripts/try_library_games.py", "openspiel"]
    done = subprocess.run(script, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert done.stdout.count(" plays: ") >= 100
