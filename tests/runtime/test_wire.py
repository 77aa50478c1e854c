"""Whatever a bot's process sends, the decoder gives a value or our own error."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ladder
from ladder.core.records import FaultKind
from ladder.games.codec import view_decoder, view_encoder
from ladder.runtime.connection import BotFault, BotInfo
from ladder.runtime.process.child import LONGEST_REPLY, Garbled
from ladder.runtime.python import wire

SERIAL = 7
TAGS = st.sampled_from([wire.MOVE, wire.DONE, wire.FAULT])
VALUES = st.recursive(
    st.none() | st.booleans() | st.text(max_size=5) | st.sampled_from([*FaultKind, "games"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.just("games"), inner),
)
REPLIES = st.one_of(
    st.binary(),
    st.builds(lambda tag, body: wire.REPLY.pack(SERIAL, tag, len(body)) + body, TAGS, st.binary()),
    st.builds(wire.pack_reply, st.just(SERIAL), TAGS, VALUES),
    st.builds(wire.REPLY.pack, st.just(SERIAL), TAGS, st.integers(0, 5)),
)


@settings(max_examples=400)
@given(REPLIES, st.booleans())
def test_any_bytes_give_a_value_or_our_own_error(data, wants_move):
    try:
        if not wire.is_whole(data, SERIAL):
            assert len(data) < LONGEST_REPLY
        elif wants_move:
            assert wire.read_move(data, 3) in range(3)
        else:
            assert isinstance(wire.read_value(data, BotInfo), BotInfo)
    except BotFault as fault:
        assert isinstance(fault.kind, FaultKind)
    except Garbled:
        assert data != wire.REPLY.pack(SERIAL, wire.MOVE, 0) or not wants_move


@given(st.text(), st.text())
def test_a_fault_crosses_the_wire(summary, detail):
    data = wire.pack_fault(SERIAL, BotFault(FaultKind.ERROR, summary, detail))
    assert not wire.is_whole(data[:-1], SERIAL)
    assert wire.is_whole(data, SERIAL)
    try:
        wire.read_move(data, 3)
    except BotFault as fault:
        assert (fault.kind, fault.summary, fault.detail) == (FaultKind.ERROR, summary, detail)
    else:
        raise AssertionError("a fault was read as a move")


@pytest.mark.parametrize("name", ["thieves", "sticky-fingers"])
def test_views_arrive_whole_with_the_games_own_moves(name):
    game, rng = ladder.game(name), Random(0)
    state, encode, decode = game.start(0), view_encoder(game), view_decoder(game)
    while state.ranks is None:
        state.play(rng.choice(state.legal))
        view = decode(encode(state.view(0)))
        assert view == state.view(0)
        assert all(move is game.moves[move] for move in (*view.legal, *(event.move for event in view.events)))
