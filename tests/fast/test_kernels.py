"""The compiled kernels, held to the readable engines."""

import hashlib
import json
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
from club import ROOT, needs_sandbox
from hypothesis import given, settings
from hypothesis import strategies as st

import ladder
from ladder.games.sticky_fingers._decks import NAMES, Decks

numba = pytest.importorskip("numba")
pytestmark = pytest.mark.tool

from ladder.fast import _loops, kernel, playouts  # noqa: E402

TRANSCRIPTS = [
    json.loads(line)
    for file in sorted((ROOT / "tests/data/transcripts").glob("*.jsonl"))
    for line in file.read_text().splitlines()
]
DECKS = ("tool_deck", "loot_deck", "fence_deck")


@numba.njit
def observe(rules, state, seat, vector):
    _loops._observe(rules, state, seat, vector)


def assert_alike(compiled, packed, state, observers=()):
    moves = sorted(compiled.game.actions[action] for action in compiled.legal(packed))
    players = compiled.game.players
    assert (packed["seat"], moves) == (state.seat, list(state.legal))
    assert tuple(packed["scores"][:players]) == state.scores
    assert tuple(packed["ranks"][:players]) == (state.ranks or (0,) * players)
    for seat, observer in enumerate(observers):
        vector = np.zeros(observer.size, np.float32)
        observe(compiled.rules, packed, seat, vector)
        expected = observer(state.view(seat))
        assert [
            name for name, part in observer.layout.items() if (vector[part] != expected[part]).any()
        ] == []


@pytest.mark.slow
@pytest.mark.parametrize("number", range(len(TRANSCRIPTS)))
def test_the_transcripts_replay(number):
    """A kernel reshuffles by its own generator, so where the record has a reshuffle it is packed anew."""
    transcript = TRANSCRIPTS[number]
    game = ladder.game(transcript["game"], len(transcript["ranks"]), transcript["rules"])
    compiled, state = kernel(game), game.restore(transcript["chance"])
    packed = compiled.pack(state)
    for step in transcript["steps"]:
        assert sorted(game.actions[action] for action in compiled.legal(packed)) == sorted(step["legal"])
        chance = state.chance()
        state.play(step["move"])
        compiled.play(compiled.rules, packed, game.actions.index(step["move"]))
        assert list(packed["scores"][: game.players]) == step["scores"]
        if state.chance() != chance:
            assert packed["seat"] == state.seat
            packed = compiled.pack(state)
    assert list(packed["ranks"][: game.players]) == transcript["ranks"]


def play_side_by_side(game, seed):
    """The engine takes each reshuffle from the kernel, and at each step the kernel goes on from a copy."""
    compiled, state, rng = kernel(game), game.start(seed), Random(seed)
    packed, spare = compiled.pack(state, seed), compiled.pack(game.start(seed + 1))
    observers = [ladder.learn.Observer(game) for _ in range(game.players)]

    def reshuffle(decks, deck):
        cards = packed[DECKS[deck]][: len(decks.discards[deck])][::-1].tolist()
        order = tuple(
            sorted(game.rules.cards.tools)[card] if NAMES[deck] == "tools" else card for card in cards
        )
        assert sorted(order) == sorted(decks.discards[deck])
        decks.piles[deck], decks.discards[deck] = order, ()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Decks, "reshuffle", reshuffle)
        while state.legal:
            assert_alike(compiled, packed, state, observers)
            move = rng.choice([move for move in state.legal if move != "skip"] * 3 + list(state.legal))
            if rng.random() < 0.05:
                packed = compiled.pack(state, seed)
            compiled.copy(compiled.rules, packed, spare)
            packed, spare = spare, packed
            compiled.play(compiled.rules, packed, game.actions.index(move))
            state.play(move)
    assert_alike(compiled, packed, state, observers)


@settings(max_examples=300)
@given(st.integers(1, 12), st.integers(1, 150), st.integers(0, 2**32))
def test_thieves_agrees_at_every_step(target, max_turns, seed):
    play_side_by_side(ladder.game("thieves", rules={"target": target, "max_turns": max_turns}), seed)


