"""A bot's fault costs that bot that match, and nothing more."""

import os
import subprocess
import sys

import pytest
from club import HAS_SANDBOX, by_bot, slowly, wait_until

from ladder.analysis.bot_logs import read_bot_logs
from ladder.store.folder import OutputFolder

WIRE = 4  # the descriptor that a bot's answers go out on
UNPRINTABLE = "type('Odd', (), {'__repr__': lambda self: 1 / 0})()"
OURS = "sys._getframe(1).f_locals"
FORGE = f"import struct; frame = struct.pack('<BHI', {{}}, {OURS}['serial'], {{}})\n"
WAIT = "\ntime.sleep(99)"
# What it does in `act`, the kind of fault, and what `ladder logs` must tell its author.
IN_ACT = {
    "raises": ("1 / 0", "error", 'File "raises.py", line 6, in act'),
    "recurses": ("self.act(view)", "error", "RecursionError"),
    "interrupts": ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
    "exits": ("sys.exit(4)", "error", "SystemExit: 4"),
    "asks": ("input()", "error", "EOFError"),
    "mutates": ("view.scores = (7, 7)", "error", "AttributeError"),
    "none": ("return None", "illegal", "It returned None"),
    "index": ("return 0", "illegal", "Legal: "),
    "early": ("return 'flip 0'", "illegal", "It returned 'flip 0'"),
    "huge": ("return 'x' * 10**7", "illegal", "xxx..."),
    "unprintable": (f"return {UNPRINTABLE}", "illegal", "Odd"),
    "loops": ("while True: pass", "timeout", "0.25 s of CPU"),
    "loops_in_c": ("sum(range(10**15))", "timeout", "0.25 s of CPU"),
    "stubborn": ("while True:\n try:\n  while True: pass\n except BaseException: pass", "timeout", "CPU"),
    "sleeps": ("time.sleep(99)", "timeout", "slept or waited"),
    "quits": ("os._exit(5)", "crash", "exited with status 5"),
    "segfaults": ("import ctypes; ctypes.string_at(0)", "crash", "SIGSEGV"),
    "kills_itself": ("os.kill(os.getpid(), 9)", "crash", "SIGKILL"),
    "closes": ("os.closerange(0, 9); time.sleep(99)", "timeout", "slept or waited"),
    "hoards": ("self.heap = []\nwhile True: self.heap.append(bytes(10**7))", "memory", "MemoryError"),
    "half_frame": (f"os.write({WIRE}, b'ab')" + WAIT, "timeout", "slept or waited"),
    "huge_length": (
        FORGE.format(0xA2, 2**31) + f"os.write({WIRE}, frame)" + WAIT,
        "illegal",
        "other than one answer",
    ),
    "far_move": (f"{OURS}['slot'][0] = 2**32 - 1" + WAIT, "illegal", "other than one answer"),
}
HARMLESS = {
    "chatty": {"init": "print('x' * 10**7); os.write(2, b'\\xff\\x1b[2J' * 10**5)"},
    "garbage": {"act": f"os.write({WIRE}, b'garbage garbage')"},
    "two_answers": {"act": FORGE.format(0xA1, 0) + f"os.write({WIRE}, frame)"},
    "bad_end": {"end": "raise ValueError('in the end')"},
    "slow_end": {"end": "while True: pass"},
    "slow_import": {"top": "while time.process_time() < 0.4: pass"},
    "numeric": {"top": "import numpy", "act": "numpy.ones((50, 50)) @ numpy.ones((50, 50))"},
    "vandal": {"top": "import ladder, random", "act": "random.seed(1); ladder.Bot.time_left = None"},
    "threaded": {"top": "import threading", "act": "t = threading.Thread(target=list); t.start(); t.join()"},
}


@pytest.fixture(scope="module", params=[*slowly("process"), "sandbox"] if HAS_SANDBOX else ["process"])
def rogues(request, new_club):
    club = new_club()
    club.coins(1)
    for name, (act, _, _) in IN_ACT.items():
        club.bot(name, act)
    for name, pieces in HARMLESS.items():
        club.bot(name, **pieces)
    club.bot("bad_init", init="raise ValueError('no start')")
    gauntlet = {"kind": "gauntlet", "challengers": ["coin0"]}
    club.config(format=gauntlet, deals=1, trials=0, workers=4, limits={"move": 0.25}, isolation=request.param)
    club.result = club.run()
    return club


def notes_on(club, name):
    """Asked in this process, since the command would be started 60 times."""
    return "\n".join(
        f"{note.summary}\n{note.text}" for note in read_bot_logs(OutputFolder(club.store.parent), name, None)
    )


@pytest.mark.parametrize("name", IN_ACT)
def test_a_fault_is_a_forfeit_of_its_kind(rogues, name):
    _, kind, explanation = IN_ACT[name]
    assert rogues.result["forfeits"][name] == {kind: 2}
    assert by_bot(rogues.result)[name]["losses"] == 2
    notes = notes_on(rogues, name)
    assert explanation in notes
    assert "ladder/runtime" not in notes


def test_the_others_never_forfeit(rogues):
    assert rogues.result["excluded"] == []
    assert set(rogues.result["forfeits"]) == {*IN_ACT, "bad_init"}


def test_a_record_names_the_seat_and_step(rogues):
    for name, steps in (("raises", [0, 1]), ("bad_init", [None, None])):
        records = sorted(
            rogues.records("--bot", name, "--steps"), key=lambda record: record["bots"].index(name)
        )
        assert [r["faults"] for r in records] == [
            [{"seat": s, "kind": "error", "step": steps[s]}] for s in (0, 1)
        ]
        assert [record["ranks"] for record in records] == [[2, 1], [1, 2]]
        assert [len(record["steps"]) for record in records] == [step or 0 for step in steps]


