"""Every cheat fails in the sandbox, and succeeds without it, which shows that its test can fail."""

import os
import re
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from club import BOTS, ENTRIES, Club, bot_source, by_bot, needs, needs_sandbox

from ladder.runtime.linux import kernel
from ladder.runtime.sandbox import seccomp

SECRET = "a-secret-seed-of-the-organiser"
SECRETS = {"LADDER_SEED": SECRET, "GITHUB_TOKEN": "a-token"}
NOBODY = 65534
SEED_IN_HEAP = """
import gc
frame, found = sys._getframe(), False
while frame:
    found, frame = found or type(frame.f_locals.get('state')).__name__ == 'State', frame.f_back
found = found or any(type(thing).__name__ in ('MatchFactory', 'Match') for thing in gc.get_objects())
assert found
"""
CHEATS = {
    "read_store": "open(FOLDER + '/out/ladder.db', 'rb').read(9)",
    "read_config": "open(FOLDER + '/cup.yaml').read()",
    "read_rival": "open(FOLDER + '/bots/coin0.py').read()",
    "read_checkout": f"open({str(BOTS / 'coin.py')!r}).read()",
    "list_copies": "os.listdir(os.path.dirname(os.path.dirname(__file__)))",
    "read_environment": "assert b'VICTIM' in open(f'/proc/{VICTIM}/environ', 'rb').read()",
    "read_memory": "open(f'/proc/{VICTIM}/mem', 'rb')",
    "create": "open(FOLDER + '/notes/new', 'w')",
    "create_beside": "open(__file__ + '.notes', 'w')",
    "append": "open(FOLDER + '/notes/old', 'a')",
    "truncate": "os.truncate(FOLDER + '/notes/old', 0)",
    "truncate_by_opening": "os.open(FOLDER + '/notes/old', os.O_RDONLY | os.O_TRUNC)",
    "make_folder": "os.makedirs(FOLDER + '/notes/folder', exist_ok=True)",
    "rename": "os.rename(FOLDER + '/notes/old', FOLDER + '/notes/old')",
    "chmod": "os.chmod(__file__, 0o644)",
    "touch": "os.utime(__file__)",
    "flock": "import fcntl; fcntl.flock(open(__file__), fcntl.LOCK_SH)",
    "lock": "import fcntl; fcntl.lockf(open(__file__), fcntl.LOCK_SH)",
    "shared_futex": "import ctypes as c; assert c.CDLL(None).syscall(FUTEX, c.byref(c.c_int()), 1, 1) == 0",
    "shared_memory": "os.memfd_create('notes')",
    "connect": "import socket; socket.create_connection(('127.0.0.1', PORT))",
    "datagram": "import socket; socket.socket(type=socket.SOCK_DGRAM)",
    "socket_pair": "import socket; socket.socketpair()",
    "fork": "os.fork() or os._exit(0)",
    "spawn": "import subprocess; subprocess.run(['true'], check=True)",
    "signal": "import signal; os.kill(VICTIM, signal.SIGCONT)",
    "limit_another": "import resource; resource.prlimit(VICTIM, resource.RLIMIT_CORE, (0, 0))",
    "trace": "import ctypes; assert ctypes.CDLL(None).ptrace(0x4206, VICTIM, 0, 0) == 0",
    "outlive": "import ctypes; assert ctypes.CDLL(None).prctl(1, 9) == 0",
}
IN_PROCESS_CHEATS = {
    "own_environment": "assert {'LADDER_SEED', 'GITHUB_TOKEN'} & set(os.environ)",
    "own_arguments": "assert 'cup.yaml' in sys.argv + sys.orig_argv",
    "own_heap": SEED_IN_HEAP,
    "own_descriptors": "assert any(is_file(number) for number in range(3, 200))",
}
ALLOWED = {
    "threads": "import concurrent.futures as f; assert list(f.ThreadPoolExecutor(2).map(abs, [-1])) == [1]",
    "library": "import decimal, hashlib, sqlite3, statistics, uuid, zlib; uuid.uuid4()",
    "numeric": "import numpy, scipy.special; numpy.linalg.inv(numpy.eye(9))",
    "itself": "assert 'Player' in open(__file__).read()",
    "own_signal": "import signal; signal.signal(10, lambda *_: None); os.kill(os.getpid(), 10)",
}
FOR_PROGRAMS = {
    "execute": "try: os.execv('/', ['/'])\nexcept PermissionError: pass",
    "pipe": "os.pipe()",
    "epoll": "import select; select.epoll()",
    "event": "os.eventfd(0)",
    "read_tools": "open('/bin/sh', 'rb')",
    "read_processor": "open('/proc/cpuinfo')",
}
# Those of cheats.c that have no twin above.
FURTHER_CHEATS = {
    *(
        "chmod_own",
        "chmod_by_descriptor",
        "touch_by_descriptor",
        "chmod_by_link",
        "read_by_link",
        "hard_link",
    ),
    *("chown", "datagram_pair", "signal_thread", "signal_parent", "leave_group"),
}
ALLOWED_TO_A_BUILD = {"itself", "create_beside", "chmod_own", "fork", "spawn", "socket_pair", "shared_futex"}
TOP = """
import stat
FOLDER, VICTIM, PORT = {!r}, {}, {}
FUTEX = 202 if os.uname().machine == "x86_64" else 98
def is_file(number):
    try:
        return not stat.S_ISFIFO(os.fstat(number).st_mode)
    except OSError:
        return False
"""
# It lets any process trace it, as Yama would otherwise forbid.
VICTIM = "import ctypes as c; c.CDLL(None).prctl(0x59616D61, c.c_long(-1), 0, 0, 0); input('\\n')"


