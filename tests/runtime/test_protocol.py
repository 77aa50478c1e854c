"""Bots in any language, under the same clock and fault rules."""

import pytest
from club import HAS_SANDBOX, ROOT, by_bot, needs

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


def entry(club, name, act):
    club.described(name, {"bot.py": SCRIPT}, run="python -S bot.py")
    return {"path": f"bots/{name}", "params": {"act": act}}


@needs("node")
def test_the_javascript_example_plays_and_repeats(club):
    config = ROOT / "examples/javascript/javascript.yaml"
    for output, workers in (("out", 1), ("again", 2)):
        result = club.json("run", config, "--output", output, "--workers", workers, "--set", "matches=8")
    assert (result["isolation"], result["forfeits"]) == ("sandbox" if HAS_SANDBOX else "process", {})
    assert by_bot(result)["eager"]["rank"] == 1
    assert club.export() == club.export("again")
    assert club.ladder("logs", "out", "eager").stdout.count("playing from seat") >= 8
    assert club.json("check", "eager", "--config", config, "--matches", 2)["ok"]


@pytest.mark.slow
def test_faults_are_those_of_a_python_bot(club):
    bots = [entry(club, name, act) for name, (act, _) in FAULTS.items()]
    club.described("missing", run="./nothing")
    bots += [entry(club, "sound", "pass"), "bots/missing"]
    format = {"kind": "gauntlet", "challengers": "sound"}
    club.config(bots=bots, format=format, deals=1, trials=0, isolation="process", limits={"move": 0.2})
    result = club.run("--workers", 4)
    assert result["forfeits"] == {name: {kind: 2} for name, (_, kind) in FAULTS.items()}
    assert [(one["bot"], one["kind"]) for one in result["excluded"]] == [("missing", "load")]


@pytest.mark.slow
def test_a_late_second_answer_never_counts_for_the_next_question(club):
    club.bot("slow", "time.sleep(0.3)")
    twice = entry(club, "twice", "print(json.dumps({'move': 'pawn 1'}), flush=True); time.sleep(0.05)")
    rules = {"max_rounds": 1}
    club.config(game="sticky-fingers", rules=rules, bots=["bots/*", twice], deals=1, isolation="process")
    assert club.run("--set", "trials=0")["forfeits"] == {"twice": {"illegal": 2}}


@pytest.mark.slow
def test_under_none_no_limit_holds_for_a_program_either(club):
    club.coins(1)
    slow = entry(club, "slow", "assert message['time_left'] == 0.001; sum(range(10**6))")
    club.config(bots=["bots/*", slow], isolation="none", limits={"move": "1ms"}, rules={"max_turns": 2})
    assert [row["forfeits"] for row in club.run()["standings"]] == [0, 0]
