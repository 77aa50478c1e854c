"""Bots stay warm as far as the machine has room, and the order of play makes up for the rest."""

import resource
import subprocess
import textwrap
from collections import Counter
from itertools import combinations

import pytest
from club import LADDER, needs_mounts, with_mounts
from hypothesis import given, settings
from hypothesis import strategies as st

from ladder.formats.sampling import level_order
from ladder.runtime.settings import BotSnapshot
from ladder.tournament.order import PlayOrder
from ladder.tournament.plan import TableDeals

MB = 2**20


def open_files(soft, hard):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))}


def field(club, count, top="", **config):
    """Each import notes how many processes its fork server has."""
    census = "len(open(f'/proc/{os.getppid()}/task/{os.getppid()}/children').read().split())"
    note = f"print({census}, file=open({str(club.folder / 'imports')!r}, 'a'), flush=True)"
    for number in range(count):
        club.bot(f"student{number:02}", top=f"{top}\n{note}")
    club.config(**{"isolation": "process", "trials": 0, "deals": 1, "rules": {"max_turns": 1}} | config)


def imports(club):
    return [int(line) for line in (club.folder / "imports").read_text().split()]


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--stop-after", "5h"]])
def test_a_field_that_fits_is_imported_once_for_each_seat(club, flags):
    field(club, 20, deals=2)
    assert club.run(*flags, **open_files(64, 1024))["complete"]
    assert len(imports(club)) == 20 + 20 * 2, "once to be admitted, and once for each seat"


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--stop-after", "5h"]])
def test_with_few_open_files_bots_meet_in_blocks_and_no_match_changes(club, flags):
    field(club, 30)
    result = club.run(*flags, **open_files(110, 110))
    assert (result["matches"], result["forfeits"]) == (870, {})
    assert max(imports(club)) <= 20
    assert len(imports(club)) < 870 / 2, "in the format's order, there would be over 1,000"
    club.run("--output", "roomy", "--workers", 2)
    assert club.export() == club.export("roomy")


@pytest.mark.slow
def test_stop_after_leaves_a_field_that_does_not_fit_about_level(club):
    field(club, 24, top="time.sleep(0.002)", deals=40, rules={})
    result = club.run("--stop-after", "8s", **open_files(100, 100))
    counts = [row["matches"] for row in result["standings"]]
    assert not result["complete"]
    assert max(counts) - min(counts) <= 6 + max(counts) / 5


@pytest.mark.slow
@settings(max_examples=25)
@given(st.integers(2, 4), st.integers(4, 9), st.integers(1, 70), st.integers(0, 400), st.randoms())
def test_every_deal_is_given_out_once_whatever_is_warm(players, bots, deals, affordable, rng):
    snapshots = {name: BotSnapshot(name, name, "") for name in "abcdefghi"[:bots]}
    tables = level_order(combinations(snapshots, players))[:30]
    order = PlayOrder([TableDeals(tuple(map(snapshots.get, table)), range(deals)) for table in tables])
    given_out = Counter()
    while True:
        kept = rng.sample([*snapshots, "gone"], rng.choice([0, players, bots]))
        if not (job := order.take(kept, 2, affordable)):
            break
        assert not kept or len({bot.name for table in job for bot in table.snapshots}) <= len(kept)
        for table in job:
            given_out.update((tuple(bot.name for bot in table.snapshots), deal) for deal in table.deals)
    assert given_out == Counter((table, deal) for table in tables for deal in range(deals))


def run_with_mounts(club, mounts):
    command = with_mounts(mounts, [*LADDER, "run", "cup.yaml"])
    return subprocess.run(command, cwd=club.folder, env=club.env, capture_output=True, text=True)


SMALL_MACHINES = {
    "little memory": {"meminfo": f"MemAvailable: {300 * 1024} kB"},
    "a container": {"cgroup/memory.max": 400 * MB, "cgroup/memory.stat": f"anon {100 * MB}\nshmem 0"},
    "an older container": {
        "cgroup/memory/memory.limit_in_bytes": 400 * MB,
        "cgroup/memory/memory.stat": f"total_rss {50 * MB}\ntotal_shmem {50 * MB}",
    },
    "few threads": {"cgroup/pids.max": 20, "cgroup/pids.current": 8},
}


@pytest.mark.slow
@needs_mounts
@pytest.mark.parametrize("machine", SMALL_MACHINES)
def test_warm_bots_keep_to_half_of_what_is_spare(club, machine):
    field(club, 6, top="TABLE = bytearray(b'x') * 20_000_000")
    for file, text in (
        {"meminfo": "MemAvailable: 99999999 kB", "cgroup/none": ""} | SMALL_MACHINES[machine]
    ).items():
        club.write(file, f"{text}\n")
    done = run_with_mounts(club, {"/proc/meminfo": "meminfo", "/sys/fs/cgroup": "cgroup"})
    assert (done.returncode, "forfeited" in done.stdout) == (0, False), done.stderr
    assert max(imports(club)) == 6, "three bots in both seats are 140 MB, of the 150 that are half"


def killer(counter, kills):
    """A bot's code that acts the kernel's part: it counts a kill for want of memory, and makes it."""
    return f"""
        if (kills := int(open({str(counter)!r}).read().split()[1])) < {kills}:
            print('oom_kill', kills + 1, file=open({str(counter)!r}, 'w'), flush=True)
            os.kill(os.getpid(), 9)
        """


@pytest.mark.slow
@needs_mounts
@pytest.mark.parametrize(("when", "counter"), [("act", "cgroup/memory.events"), ("top", "vmstat")])
@pytest.mark.parametrize(("kills", "status"), [(1, 0), (99, 1)])
def test_no_bot_is_blamed_when_the_machine_runs_out(club, when, counter, kills, status):
    for file in ("cgroup/none", "vmstat", counter):
        club.write(file, "oom_kill 0\n")
    club.coins(2)
    club.bot("victim", **{when: killer(club.folder / counter, kills)})
    club.config(isolation="process", trials=0)
    done = run_with_mounts(club, {"/proc/vmstat": "vmstat", "/sys/fs/cgroup": "cgroup"})
    assert done.returncode == status
    assert ("the machine ran out of memory while running" in done.stderr) == bool(status)
    assert "victim is excluded" not in done.stdout
    assert not club.stored() or club.json("standings", "out")["forfeits"] == {}


@pytest.mark.slow
@needs_mounts
def test_a_worker_keeps_fewer_bots_once_the_machine_has_killed_one(club):
    counter = club.write("cgroup/memory.events", "oom_kill 0\n")
    club.write("meminfo", "MemAvailable: 800000 kB\n")
    field(club, 7, top="TABLE = bytearray(b'x') * 20_000_000", deals=1)
    once_all_are_warm = f"if len(open({str(club.folder / 'imports')!r}).readlines()) == 21:"
    club.bot("killer", f"{once_all_are_warm}\n{textwrap.indent(textwrap.dedent(killer(counter, 1)), '    ')}")
    assert run_with_mounts(club, {"/proc/meminfo": "meminfo", "/sys/fs/cgroup": "cgroup"}).returncode == 0
    assert max(imports(club)[:21]) >= 14
    assert 4 < max(imports(club)[25:]) <= 10
