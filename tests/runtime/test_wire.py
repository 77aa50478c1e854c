"""Whatever a bot's process sends, the decoder gives a value or our own error."""

import math
from random import Random
from unittest.mock import Mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import ladder
from ladder.core.limits import Limits
from ladder.core.records import FaultKind
from ladder.games.view_bytes import view_decoder, view_encoder
from ladder.runtime.connection import BotFault, BotInfo
from ladder.runtime.process.child import LONGEST_REPLY, Garbled, Neighbours
from ladder.runtime.python import wire
from ladder.runtime.python.process_connection import PythonProcessConnection
from ladder.runtime.settings import BotSnapshot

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


def move_read_from(data, is_at_once):
    """By a real connection, whose process sends that and then ends."""
    game, snapshot = ladder.game("thieves"), BotSnapshot("bot", "", "")
    connection = PythonProcessConnection(snapshot, game, Mock(), Limits(), Neighbours())
    connection._child = Mock(clock_slack=0, **{"cpu.return_value": 0, "kill.return_value": 1})
    connection._child.kept_waiting.return_value = {}
    connection._child.exchange.return_value = (data, 0) if is_at_once and data else (b"", math.inf)
    connection._child.receive.side_effect = [EOFError] if is_at_once else [data, EOFError]
    connection._serial, connection._allowance = SERIAL - 1, 1
    view = game.start(0).view(0)
    return connection.act(replace(view, legal=view.legal[:3]))


@settings(max_examples=300)
@given(REPLIES)
@example(wire.REPLY.pack(SERIAL, wire.MOVE, 2))
@example(wire.REPLY.pack(SERIAL, wire.MOVE, 3))
@example(wire.REPLY.pack(SERIAL - 1, wire.MOVE, 0))
@pytest.mark.slow
def test_any_bytes_give_a_legal_move_or_a_fault(data):
    moves = [wire.REPLY.pack(SERIAL, wire.MOVE, place) for place in range(3)]
    if data in moves:
        assert move_read_from(data, True) == move_read_from(data, False) == moves.index(data)
    else:
        for is_at_once in (True, False):
            with pytest.raises(BotFault):
                move_read_from(data, is_at_once)


@settings(max_examples=400)
@given(REPLIES)
def test_any_bytes_give_a_value_or_our_own_error(data):
    try:
        if wire.is_whole(data, SERIAL):
            assert isinstance(wire.read_value(data, BotInfo), BotInfo)
        else:
            assert len(data) < LONGEST_REPLY
    except BotFault as fault:
        assert isinstance(fault.kind, FaultKind)
    except Garbled:
        assert data != wire.pack_reply(SERIAL, wire.DONE, BotInfo())


@given(st.text(), st.text())
def test_a_fault_crosses_the_wire(summary, detail):
    data = wire.pack_fault(SERIAL, BotFault(FaultKind.ERROR, summary, detail))
    assert not wire.is_whole(data[:-1], SERIAL)
    assert wire.is_whole(data, SERIAL)
    fault = wire.read_fault(data)
    assert (fault.kind, fault.summary, fault.detail) == (FaultKind.ERROR, summary, detail)


@pytest.mark.parametrize("name", ["thieves", "sticky-fingers"])
def test_views_arrive_whole_with_the_games_own_moves(name):
    game, rng = ladder.game(name), Random(0)
    state, encode, decode = game.start(0), view_encoder(game), view_decoder(game)
    while state.ranks is None:
        state.play(rng.choice(state.legal))
        view = decode(encode(state.view(0)))
        assert view == state.view(0)
        assert all(move is game.moves[move] for move in (*view.legal, *(event.move for event in view.events)))
