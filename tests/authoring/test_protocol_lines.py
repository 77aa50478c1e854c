"""`replay --protocol`: the lines that a program was sent."""

import json
import math
import random
import subprocess
import sys
from types import SimpleNamespace
from typing import Annotated

import msgspec
import pytest
from club import COIN

import ladder
from ladder import games
from ladder.games.contract import plain
from ladder.runtime.command.messages import Messages

# It keeps each match's lines in a file, whose name is its seed.
RECORDER = """
import json, random, sys
for line in sys.stdin.buffer:
    message = json.loads(line)
    if message["type"] == "start":
        params, rng, asked = message["params"], random.Random(message["seed"]), 0
        kept = open(f"{params['folder']}/{message['seed']}", "wb", buffering=0)
    kept.write(line)
    if message["type"] == "start":
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "act":
        if (asked := asked + 1) == params["quits"]:
            sys.exit(1)
        print(json.dumps({"move": rng.choice(message["view"]["legal"])}), flush=True)
"""
THIEVES = {"rules": {"max_turns": 12}}
STICKY = {"game": "sticky-fingers", "rules": {"max_rounds": 2}}


def play(club, quits=None, rivals=1, **keys):
    """Gives what the program received in each match."""
    heard = club.folder / "heard"
    heard.mkdir()
    club.described("mine", {"bot.py": RECORDER}, run="python -S bot.py")
    params = {"folder": str(heard), "quits": quits, "word": "café"}
    bots = [{"path": "bots/mine", "params": params, "limits": {"move": 3}}]
    bots += [{"path": str(COIN), "name": f"coin{number}"} for number in range(rivals)]
    club.config(bots=bots, deals=1, trials=0, **{"isolation": "process"} | keys)
    club.run()
    return {path.read_bytes() for path in heard.iterdir() if path.name != "0"}  # 0 is admission's seed


def seats(club):
    records = club.records()
    return [(one["id"], seat) for one in records for seat, bot in enumerate(one["bots"]) if "mine" in bot]


def lines(club, where, match, seat, *more):
    command = ["replay", where, match, "--seat", seat, "--protocol", *more]
    return club.ladder(*command, encoding=None, input=b"", allows_traceback=True)


@pytest.mark.slow_after(1)
@pytest.mark.parametrize(
    "keys",
    [
        THIEVES,
        STICKY | {"players": 3, "rivals": 2},
        STICKY | {"players": 3, "rivals": 2, "quits": 3},
        THIEVES | {"format": "self-play", "rivals": 0},
        THIEVES | {"format": "self-play", "rivals": 0, "quits": 2},
        THIEVES | {"isolation": "none"},
    ],
)
def test_they_are_what_the_program_received(club, keys):
    heard = play(club, **keys)
    printed = [lines(club, where, *seat) for where, seat in zip(["cup.yaml", "out", "out"], seats(club))]
    assert {one.stdout for one in printed} == heard
    assert [one.stderr for one in printed if one.stderr] == []


@pytest.mark.slow
def test_piped_into_the_program_they_bring_its_crash_back(club):
    play(club, quits=3, **THIEVES)
    match, seat = seats(club)[0]
    program = [sys.executable, club.folder / "bots/mine/bot.py"]
    done = subprocess.run(program, input=lines(club, "out", match, seat).stdout, capture_output=True)
    steps = club.records("--match", match, "--steps")[0]["steps"]
    answers = [json.loads(line)["move"] for line in done.stdout.splitlines()[1:]]
    assert (done.returncode, answers) == (1, [step["move"] for step in steps if step["seat"] == seat])


@pytest.mark.slow
def test_it_says_what_the_store_did_not_keep(club):
    play(club, limits={"match": 50}, **THIEVES)
    match, seat = seats(club)[0]
    (club.folder / "cup.yaml").unlink()
    done = lines(club, "out", match, seat)
    assert b"add --bot" in done.stderr
    assert b"`match_time_left`" in done.stderr
    done = lines(club, "out", match, seat, "--bot", "bots/mine:quits=7")
    assert b"add --bot" not in done.stderr
    assert json.loads(done.stdout.splitlines()[0])["params"] == {"quits": 7}
    assert "--seat" in club.ladder("replay", "out", match, "--protocol", status=2).stderr
    both = ["--protocol", "--bot", "bots/mine", "--break", 1]
    assert "leave out" in club.ladder("replay", "out", match, *both, status=2).stderr


@pytest.mark.parametrize(("name", "players"), [("thieves", 2), ("sticky-fingers", 4)])
def test_a_line_has_every_key_of_the_view(name, players):
    game, rng = ladder.game(name, players), random.Random(0)
    state, messages = game.start(0), Messages(game)
    while state.legal:
        view = state.view(state.seat)
        wanted = {"type": "act", "time_left": 0.5, "match_time_left": None, "view": plain(view)}
        assert messages.act(view, 0.5, math.inf).decode() == json.dumps(wanted, separators=(",", ":")) + "\n"
        state.play(rng.choice(state.legal))
    last = state.view(0)
    assert json.loads(messages.end(last, state.ranks))["view"] == plain(last)


def messages_for(view_type):
    return Messages(SimpleNamespace(name="own", view_type=view_type, rules=games.Rules()))


def test_a_program_is_sent_only_the_fields_that_a_view_declares():
    class Card(msgspec.Struct):
        back: str

    class Dealt(Card):
        face: int

    class View(games.View):
        table: tuple[Card, ...]
        hand: tuple[Dealt, ...]

    view, messages = View(0, ("a",), (0, 0), (), (Dealt("red", 7),), (Dealt("red", 2),)), messages_for(View)
    for line in (messages.act(view, 1, 1), messages.end(view, (1, 2))):
        shown = json.loads(line)["view"]
        assert (shown["table"], shown["hand"]) == ([{"back": "red"}], [{"back": "red", "face": 2}])


def test_structs_keep_their_keys_wherever_a_view_has_them():
    class Piece(msgspec.Struct, array_like=True, omit_defaults=True):
        size: int = 0

    class View(games.View):
        maybe: Piece | int | None
        by_name: dict[str, list[Piece]]
        pair: tuple[str, Annotated[Piece, "any"]]

    for maybe in (Piece(), 3, None):
        view = View(0, ("a",), (0, 0), (), maybe, {"x": [Piece(1)]}, ("y", Piece()))
        assert json.loads(messages_for(View).act(view, 1, 1))["view"] == plain(view)


class Tree(msgspec.Struct, array_like=True):
    branches: tuple["Tree", ...] = ()


def test_a_tree_of_structs_keeps_its_keys_too():
    class View(games.View):
        tree: Tree

    view = View(0, ("a",), (0, 0), (), Tree((Tree(),)))
    messages = messages_for(View)
    for line in (messages.act(view, 1, 1), messages.end(view, (1, 2))):
        assert json.loads(line)["view"]["tree"] == {"branches": [{"branches": []}]}
