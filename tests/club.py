"""A folder with bots and a config, and the real command to run on it."""

import io
import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
import textwrap
import time
import zipfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from ladder.runtime import machine

ROOT = Path(__file__).parent.parent
BOTS = ROOT / "bots"
RELEASED = ROOT / "tests/data/released/1.0.0"  # the bots and configs that it wrote
COIN = BOTS / "coin.py"
GREEDY = BOTS / "thieves_greedy.py"
THIEVES = ["--game", "thieves"]
STORES = ROOT / "tests/data/stores"  # a small ladder in each format of the store
ENTRIES = ROOT / "tests/data/entries"  # bots as students write them
GAMES = ROOT / "tests/data/games"
LADDER = [sys.executable, "-m", "ladder"]
HAS_SANDBOX = machine.has_sandbox()
needs_sandbox = pytest.mark.skipif(not HAS_SANDBOX, reason="this machine has no sandbox")
ISOLATED = ["process", pytest.param("sandbox", marks=needs_sandbox)]
NO_SANDBOX = {"LADDER_PORTABLE": "1"}
RANDOM_MOVE = "return self.rng.choice(view.legal)"
SHELL_BOT = """\
while read -r line; do
  case $line in
    *'"type":"start"'*) echo '{"ready": true}' ;;
    *'"type":"act"'*) rest=${line#*'"legal":['}; echo "{\\"move\\": ${rest%%,*}}" ;;
  esac
done
"""
KILLED_AT = """
import itertools, os, pkgutil, sys
from ladder.cli import main
owner, _, name = sys.argv[1].rpartition(".")
owner, calls = pkgutil.resolve_name(owner), itertools.count(1)
real = getattr(owner, name)
setattr(owner, name, lambda *a, **k: os._exit(99) if next(calls) == int(sys.argv[2]) else real(*a, **k))
main(sys.argv[3:])
"""
HOSTILE_NAMES = [
    "</script><script>alert(1)</script>",
    "[bold]loud[/]",
    "\x1b[2Jclear",
    "a | b",
    "=SUM(1)",
    "../../up",
    "::error::forged",
    "two\n::warning::lines ##[error]",
]


def bot_source(act="", top="", **methods):
    """A bot that runs `act`, and then plays at random. Each piece may be several lines."""
    signatures = {"init": "__init__(self)", "end": "end(self, view, ranks)", "act": "act(self, view)"}
    signatures["move_values"] = "move_values(self, view)"
    lines = ["import os, sys, time", "from ladder import Bot", textwrap.dedent(top), "class Player(Bot):"]
    for name, body in {**methods, "act": f"{textwrap.dedent(act)}\n{RANDOM_MOVE}"}.items():
        lines += [f"    def {signatures[name]}:", textwrap.indent(textwrap.dedent(body), " " * 8)]
    return "\n".join(lines) + "\n"


def needs(*programs):
    """Marks a test as one for `make test-all`, which skips it if any of these is missing."""
    return pytest.mark.tool(*programs)


def slowly(*cases):
    """These cases of a test are left to `make test-all`."""
    return [pytest.param(case, marks=pytest.mark.slow) for case in cases]


def with_mounts(mounts, command):
    """The command as it would run where each place showed that file or folder, and could not be written."""
    steps = [
        f"mount --bind -o ro {shlex.quote(str(file))} {shlex.quote(str(at))}" for at, file in mounts.items()
    ]
    return after_mounting(steps, command)


def after_mounting(steps, command):
    """The command as it would run after these lines of shell, whose mounts it alone sees."""
    script = " && ".join([*steps, 'exec "$@"'])
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *command]


def can_mount():
    trial = with_mounts({"/proc/meminfo": __file__}, ["true"])
    return bool(shutil.which("unshare")) and not subprocess.run(trial, capture_output=True).returncode


needs_mounts = pytest.mark.skipif(not can_mount(), reason="this machine allows no mount namespace")


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive.getvalue()


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "# My bot"}, *code]})


def reasons(result):
    return {one["bot"]: one["reason"] for one in result["excluded"]}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def by_bot(result):
    return {row["bot"]: row for row in result["standings"]}