def test_logs_and_standings_explain(rogues):
    record = rogues.records("--bot", "raises")[0]
    seat = record["faults"][0]["seat"]
    log = rogues.ladder("logs", "out", "raises", "--match", record["id"]).stdout
    assert log.startswith(
        f"match {record['id']}, seat {seat}, step {seat}: error: raises.py, line 6: ZeroDiv"
    )
    assert "    1 / 0" in log
    assert "raises forfeited 2 matches: 2 error" in rogues.ladder("standings", "out").stdout
    assert "in the end" in notes_on(rogues, "bad_end")
    assert "the result stands" in notes_on(rogues, "slow_end")
    chatter = notes_on(rogues, "chatty")
    assert "[log cut here]" in chatter
    assert len(chatter) < 40_000
    rogues.ladder("verify", "out")


@pytest.mark.slow
def test_the_match_limit_and_threads_are_charged(club):
    spend = "until = time.process_time() + {}\nwhile time.process_time() < until: pass"
    club.bot("steady", spend.format(0.04))
    club.coins(1)
    thread = (
        "threading.Thread(target=lambda: [hashlib.sha256(DATA) for _ in iter(int, 1)], daemon=True).start()"
    )
    club.bot("sly", "time.sleep(0.5)", top="import hashlib, threading\nDATA = bytes(10**6)", init=thread)
    rules = {"max_turns": 12, "target": 99}
    club.config(
        bots=["bots/steady.py", "bots/coin0.py"], deals=1, trials=0, rules=rules, limits={"match": 0.1}
    )
    assert club.run()["forfeits"] == {"steady": {"timeout": 2}}
    club.config(bots=["bots/sly.py", "bots/coin0.py"], deals=1, trials=0, rules=rules, limits={"move": 0.03})
    assert club.run()["forfeits"] == {"sly": {"timeout": 2}}


def test_a_log_is_capped_for_each_bot(club):
    club.coins(1)
    club.bot("chatty", init="print('x' * 20_000)")
    club.config(deals=60, rules={"max_turns": 1})
    club.run()
    log = club.ladder("logs", "out", "chatty").stdout
    assert "[log cut: over 1 MB of output]" in log
    assert len(log) < 1.1 * 2**20


def test_children_die_with_their_bot(club):
    club.coins(1)
    club.bot("parent", top="import subprocess", init="self.child = subprocess.Popen(['sleep', '99'])")
    club.bot("deserter", "if not os.fork(): time.sleep(99)\nos._exit(2)")
    club.config(isolation="process", trials=0, deals=1)
    assert club.run()["forfeits"] == {"deserter": {"crash": 4}}


@pytest.mark.slow
@pytest.mark.parametrize("target", ["os.getpid()", "os.getppid()"])
def test_a_kill_that_was_not_ours_is_not_blamed_on_the_bot_at_first(club, target):
    marker = str(club.folder / "struck")
    club.coins(1)
    strike = f"open({marker!r}, 'w'); os.kill({target}, 9); time.sleep(9)"  # until it dies with its parent
    club.bot("victim", f"if not os.path.exists({marker!r}): {strike}")
    club.config(isolation="process", trials=0, workers=1)
    assert club.run()["forfeits"] == {}
    assert "playing it once more" in (club.folder / "out/private/run.log").read_text()


@pytest.mark.slow
def test_a_bot_that_kills_its_parent_harms_only_itself(club):
    club.coins(1)
    club.bot("orphan", "os.kill(os.getppid(), 9); time.sleep(9)")
    club.config(isolation="process", trials=0, workers=1, deals=1)
    assert club.run()["forfeits"] == {"orphan": {"crash": 2}}


@pytest.mark.slow
def test_an_honest_bot_never_times_out_on_an_overloaded_machine(club):
    club.coins(1)
    club.bot("thinker", "while self.time_left() > 0.06: pass")
    club.config(deals=1, trials=0, workers=1, rules={"max_turns": 1}, limits={"move": 0.2, "match": 0.3})
    core = {min(os.sched_getaffinity(0))}
    # Eleven rivals for its core stretch a move past the limit plus its grace, by the wall clock.
    spin = "import os, time\nwhile not os.path.exists('out/ladder.db'): time.sleep(0.02)\nwhile True: pass"
    pinned = {"preexec_fn": lambda: os.sched_setaffinity(0, core)}
    hogs = [
        subprocess.Popen([sys.executable, "-c", spin], cwd=club.folder, start_new_session=True, **pinned)
        for _ in range(11)
    ]
    try:
        with club.start(**pinned) as runner:
            wait_until(lambda: club.stored() == 2)
            for hog in hogs:
                hog.kill()
            runner.wait()
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert [record["faults"] for record in club.records()] == [[], []]


@pytest.mark.slow
def test_a_program_that_closes_its_output_has_crashed(club):
    club.coins(1)
    ready = """read -r line; echo '{"ready": true}'"""
    club.write("bots/closer/bot.sh", f"{ready}; read -r line; exec >&-; read -r line")
    club.write("bots/closer/ladder-bot.yaml", "run: sh bot.sh")
    club.config(isolation="process", trials=0, deals=1)
    assert club.run()["forfeits"] == {"closer": {"crash": 2}}
    assert "closed its pipes" in notes_on(club, "closer")
