"""No bot can cost another a match, or hold up the run without a fault."""

import re
import shutil

import pytest
from club import ENTRIES, SHELL_BOT, THIEVES, bot_source, needs, reasons

LONG = {"max_turns": 40, "target": 999}


@needs("cc")
def test_threads_that_spin_on_a_rivals_turn_cost_that_rival_nothing(club):
    # Without a session each, the kernel shares the core by thread, as it does within a CPU cgroup.
    club.patch_ladder({"runtime/process/fork_server.py": ("os.setsid()", "os.setpgid(0, 0)")})
    shutil.copytree(ENTRIES / "ponder", club.folder / "bots/ponder")
    club.bot("honest", "until = time.process_time() + 0.4\nwhile time.process_time() < until: pass")
    club.config(deals=1, trials=0, rules={"max_turns": 6}, limits={"move": 0.5})
    assert "honest" not in club.run()["forfeits"]


@pytest.mark.slow
def test_a_bot_cannot_use_up_the_machines_threads(club):
    start = "for _ in range(300): threading.Thread(target=time.sleep, args=[99], daemon=True).start()"
    club.write("mine.py", bot_source(top=f"import threading\nthreading.stack_size(2**16)\n{start}"))
    assert "limit of 256 threads" in club.ladder("check", "mine.py", *THIEVES, status=1).stdout


def test_idling_is_bounded_for_the_match_by_default_and_is_logged(club):
    club.coins(1)
    club.bot("sleeper", "time.sleep(1.8)")
    club.config(deals=1, trials=0, rules=LONG, workers=2)
    assert club.run()["forfeits"] == {"sleeper": {"timeout": 2}}
    assert max(record["faults"][0]["step"] for record in club.records()) < 8
    log = club.log("sleeper")
    assert "more than limits.idle (5 s) in one match, at sleeper.py" in log
    assert float(re.search(r"slept or waited for ([\d.]+) s in all", log)[1]) >= 9


@pytest.mark.slow
def test_idling_at_the_start_of_a_match_counts_too_but_never_in_an_import(club):
    club.coins(1)
    club.bot("slow_disk", top="time.sleep(1)")
    club.bot("dozer", init="time.sleep(1)")
    club.bot("napper", "time.sleep(0.2 * (view.turn < 3))")
    club.config(deals=2, limits={"idle": 0.5, "fresh_process": True})
    result = club.run()
    assert (list(reasons(result)), result["forfeits"]) == (["dozer"], {})
    assert "slept or waited" in club.log("napper")


@pytest.mark.slow
def test_a_program_that_hangs_after_a_match_is_found_out_once_and_forfeits_nothing(club):
    club.coins(1)
    script = SHELL_BOT.replace("  esac", "    *) while :; do :; done ;;\n  esac")
    club.described("stuck", {"bot.sh": script}, run="sh bot.sh")
    club.config(deals=4, trials=0, limits={"load": "1h"})
    assert club.run()["forfeits"] == {}
    assert club.log("stuck").count("was not ready after its last match") == 2, "once in each seat"
    report = club.json("check", "stuck", "--config", "cup.yaml", "--matches", 4)
    assert (report["ok"], "not ready after its last match" in report["warnings"][0]) == (True, True)