@st.composite
def card_sets(draw):
    tools = [f"t{number}" for number in range(draw(st.integers(5, 20)))]
    kinds = st.sampled_from(["chest", "vase", "rug"])
    costs = st.lists(st.sampled_from(tools[:6]), max_size=4)
    loot = [{"id": at, "kind": draw(kinds), "cost": draw(costs)} for at in range(draw(st.integers(0, 12)))]
    goods = sorted({card["kind"] for card in loot} - {"chest"})
    buys = st.lists(st.sampled_from(goods), unique=True) if goods else st.just([])
    groups = [list(range(first, len(loot), 3)) for first in range(3)]
    return {
        "tools": {tool: draw(st.integers(0, 6)) for tool in tools},
        "trades": draw(st.lists(st.tuples(st.integers(1, 4), st.integers(0, 9)), unique=True, max_size=6)),
        "loot": loot,
        "loot_values": [{"ids": ids, "values": [draw(st.integers(0, 9)) for _ in ids]} for ids in groups],
        "fences": [{"id": at, "buys": draw(buys), "bonus": at} for at in range(draw(st.integers(0, 7)))],
    }


OPTIONS = st.fixed_dictionaries(
    {"max_rounds": st.integers(1, 12)},
    optional={
        "preset": st.just("boxed"),
        "area4": st.sampled_from(["tools", "loot"]),
        "speciality": st.sampled_from(["always", "once-per-area"]),
        "tools_per_pawn": st.integers(1, 4),
        "tool_display": st.lists(st.integers(0, 12), min_size=4, max_size=4),
        "starting_tools": st.lists(st.integers(0, 20), min_size=5, max_size=5),
        "target": st.integers(1, 30),
        "cards": card_sets(),
    },
)


@pytest.mark.slow
@settings(max_examples=120)
@given(st.integers(2, 5), OPTIONS, st.integers(0, 2**32))
def test_sticky_fingers_agrees_at_every_step_under_any_rules(players, rules, seed):
    play_side_by_side(ladder.game("sticky-fingers", players, rules), seed)


@settings(max_examples=120)
@given(st.integers(2, 5), OPTIONS, st.integers(0, 2**32))
def test_a_batch_deals_sticky_fingers_as_the_engine_does_under_any_rules(players, rules, seed):
    """The engine is given the kernel's deal, whose decks it checks. The record is a used one."""
    game = ladder.game("sticky-fingers", players, rules)
    compiled, states = kernel(game), np.zeros(1, kernel(game).dtype)
    states[0] = compiled.pack(game.start(), seed)
    compiled.playout(compiled.rules, states[0])
    _loops.start_all(compiled.rules, states, _loops.as_seed(seed))
    packed, cards, tools = states[0], game.rules.cards, sorted(game.rules.cards.tools)
    sizes = sum(cards.tools.values()), len(cards.loot), len(cards.fences)
    orders = [packed[deck][:size][::-1].tolist() for deck, size in zip(DECKS, sizes)]
    orders[0] = [tools[tool] for tool in orders[0]]
    specialities = [tools[tool] for tool in packed["specialities"][:players]]
    values = packed["values"][: len(cards.loot)].tolist()
    assert len(set(specialities)) == players
    assert all(sorted(values[at] for at in group.ids) == sorted(group.values) for group in cards.loot_values)
    shuffles = {name: [order] for name, order in zip(NAMES, orders)}
    state = game.restore({"specialities": specialities, "loot_values": values, "shuffles": shuffles})
    assert_alike(compiled, packed, state, [ladder.learn.Observer(game) for _ in range(players)])


def test_the_legal_actions_outlive_their_state():
    game = ladder.game("thieves")
    legal = kernel(game).legal(kernel(game).pack(game.start()))
    assert legal.base is not None
    assert sorted(game.actions[action] for action in legal) == list(game.start().legal)


