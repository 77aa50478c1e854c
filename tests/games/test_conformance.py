import pytest
from msgspec.structs import replace

import ladder
from ladder.games import State
from ladder.games.conformance import check_game
from ladder.games.registry import find_game, game_names

SETUPS = [
    pytest.param(name, players, preset, marks=[pytest.mark.slow] if players > 3 else [])
    for name in game_names()
    for players in find_game(name).seats
    for preset in (None, *find_game(name).presets)
]
TINY_CARDS = {
    "tools": {"saw": 3, "rope": 2},
    "trades": [[1, 3]],
    "loot": [{"id": 1, "kind": "vase", "cost": ["saw", "rope"]}, {"id": 0, "kind": "chest", "cost": ["saw"]}],
    "loot_values": [{"ids": [0, 1], "values": [1, 4]}],
    "fences": [{"id": 0, "buys": ["vase"], "bonus": 1}],
}


@pytest.mark.parametrize(("name", "players", "preset"), SETUPS)
def test_every_registered_game_conforms(name, players, preset):
    game = ladder.game(name, players, preset and {"preset": preset})
    for seed in range(4) if name == "thieves" else [players]:  # one match of the other is 500 moves
        check_game(game, seed)


def test_a_card_set_whose_decks_run_dry_conforms():
    for seed in range(3):
        check_game(ladder.game("sticky-fingers", 2, {"cards": TINY_CARDS, "max_rounds": 12}), seed)


def test_a_copy_that_shares_its_state_is_caught(monkeypatch):
    game = ladder.game("sticky-fingers")
    monkeypatch.setattr(type(game.start(0)), "copy", ladder.games.State.shallow_copy)
    with pytest.raises(AssertionError, match="copy"):
        check_game(game, 0)


@pytest.mark.parametrize("move", [None, ladder.games.Move("resign")], ids=["no move", "unlisted"])
def test_a_view_that_could_not_reach_a_bot_is_caught(monkeypatch, move):
    game = ladder.game("thieves")
    state_type = type(game.start(0))
    view = state_type.view

    def with_odd_event(state, seat):
        honest = view(state, seat)
        return replace(honest, events=tuple(replace(event, move=move) for event in honest.events))

    monkeypatch.setattr(state_type, "view", with_odd_event)
    with pytest.raises(AssertionError, match="declared types"):
        check_game(game, 0)


def test_views_and_moves_are_immutable_values():
    view = ladder.game("thieves").start(0).view(0)
    move = view.legal[1]
    assert (str(move), move.verb, move.card, move.end, move.flip) == (
        "place 0 left",
        "place",
        0,
        "left",
        False,
    )
    assert {move} == {ladder.game("blue-lion").start(1).legal[1]}
    for value, field in ((view, "seat"), (move, "card")):
        with pytest.raises(AttributeError):
            setattr(value, field, 1)


def test_the_default_key_is_the_same_only_for_the_same_position():
    game = ladder.game("thieves")
    direct, roundabout, other = game.start(1), game.start(1), game.start(2)
    for state, moves in ((direct, ["pass", "place 0 left"]), (roundabout, ["place 0 left", "pass"])):
        for move in moves:
            state.play(move)
    assert State.key(direct) == State.key(roundabout) != State.key(other)
