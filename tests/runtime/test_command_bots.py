"""Bots in any language, under the same clock and fault rules."""

import shutil
import sys

import pytest
from club import ROOT, by_bot, needs_sandbox

SCRIPT = """
import json, os, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        act = message["params"]["act"]
        print('{"ready": true}', flush=True)
    elif message["type"] == "act":
        move = message["view"]["legal"][-1]
        exec(act)
        print(json.dumps({"move": move}), flush=True)
"""
FAULTS = {
    "wrong": ("move = 'jump'", "illegal"),
    "chatty": ("print('hello', flush=True)", "illegal"),
    "endless": ("print('x' * 10**6, end='', flush=True)", "illegal"),
    "loops": ("while True: pass", "timeout"),
    "sleeps": ("time.sleep(99)", "timeout"),
    "exits": ("sys.exit(3)", "crash"),
    "hoards": ("bytearray(2 * 10**9)", "crash"),
}


def entry(name, act, **more):
    return {"name": name, "command": [sys.executable, "-S", "bot.py"], "params": {"act": act}, **more}


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
@pytest.mark.slow
def test_the_javascript_example_plays_and_repeats(club):
    config = ROOT / "examples/javascript/javascript.yaml"
    for output, workers in (("out", 1), ("again", 2)):
        result = club.json("run", config, "--output", output, "--workers", workers, "--set", "matches=8")
    assert (result["isolation"], result["forfeits"]) == ("process", {})
    assert by_bot(result)["eager"]["rank"] == 1
    assert club.export() == club.export("again")
    assert club.ladder("logs", "out", "eager").stdout.count("playing from seat") >= 8
    assert club.json("check", "eager", "--config", config, "--matches", 2)["ok"]


@pytest.mark.slow
def test_faults_are_those_of_a_python_bot(club):
    club.write("bot.py", SCRIPT)
    bots = [entry(name, act) for name, (act, _) in FAULTS.items()]
    bots += [entry("sound", "pass"), {"name": "missing", "command": "./nothing"}]
    format = {"kind": "gauntlet", "challengers": "sound"}
    club.config(bots=bots, format=format, deals=1, trials=0, isolation="process", limits={"move": 0.2})
    result = club.run("--workers", 4)
    assert result["forfeits"] == {name: {kind: 2} for name, (_, kind) in FAULTS.items()}
    assert [(one["bot"], one["kind"]) for one in result["excluded"]] == [("missing", "load")]


@pytest.mark.slow
@needs_sandbox
def test_beside_the_sandbox_a_command_must_be_trusted_and_its_files_are_its_version(club):
    club.write("bot.py", SCRIPT)
    club.write("weights", "1")
    club.coins(1)
    club.config(bots=["bots/*", entry("other", "pass")])
    assert "trusted: true" in club.refusal()
    club.config(bots=["bots/*", entry("other", "open('weights')", trusted=True, files=["bot.py", "weights"])])
    assert club.run()["isolation"] == "process"
    club.write("weights", "2")
    assert club.run()["played"] == 4


def test_a_late_second_answer_never_counts_for_the_next_question(club):
    club.write("bot.py", SCRIPT)
    club.bot("slow", "time.sleep(0.3)")
    twice = entry("twice", "print(json.dumps({'move': 'pawn 1'}), flush=True); time.sleep(0.05)")
    rules = {"max_rounds": 1}
    club.config(game="sticky-fingers", rules=rules, bots=["bots/*", twice], deals=1, isolation="process")
    assert club.run("--set", "trials=0")["forfeits"] == {"twice": {"illegal": 2}}


def test_under_none_no_limit_holds_for_a_command_either(club):
    club.write("bot.py", SCRIPT)
    club.coins(1)
    slow = entry("slow", "assert message['time_left'] == 0.001; sum(range(10**6))")
    club.config(bots=["bots/*", slow], isolation="none", limits={"move": "1ms"}, rules={"max_turns": 2})
    assert [row["forfeits"] for row in club.run()["standings"]] == [0, 0]