def test_the_largest_card_set_fits():
    cards = {
        "tools": {f"t{number}": 1000 for number in range(20)},
        "trades": [[1 + number % 5, number] for number in range(50)],
        "loot": [{"id": at, "kind": "vase", "cost": [f"t{at % 20}"]} for at in range(300)],
        "loot_values": [{"ids": list(range(300)), "values": [1000] * 300}],
        "fences": [{"id": at, "buys": ["vase"], "bonus": 1000} for at in range(100)],
    }
    rules = {"cards": cards, "max_rounds": 3, "starting_tools": [1000] * 5, "area4": "loot"}
    play_side_by_side(ladder.game("sticky-fingers", 5, rules), 1)


def test_an_illegal_action_or_a_state_of_other_rules_changes_nothing():
    for name, other_game in (("thieves", "sticky-fingers"), ("sticky-fingers", "thieves")):
        game = ladder.game(name)
        ours, theirs = kernel(game), kernel(ladder.game(name, rules={"target": 3}))
        packed, foreign = ours.pack(game.start()), kernel(ladder.game(other_game))
        before, first = packed.tobytes(), int(ours.legal(packed)[0])
        for action in (0, -1, len(game.actions), 2**16 + first, 2**32 + first):
            with pytest.raises(ladder.IllegalMoveError, match="not legal"):
                ours.play(ours.rules, packed, action)
        with pytest.raises(ValueError, match="other rules"):
            ours.play(theirs.rules, packed, first)
        with pytest.raises(ValueError, match="other rules"):
            ours.copy(ours.rules, np.zeros(1, ours.dtype)[0], packed)
        with pytest.raises(ValueError, match="other rules"):
            theirs.pack(game.start())
        with pytest.raises(TypeError, match="other rules"):
            ours.copy(foreign.rules, foreign.pack(foreign.game.start()), packed)
        assert packed.tobytes() == before


@pytest.mark.parametrize(("name", "players"), [("thieves", 2), ("sticky-fingers", 3)])
def test_playouts_end_as_the_engines_do(name, players):
    state, rng = ladder.game(name, players, {"target": 6}).start(4), Random(1)
    while max(state.scores) < 2:
        state.play(rng.choice(state.legal))
    before, ranks = state.key(), playouts(state, 20_000, seed=-1)
    slow = np.array([state.copy().playout(rng) for _ in range(1500)])
    assert (ranks.shape, state.key()) == ((20_000, players), before)
    assert np.abs(ranks.mean(axis=0) - slow.mean(axis=0)).max() < 0.07
    final = state.playout(rng)
    assert playouts(state, 2, 0).tolist() == [list(final)] * 2


@pytest.mark.parametrize(
    ("name", "players", "of_playouts", "of_batch"),
    [("thieves", 2, "82ec3144f202", "8bbe1fbff47a"), ("sticky-fingers", 4, "65901d5fc231", "8401b1667ee4")],
)
def test_the_random_streams_never_change(name, players, of_playouts, of_batch):
    def short_hash(array):
        return hashlib.sha256(repr(array.tolist()).encode()).hexdigest()[:12]

    batch = ladder.learn.batch(name, players, size=8, seed=5)
    for _ in range(1000):
        batch.step(batch.mask.shape[1] - 1 - batch.mask[:, ::-1].argmax(axis=1))
    ranks = playouts(batch.game.start(1), 200, seed=7)
    assert (short_hash(ranks), short_hash(batch.observation)) == (of_playouts, of_batch)


@pytest.mark.slow
@needs_sandbox
def test_a_bots_own_compiled_code_calls_the_kernel_in_the_sandbox_with_nothing_cached(club):
    for name in ("ladder", "examples/sticky_search"):
        shutil.copytree(
            ROOT / name, club.folder / "fresh" / Path(name).name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for players in (2, 5):
        options = (
            "--game",
            "sticky-fingers",
            "--set",
            f"players={players}",
            "--matches",
            1,
            "--set",
            "rules.target=8",
        )
        report = club.json("check", "sticky_search", *options, cwd=club.folder / "fresh")
        assert (report["ok"], report["isolation"], report["score"]) == (True, "sandbox", 1)
    assert list((club.folder / "fresh").rglob("*.nbi"))
