"""Whatever a bot's process sends, the decoder gives a value or our own error."""

from functools import partial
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
from ladder.runtime.linux import kernel
from ladder.runtime.process.child import LONGEST_REPLY, SLOT_BYTES, Garbled, Neighbours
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
    st.builds(lambda tag, body: wire.REPLY.pack(tag, SERIAL, len(body)) + body, TAGS, st.binary()),
    st.builds(wire.pack_reply, st.just(SERIAL), TAGS, VALUES),
    st.builds(wire.REPLY.pack, TAGS, st.just(SERIAL), st.integers(0, 5)),
)


def move_read_from(*pieces, word=None, is_at_once=False):
    """By a real connection, whose process sends these pieces and then ends.

    Given a word, it has a slot, and puts the word there either at once or with its first piece.
    """
    game, snapshot = ladder.game("thieves"), BotSnapshot("bot", "", "")
    connection = PythonProcessConnection(snapshot, game, Mock(), Limits(), Neighbours())
    slot = None if word is None else memoryview(bytearray(SLOT_BYTES)).cast("I")
    unsent = list(pieces)

    def answer(_):
        if slot:
            slot[wire.ANSWER] = word

    def receive(seconds):
        if not unsent:
            raise EOFError
        assert not slot or slot[wire.IS_WAITING], "nothing would wake the referee"
        answer(seconds)
        return unsent.pop(0)

    connection._child = Mock(clock_slack=0, slot=slot, receive=receive, send=answer if is_at_once else Mock())
    connection._child.configure_mock(
        **{"cpu.return_value": 0, "kill.return_value": 1, "kept_waiting.return_value": {}}
    )
    connection._serial, connection._allowance = SERIAL - 1, 1
    view = game.start(0).view(0)
    return connection.act(replace(view, legal=view.legal[:3]))


@settings(max_examples=300)
@given(REPLIES)
@example(wire.REPLY.pack(wire.MOVE, SERIAL, 2))
@example(wire.REPLY.pack(wire.MOVE, SERIAL, 3))
@example(wire.REPLY.pack(wire.MOVE, SERIAL - 1, 0))
@pytest.mark.slow
def test_any_bytes_give_a_legal_move_or_a_fault(data):
    moves = [wire.REPLY.pack(wire.MOVE, SERIAL, place) for place in range(3)]
    if data in moves:
        assert move_read_from(data) == moves.index(data)
    else:
        with pytest.raises(BotFault):
            move_read_from(data)
    with pytest.raises(BotFault):
        move_read_from(data, word=0)


@pytest.mark.parametrize("is_at_once", [True, False])
@pytest.mark.parametrize("in_the_pipe", [wire.WAKE_UP, b"garbage", wire.REPLY.pack(wire.MOVE, SERIAL, 0)])
def test_the_slot_alone_gives_the_move_however_soon_it_comes(in_the_pipe, is_at_once):
    read = partial(move_read_from, in_the_pipe, is_at_once=is_at_once)
    assert read(word=3) == 2
    for word, kind in ((4, "illegal"), (2**32 - 1, "illegal"), (0, "crash")):
        with pytest.raises(BotFault) as raised:
            read(word=word)
        assert raised.value.kind == kind


@pytest.mark.parametrize("before", [b"", wire.WAKE_UP * 2, b"junk\x07\x00\xa3"])
def test_a_fault_is_read_past_whatever_came_before_it(before):
    data = before + wire.pack_fault(SERIAL, BotFault(FaultKind.ERROR, "its own words"))
    for cut in range(1, len(data)):
        with pytest.raises(BotFault, match="its own words"):
            move_read_from(data[:cut], data[cut:], word=0)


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


def test_each_process_has_a_slot_of_its_own_which_goes_with_it(club):
    look = """
        worker = open(f"/proc/{os.getppid()}/stat").read().rpartition(")")[2].split()[1]
        maps = [open(f"/proc/{pid}/maps").read() for pid in ("self", os.getppid(), worker)]
        own, servers, workers = (re.findall(r"(\\d+) +/memfd:ladder", each) for each in maps)
        assert len(own) == 1 and not servers
        assert own[0] in workers and len(set(workers)) == len(workers) == 2
        if self.seat: os._exit(1)
    """
    club.bot("one", look, top="import re")
    club.bot("other", look, top="import re")
    limits = {"fresh_process": True}
    club.config(isolation="process", trials=0, workers=1, deals=3, rules={"max_turns": 2}, limits=limits)
    result = club.run()
    assert (result["matches"], result["forfeits"]) == (6, {"one": {"crash": 3}, "other": {"crash": 3}})


def test_a_slot_cannot_be_cut_from_under_its_referee():
    with open(kernel.shared_memory(SLOT_BYTES)[0], "wb") as file, pytest.raises(PermissionError):
        file.truncate(0)


@pytest.mark.slow
@pytest.mark.parametrize(
    "mischief",
    [
        "os.close(4)",
        "os.closerange(0, 9)",
        "os.write(4, b'junk')",
        "os.write(4, b'junk'); self.act = lambda view: 1 / 0",
        "os.fork()",
    ],
)
def test_what_a_bot_does_to_its_pipes_ends_alike_whether_it_is_quick_or_slow(club, mischief):
    act = f"self.moves += 1\nif self.moves == 3: {mischief}\nif 'SLOW' in os.listdir(HOME): time.sleep(0.01)"
    club.bot("odd", act, init="self.moves = 0", top=f"HOME = {str(club.folder)!r}")
    club.coins(1)
    club.config(isolation="process", trials=0, deals=5, rules={"max_turns": 10})
    club.run()
    quick = club.records("--steps")
    club.write("SLOW", "")
    club.run("--fresh")
    assert club.records("--steps") == quick