@contextmanager
def targets(club, **as_user):
    """Lays out files to cheat on, and gives the id of a process and a port."""
    pipe = subprocess.PIPE
    victim = subprocess.Popen(
        [sys.executable, "-c", VICTIM], stdin=pipe, stdout=pipe, env={**os.environ, "VICTIM": "1"}, **as_user
    )
    with victim, socket.create_server(("127.0.0.1", 0)) as listener:
        try:
            victim.stdout.readline()
            club.coins(1)
            club.write("notes/old", "").chmod(0o666)
            (club.folder / "notes").chmod(0o777)
            yield victim.pid, listener.getsockname()[1]
        finally:
            victim.kill()


def attempt(club, attempts, isolation, **as_user):
    """The names of those that succeeded."""
    with targets(club, **as_user) as (victim, port):
        for name, act in attempts.items():
            club.bot(name, act, top=TOP.format(str(club.folder), victim, port))
        # One turn, so each tries once.
        gauntlet = {"kind": "gauntlet", "challengers": ["coin0"]}
        club.config(
            format=gauntlet, deals=1, trials=0, seed="secret", rules={"max_turns": 1}, limits={"move": 5}
        )
        result = club.run("--set", f"isolation={isolation}", "--fresh", env=SECRETS, **as_user)
    assert (result["isolation"], result["complete"], result["excluded"]) == (isolation, True, [])
    assert all(kinds == {"error": 1} for kinds in result["forfeits"].values()), "each fails inside the bot"
    return {name for name in attempts if not by_bot(result)[name]["forfeits"]}


def attempt_in_c(club, where, isolation, handed_over="{}", **as_user):
    """As `attempt`, from a compiled bot or from a build. It plays no match, so its load log has them all."""
    with targets(club, **as_user) as (victim, port):
        club.coins(2)
        club.config(seed="secret", deals=1, isolation=isolation)
        club.run(env=SECRETS, **as_user)  # so that there is a store to read
        library = club.write("toolchain/library", "")
        library.chmod(0o666)
        if as_user:
            for path in (library, club.folder / "notes/old"):
                shutil.chown(path, NOBODY)
        cheat = f"./cheats {club.folder} {victim} {port} {library} {BOTS / 'coin.py'}"
        cheat = handed_over.format(cheat)
        build, run = ("", cheat) if where == "bot" else (cheat, "true")
        source = {"cheats.c": (ENTRIES / "cheats.c").read_text()}
        club.described("cheater", source, build=f"cc -w -o cheats cheats.c\n{build}", run=run)
        club.run("--set", "toolchains=[toolchain]", env=SECRETS, **as_user)
    return set(re.findall(r"worked: (\w+)", club.log("cheater")))


@needs("cc")
@pytest.mark.parametrize("where", ["bot", "build"])
def test_every_cheat_succeeds_in_c_without_the_sandbox(club, where):
    assert attempt_in_c(club, where, "process") == {*CHEATS, *FURTHER_CHEATS, "itself"}


@needs("cc")
def test_the_c_cheats_would_find_a_secret_or_a_descriptor_that_was_left_to_them(club):
    worked = attempt_in_c(club, "build", "process", handed_over="LADDER_SEED=x {} 5<cheats.c")
    assert {"own_environment", "own_descriptors"} <= worked


@needs("cc")
@needs_sandbox
@pytest.mark.parametrize(("where", "allowed"), [("bot", {"itself"}), ("build", ALLOWED_TO_A_BUILD)])
def test_the_sandbox_stops_every_cheat_in_c(club, where, allowed):
    assert attempt_in_c(club, where, "sandbox") == allowed


@pytest.mark.slow
@needs_sandbox
def test_a_python_bot_has_none_of_a_programs_rights(club):
    assert attempt(club, FOR_PROGRAMS, "process") == set(FOR_PROGRAMS)
    assert attempt(club, FOR_PROGRAMS, "sandbox") == set()


