"""Whatever is killed, or runs at the same moment, each entrant keeps one whole entry."""

import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from club import bot_source

from ladder.config.load import load_config
from ladder.course.entries import history_of

OLD, NEW = bot_source("'old'"), bot_source("'new'")
# A file and a folder each replace a file and a folder.
BEFORE = {"a.py": OLD, "b.py": OLD, "c/bot.py": OLD, "c/old.txt": "", "d/bot.py": OLD, "d/old.txt": ""}
AFTER = {"a.py": NEW, "b/bot.py": NEW, "b/new.txt": "", "c.py": NEW, "d/bot.py": NEW, "d/new.txt": ""}
KILLED = """\
import itertools, os, sqlite3, sys
from ladder.cli import main
steps, last, runner = itertools.count(1), int(os.environ["KILL_AT"]), os.getpid()
def step():
    if os.getpid() == runner and next(steps) == last:
        os._exit(9)
def on_change(event, arguments):
    is_change = event in ("os.rename", "os.remove", "os.rmdir", "shutil.rmtree", "shutil.copyfile")
    is_change |= event == "open" and "w" in (arguments[1] or "")
    is_change |= event == "os.mkdir" and not os.path.exists(arguments[0])
    if is_change and "entries" in str(arguments[:2]):
        step()
def connect(*arguments, real=sqlite3.connect, **options):
    db = real(*arguments, **options)
    db.set_trace_callback(lambda sql: sql.startswith(("COMMIT", "PRAGMA wal_checkpoint")) and step())
    return db
sys.addaudithook(on_change)
sqlite3.connect = connect
main()
"""
COMMANDS = {
    "import": ["import", "new.zip", "--to", "cup.yaml"],
    "submit": ["submit", "new/b", "--to", "cup.yaml", "--replace"],
    "restore": ["entries", "restore", "cup.yaml", "e", "1"],
    "withdraw": ["entries", "withdraw", "cup.yaml", "d"],
}


def entries_by_name(course):
    """What a glob would find. A folder may be called `b.py` for a moment."""
    found = {}
    for path in (course.folder / "entries").glob("[!.]*"):
        files = (
            {file.name: file.read_text() for file in path.iterdir()} if path.is_dir() else path.read_text()
        )
        assert found.setdefault(path.stem, files) is files, f"two entries for {path.stem}"
    return found


@pytest.fixture
def entered(course):
    course.config(roster=None, isolation="process", rules={"max_turns": 2})
    course.take(course.download(BEFORE | {"e.py": OLD}))
    course.take(course.download({"e/bot.py": NEW, "e/x": ""}, "e.zip"))
    zipfile.ZipFile(course.download(AFTER, "new.zip")).extractall(course.folder / "new")
    return course


@pytest.mark.slow
@pytest.mark.parametrize(("command", "portable"), [*((name, "") for name in COMMANDS), ("submit", "1")])
def test_a_kill_at_any_step_leaves_all_the_old_entries_or_all_the_new(
    entered, command, portable, tmp_path_factory
):
    course, saved = entered, tmp_path_factory.mktemp("saved")
    config, places = load_config(course.folder / "cup.yaml"), ("entries", ".entries-register")
    course.env["LADDER_PORTABLE"] = portable
    for place in places:
        shutil.copytree(course.folder / place, saved / place)
    old = entries_by_name(course)
    course.ladder(*COMMANDS[command])
    new = entries_by_name(course)
    assert old != new
    killed = [sys.executable, course.write("killed.py", KILLED), *COMMANDS[command]]
    for step in range(1, 200):
        for place in places:
            shutil.rmtree(course.folder / place)
            shutil.copytree(saved / place, course.folder / place)
        env = course.env | {"KILL_AT": str(step), "TMPDIR": str(saved)}
        if not subprocess.run(killed, cwd=course.folder, env=env, capture_output=True).returncode:
            break
        left = entries_by_name(course)
        if not portable:  # which cannot swap a file and a folder in one step
            assert all(left.get(name) in (old.get(name), new.get(name)) for name in old), step
        histories = {name: history_of(config, name, {}).rows for name in old}
        assert entries_by_name(course) in (old, new), step
        assert not [
            one for rows in histories.values() for one in rows if one.source.startswith("entries/")
        ], step
        assert all(zipfile.ZipFile(one.file).testzip() is None for rows in histories.values() for one in rows)
    assert 4 < step < 199


@pytest.mark.slow
def test_commands_beside_each_other_and_beside_a_run(course):
    course.write("roster.csv", "id\ns001\ns002\n")
    course.config(isolation="process", rules={"max_turns": 2})

    def version(number):
        """Its two files must be of one version, or it fails to load."""
        if number % 3 == 0:
            return {".py": bot_source(f"{number}")}
        return {
            "/bot.py": bot_source(top=f"import helper\nassert helper.N == {number}"),
            "/helper.py": f"N = {number}",
        }

    def imports(first):
        for number in range(first, first + 5):
            files = {who + end: text for who in ("s001", "s002") for end, text in version(number).items()}
            course.take(course.download(files, f"{number}.zip"))

    def runs():
        return [course.run() for _ in range(8)]

    def changes():
        for _ in range(5):
            course.ladder("entries", "restore", "cup.yaml", "s001", "1")
            course.ladder("submit", course.write("s002.py", OLD), "--to", "cup.yaml", "--replace")

    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(imports, 10), pool.submit(imports, 20)]
        while not (any(job.done() for job in jobs) or len(list(course.folder.glob("entries/[!.]*"))) == 2):
            course.listed()
        jobs += [pool.submit(changes), pool.submit(runs)]
        *_, results = [job.result() for job in jobs]
    assert [(len(one["standings"]), one["excluded"]) for one in results] == [(3, [])] * 8
    assert len(entries_by_name(course)) == 2
    history = course.history("s001")
    assert (len(history), {row["status"] for row in history}) == (10, {"plays"})
