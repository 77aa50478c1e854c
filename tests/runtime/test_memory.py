"""`limits.memory` counts what a bot uses, and no address space that it only reserves."""

import resource

import pytest
from club import ENTRIES, THIEVES, bot_source, by_bot, reasons

MB = 2**20
FILL_SHARED = """
self.shared = mmap.mmap(-1, 4000 * 2**20)
for at in range(0, len(self.shared), 4096): self.shared[at] = 1
"""


@pytest.mark.slow
def test_a_hog_is_stopped_however_it_takes_memory_and_a_reservation_is_free(club):
    club.coins(1)
    club.bot("private", "bytearray(120 * 2**20)")
    club.bot("shared", FILL_SHARED, top="import mmap")
    club.bot("numeric", "numpy.ones(120 * 2**20, 'b')", top="import numpy")
    club.bot("nearly", "numpy.ones(90 * 2**20, 'b')", top="import numpy, scipy.stats")
    club.bot(
        "reserves", top="import mmap\nA = mmap.mmap(-1, 2**33, mmap.MAP_PRIVATE, 0)\nB = mmap.mmap(-1, 2**31)"
    )
    gauntlet = {"kind": "gauntlet", "challengers": "coin0"}
    limits = {"memory": "100MB", "move": 5}
    club.config(format=gauntlet, deals=1, trials=0, limits=limits, rules={"max_turns": 2})
    result = club.run()
    assert result["excluded"] == []
    assert result["forfeits"] == {name: {"memory": 2} for name in ("private", "shared", "numeric")}
    for name in result["forfeits"]:
        assert "limits.memory (100 MB)" in club.log(name)


@pytest.mark.slow
@pytest.mark.parametrize("act", ["self.kept = b'x' * SIZE", "b'x' * SIZE", "bytes(SIZE)"])
def test_check_reports_the_figure_that_the_limit_counts(club, act):
    once = f"if not hasattr(self, 'done'): self.done = True; {act}"
    club.write("mine.py", bot_source(once, top="import numpy\nSIZE = 80 * 2**20"))
    check = ["check", "mine.py", *THIEVES, "--matches", 4, "--set", "limits.move=5"]
    peak = club.json(*check)["peak_memory"]
    assert 79 * MB < peak < 85 * MB
    assert club.json(*check, "--set", f"limits.memory={peak + 3 * MB}")["ok"]
    failed = club.json(*check, "--set", f"limits.memory={peak - 3 * MB}", status=1)
    assert failed["faults"][0]["kind"] == "memory"


@pytest.mark.slow
def test_the_last_matchs_garbage_is_gone_before_the_next(club):
    club.coins(1)
    club.house("cycle", source=ENTRIES)
    club.config(deals=20, limits={"memory": "200MB"})
    assert by_bot(club.run())["cycle"]["forfeits"] == 0


@pytest.mark.slow
def test_a_death_that_memory_probably_caused_names_the_limit(club):
    club.coins(2)
    fill = "libc = ctypes.CDLL(None)\nlibc.malloc.restype = ctypes.c_void_p\n"
    fill += "while True: ctypes.memset(libc.malloc(2**20), 1, 2**20)"
    club.bot("unchecked", top=f"import ctypes\n{fill}")
    club.bot("says_so", top="print('terminate called after throwing std::bad_alloc'); os.abort()")
    club.bot("other", top="os.abort()")
    club.config(limits={"memory": "400MB"})
    blamed = {name: "limits.memory" in why for name, why in reasons(club.run()).items()}
    assert blamed == {"unchecked": True, "says_so": True, "other": False}


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "flag"), [(resource.RLIMIT_AS, "-v"), (resource.RLIMIT_DATA, "-d")])
def test_a_ulimit_below_the_limit_is_refused_before_play(club, kind, flag):
    club.coins(2)
    limited = {"preexec_fn": lambda: resource.setrlimit(kind, (2048 * MB, 2048 * MB))}
    assert f"`ulimit {flag}`" in club.refusal("--set", "limits.memory=3GB", **limited)
    # This leaves no room for the interpreter, which only the bot's process can tell.
    assert f"`ulimit {flag}`" in club.refusal("--set", "limits.memory=2047MB", status=1, **limited)
    assert not club.store.exists()
    assert club.run(**limited)["forfeits"] == {}


@pytest.mark.slow
def test_a_lasting_cache_is_not_swept_before_every_match(club):
    club.coins(1)
    top = "import gc\nCACHE = []\n"
    top += "gc.callbacks.append(lambda phase, info: info['generation'] == 2 and print(phase))"
    fill = "if not CACHE: gc.disable(); CACHE.extend([n] for n in range(600_000))"
    club.bot("keeper", top=top, init=fill)
    club.config(deals=30, rules={"max_turns": 2}, trials=0)
    club.run()
    assert 2 <= club.log("keeper").count("| start") < 30