class Club:
    isolation = None if HAS_SANDBOX else "best"  # in its config, unless a test gives another

    def __init__(self, folder):
        self.folder = folder
        self.store = folder / "out/ladder.db"
        # Bots keep this variable, so it marks every process that the command starts.
        self.temporary = folder / "tmp"
        self.temporary.mkdir()
        self.env = os.environ | {"TMPDIR": str(self.temporary), "OPENBLAS_NUM_THREADS": "1"}
        self.cache = folder / ".cache"
        self.env["LADDER_CACHE"] = str(self.cache)
        for name in ("LADDER_SEED", "FORCE_COLOR", "PYTHONDONTWRITEBYTECODE"):
            self.env.pop(name, None)
        self.config()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return path

    def bot(self, name, act="", **more):
        return self.write(f"bots/{name}.py", bot_source(act, **more))

    def coins(self, count):
        for number in range(count):
            self.bot(f"coin{number}")

    def house(self, *names, source=BOTS):
        for name in names:
            if (source / name).is_dir():
                shutil.copytree(source / name, self.folder / "bots" / name)
            else:
                self.write(f"bots/{name}.py", (source / f"{name}.py").read_bytes())

    def game(self, name, *changes, **keys):
        """Copy a game of the tests, with each pair of `changes` replaced, and write a config for it."""
        source = (GAMES / f"{name}.py").read_text()
        for old, new in zip(changes[::2], changes[1::2]):
            assert old in source
            source = source.replace(old, new)
        self.write(f"{name}.py", source)
        self.config(game=f"./{name}.py", **keys)

    def game_with_a_program(self, **keys):
        """The game of rolls in a folder, with a program there that it runs as it is loaded."""
        call = (
            "import pathlib, subprocess\nsubprocess.check_call([pathlib.Path(__file__).parent / 'engine'])\n"
        )
        self.write("rolls/game.py", (GAMES / "rolls.py").read_text() + call)
        self.write("rolls/engine", "#!/bin/sh\n")
        (self.folder / "rolls/engine").chmod(0o755)
        self.config(game="./rolls", **keys)

    def described(self, name, files=None, **description):
        """A folder bot with a ladder-bot.yaml."""
        for file, content in {"ladder-bot.yaml": json.dumps(description), **(files or {})}.items():
            self.write(f"bots/{name}/{file}", content)

    def log(self, name):
        return self.ladder("logs", "out", name).stdout

    def config(self, **keys):
        """`seed=None` gives the default, which is secret."""
        usual = {"game": "thieves", "bots": "bots/*", "output": "out", "workers": 1, "seed": 0}
        usual |= {"isolation": self.isolation} if self.isolation else {}
        size = {} if "matches" in keys else {"deals": 2}
        self.write(
            "cup.yaml",
            json.dumps(usual | size | keys),
        )

    def ladder(self, *arguments, status=0, env=None, allows_traceback=False, **options):
        command = [*LADDER, *map(str, arguments)]
        options = {"cwd": self.folder, "input": "", "timeout": 200, "encoding": "utf-8"} | options
        done = subprocess.run(command, env=self.env | (env or {}), capture_output=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        assert allows_traceback or "Traceback" not in done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.ladder(*arguments, "--json", **options).stdout)

    def run(self, *arguments, **options):
        return self.json("run", "cup.yaml", *arguments, **options)

    def refusal(self, *arguments, status=2, **options):
        return self.ladder("run", "cup.yaml", *arguments, status=status, **options).stderr

    def export(self, where="out"):
        return self.ladder("export", where, "--steps").stdout

    def records(self, *arguments):
        return [json.loads(line) for line in self.ladder("export", "out", *arguments).stdout.splitlines()]

    def patch_ladder(self, replacements):
        """From now on, run a copy of the package with this text replaced, as on another machine."""
        package = self.folder / "patched/ladder"
        shutil.copytree(ROOT / "ladder", package, ignore=shutil.ignore_patterns("*.nb?"))
        for file, (old, new) in replacements.items():
            source = (package / file).read_text()
            assert old in source
            (package / file).write_text(source.replace(old, new))
        self.env["PYTHONPATH"] = str(package.parent)

    def killed_at(self, function, call, *arguments):
        """Run a command that dies as by SIGKILL on that call of that function. Whether it got so far."""
        done = subprocess.run(
            [sys.executable, "-c", KILLED_AT, function, str(call), *map(str, arguments)],
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            text=True,
        )
        assert done.returncode in (0, 99), done.stderr
        return done.returncode == 99

    @contextmanager
    def start(self, *arguments, ladder=LADDER, **options):
        command, pipe = [*ladder, "run", "cup.yaml", *arguments], subprocess.PIPE
        options |= {"stdout": pipe, "stderr": pipe, "text": True, "start_new_session": True}
        with psutil.Popen(command, cwd=self.folder, env=self.env, **options) as runner:
            try:
                yield runner
            finally:
                with suppress(psutil.Error):
                    runner.kill()

    def sql(self, query, *values):
        with closing(sqlite3.connect(f"{self.store.as_uri()}?mode=rw", uri=True)) as db, db:
            return db.execute(query, values).fetchall()

    def stored(self):
        try:
            return self.sql("SELECT count(*) FROM matches")[0][0]
        except sqlite3.Error:
            return 0

    def processes(self):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("TMPDIR") == str(self.temporary):
                    found.append(process)
        return found

    def assert_nothing_is_left(self):
        wait_until(lambda: not self.processes(), 10)
        # Python tries out its temporary folder with such a file, which a process that is stopped may leave.
        probes = [one for one in self.temporary.glob("?" * 8) if one.is_file() and one.stat().st_size <= 4]
        assert set(self.temporary.iterdir()) == set(probes)