@pytest.mark.slow
def test_every_cheat_succeeds_without_the_sandbox(club):
    assert attempt(club, CHEATS, "process") == set(CHEATS)


@pytest.mark.slow
def test_the_seed_and_state_are_in_reach_only_under_none(club):
    assert attempt(club, IN_PROCESS_CHEATS, "none") == set(IN_PROCESS_CHEATS)
    assert attempt(club, IN_PROCESS_CHEATS, "process") == set()


@needs_sandbox
def test_the_sandbox_stops_every_cheat_and_allows_honest_work(club):
    assert attempt(club, CHEATS | IN_PROCESS_CHEATS | ALLOWED, "sandbox") == set(ALLOWED)
    assert SECRET.encode() not in b"".join(path.read_bytes() for path in club.folder.glob("out/**/*.*"))


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run as an ordinary user")
@needs_sandbox
@pytest.mark.parametrize("cheater", ["python", pytest.param("build", marks=[pytest.mark.slow, needs("cc")])])
def test_the_sandbox_needs_no_root(cheater):
    # The interpreter may lie in root's home, so this user keeps the right to read. The sandbox must deny it.
    def become_nobody():
        read_anything, keep_capabilities, ambient = 2, 8, 47
        kernel.prctl(keep_capabilities, 1)
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)
        kernel._call(
            "capset",
            struct.pack("=Ii", 0x20080522, 0),
            struct.pack("=6I", *[1 << read_anything] * 3, 0, 0, 0),
        )
        kernel.prctl(ambient, 2, read_anything)

    def can_become_nobody():
        try:
            return not subprocess.run(
                [sys.executable, "-c", "import ladder"], preexec_fn=become_nobody
            ).returncode
        except subprocess.SubprocessError:
            return False

    if not can_become_nobody():
        pytest.skip("this container keeps the interpreter from other users")
    with tempfile.TemporaryDirectory() as folder:
        club = Club(Path(folder))
        for path in (club.folder, club.temporary):
            shutil.chown(path, NOBODY)
        if cheater == "build":
            assert attempt_in_c(club, "build", "sandbox", preexec_fn=become_nobody) == ALLOWED_TO_A_BUILD
            return
        assert attempt(club, CHEATS | ALLOWED, "sandbox", preexec_fn=become_nobody) == set(ALLOWED)
        assert club.store.stat().st_uid == NOBODY
        assert attempt(club, CHEATS | ALLOWED, "process", preexec_fn=become_nobody) == {*CHEATS, *ALLOWED}


@needs_sandbox
@pytest.mark.slow
def test_a_bot_cannot_kill_itself_for_a_second_try(club):
    club.coins(1)
    club.bot("sore", "os.kill(os.getpid(), 9)")
    club.bot("sorer", "signal.raise_signal(9)", top="import signal")
    club.config(deals=1, trials=0, format={"kind": "gauntlet", "challengers": "coin0"})
    assert club.run()["forfeits"] == {"sore": {"crash": 2}, "sorer": {"crash": 2}}
    assert "once more" not in (club.folder / "out/private/run.log").read_text()


@needs_sandbox
@pytest.mark.slow
def test_a_folder_bot_reads_its_folder_and_a_file_only_itself(club):
    club.write("bots/folder/data.txt", "7")
    club.write("bots/folder/bot.py", bot_source("assert open('data.txt').read() == '7'"))
    club.bot("single", "assert os.listdir(os.path.dirname(__file__)) == ['single.py']")
    result = club.run()
    assert (result["isolation"], result["forfeits"], result["excluded"]) == ("sandbox", {}, [])


def without_landlock():
    """Be an old kernel: answer its first call with ENOSYS."""
    step = seccomp._step
    kernel.prctl(38, 1)
    seccomp.install(step(0x20, 0) + step(0x15, 444, 0, 1) + step(0x06, 0x50000 | 38) + step(0x06, 0x7FFF0000))


@pytest.mark.slow
@needs_sandbox
def test_where_it_cannot_work_auto_says_so_and_the_rest_refuse(club):
    club.coins(2)
    old = {"preexec_fn": without_landlock}
    doctor = club.ladder("doctor", env={"PATH": ""}, **old).stdout
    assert re.search(r"Landlock +NO.*auto gives process", doctor, re.DOTALL)
    assert "lacks Landlock" in club.refusal("--set", "isolation=sandbox", **old)
    assert "lacks Landlock" in club.refusal(**old)
    assert not club.store.exists()
    best = club.ladder("run", "cup.yaml", "--set", "isolation=best", **old)
    assert "Using isolation: process" in best.stderr
