"""`ladder import`, on downloads as each service lays them out."""

import stat
import subprocess
import sys
import zipfile

import pytest
from club import bot_source, reasons, zipped

ONE, TWO = bot_source("'one'"), bot_source("'two'")
ROSTER = """\
id,name,email,login,alias
0123,Stüdent O'One,one@example.org,one,badger
456,Student Two,two@example.org,the-one,otter
789,Student Three,,,stoat
"""
METADATA = """\
submission_8:
  :submitters:
  - {":name": Somebody, ":sid": 0123, ":email": ''}
  :score: 0.0
submission_9:
  :submitters:
  - :name: Student Two
    :email: TWO@example.org
"""
DOWNLOADS = {
    "moodle": {
        "Stüdent OOne_456_assignsubmission_file_/agent.py": ONE,
        "Stüdent OOne_456_assignsubmission_onlinetext_/onlinetext.html": "<p>",
        "Two Student_789_assignsubmission_file/work.zip": zipped({"work/main.py": TWO}),
    },
    "flat moodle": {
        "Student O'One_1_assignsubmission_file_agent.py": ONE,
        "Student Two_2_assignsubmission_file_my_2_bot.py": TWO,
    },
    "canvas": {
        "oonestüdent_55_4567_agent.py": TWO,
        "oonestüdent_55_10000_agent-2.py": ONE,
        "two_LATE_456_4568_agent-1.py": TWO,
    },
    "gradescope": {
        "assignment_1_export/submission_metadata.yml": METADATA,
        "assignment_1_export/submission_8/agent.py": ONE,
        "assignment_1_export/submission_9/src/bot.py": TWO,
    },
    "classroom": {
        "hw-1-submissions/hw-1-one/bot.py": ONE,
        "hw-1-submissions/hw-1-one/.git/config": "",
        "hw-1-submissions/hw-1-the-one/agent.py": TWO,
    },
    "by id": {"0123_final.py": ONE, "456.zip": zipped({"agent.py": TWO}), ".DS_Store": ""},
}


def statuses(rows):
    return [row["status"] for row in rows]


def download(course, files, name="all.zip"):
    return course.write(name, zipped(files))


@pytest.mark.parametrize("service", DOWNLOADS)
def test_each_service_zipped_and_then_unpacked(course, service):
    course.write("roster.csv", ROSTER)
    rows = course.take(download(course, DOWNLOADS[service]))
    assert [(row["id"], row["bot"], row["status"]) for row in rows] == [
        ("0123", "badger", "new"),
        ("456", "otter", "new"),
        ("789", "stoat", "missing"),
    ]
    assert [row["late"] for row in rows] == [False, service == "canvas", False]
    assert course.entries() == {"badger.py": ONE, "otter.py": TWO}
    stamp = (course.folder / "entries/badger.py").stat().st_mtime_ns
    zipfile.ZipFile(course.folder / "all.zip").extractall(course.folder / "unpacked")
    assert statuses(course.take("unpacked")) == ["same", "same", "missing"]
    assert (course.folder / "entries/badger.py").stat().st_mtime_ns == stamp


def test_it_never_guesses_between_students_or_files(course):
    course.write(
        "roster.csv",
        """\
        id,name,Identifier,alias,team
        11,Same Name,,a,
        12,Same Name,,b,
        13,Same Name,Participant 5,c,
        14,Student Four,,d,
        15,Student Five,,e,Red
        16,Student Six,,e,Red
        17,Student Seven,,f,
        """,
    )
    files = {
        "Same Name_11_assignsubmission_file/bot.py": ONE,
        "Participant_5_assignsubmission_file/bot.py": ONE,
        "Participant_14_assignsubmission_file/bot.py": ONE,
        "stranger_14_1_bot.py": ONE,
        "14/one.py": ONE,
        "14/two.py": TWO,
        "Red-Student Five_1_assignsubmission_file/bot.py": ONE,
        "Red_77_assignsubmission_file/agent.py": ONE,
        "17.py": ONE,
        "Student Seven.py": TWO,
    }
    rows = course.take(download(course, files))
    assert statuses(rows) == [
        "missing",
        "missing",
        "new",
        "broken",
        "new",
        "new",
        "broken",
        *["unmatched"] * 3,
    ]
    said = " ".join(row["reason"] or "" for row in rows)
    assert all(part in said for part in ("11 or 12 or 13", "one.py, two.py", "2 submissions that differ"))
    assert set(course.entries()) == {"c.py", "e.py", "d/not-entered.txt", "f/not-entered.txt"}
    assert set(reasons(course.run())) == {"d", "f"}
    assert "one.py, two.py" in course.json("grade", "cup.yaml")["rows"][3]["reason"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "files",
    [
        {"hw1-other-two/bot.py": ONE, "hw1-stranger/bot.py": ONE},
        {"olivestudent_2026_9001_agent.py": ONE},
        {"student_two_hw_2026.py": ONE},
        {
            "submission_metadata.yml": "s1: {':submitters': [{':name': Li Three, ':sid': 7}]}",
            "s1/bot.py": ONE,
        },
    ],
    ids=["end of a login", "part of a name", "a year", "a namesake"],
)
def test_a_strangers_submission_is_nobodys(course, files):
    course.write("roster.csv", "id,name,login,team\n2026,Li Three,,-\n456,Student Two,two,-\n")
    rows = course.take(download(course, files, "cs101_2026_10_05.zip"))
    assert (statuses(rows)[:2], set(statuses(rows)[2:])) == (["missing", "missing"], {"unmatched"})
    assert rows[0]["bot"] != rows[1]["bot"]


def test_a_row_names_its_submission_and_a_bot_that_does_not_play(course):
    course.write("entries/Badger.py", TWO)
    row, _ = course.take(download(course, {"s001/bot.py": ONE, "s001/better.py": TWO}))
    assert (row["status"], row["source"], "better.py" in row["reason"]) == ("changed", "s001", True)
    assert set(course.entries()) == {"badger/bot.py", "badger/better.py"}


@pytest.mark.slow
def test_importing_again(course):
    course.take(download(course, {"s001.py": ONE, "s002/bot.py": TWO, "s002/data.txt": "1"}))
    before = course.entries()
    broken = download(course, {"s001.py": "def (", "s002.pdf": ""})
    assert statuses(course.take(broken, "--dry-run")) == ["broken", "broken"]
    assert all("earlier entry stays" in row["reason"] for row in course.take(broken, "--keep-working"))
    assert course.entries() == before
    course.run()
    assert all("an earlier entry plays" in row["remark"] for row in course.json("grade", "cup.yaml")["rows"])
    course.take(broken)
    assert course.entries() == before | {"badger.py": "def ("}
    assert statuses(course.take(course.write("s002.py", ONE))) == ["missing", "changed"]
    assert course.entries() == {"badger.py": "def (", "otter.py": ONE}


def test_aliases_are_made_up_once_and_not_by_a_dry_run(course):
    roster = course.write("roster.csv", "id\ns001\n")
    source = download(course, {"s001.py": ONE})
    assert course.take(source, "--dry-run")[0]["bot"] is None
    assert (roster.read_text(), (course.folder / "entries").exists()) == ("id\ns001\n", False)
    assert "written into roster.csv" in course.ladder("import", source, "--to", "cup.yaml").stderr
    (row,) = course.take(source)
    assert (roster.read_text(), row["status"]) == (f"id,alias\ns001,{row['bot']}\n", "same")
    roster.write_text("id\ns001\ns002\n")
    assert "`alias` back" in course.ladder("import", source, "--to", "cup.yaml", status=2).stderr


def test_without_a_roster_it_warns_and_spares_the_configs_own_bots(course):
    course.config(roster=None)
    done = course.ladder(
        "import", download(course, {"mine.py": ONE, "coin.py": TWO, "x.md": ""}), "--to", "cup.yaml"
    )
    assert "will be published" in done.stderr
    assert (course.entries(), done.stdout.count("unmatched")) == ({"mine.py": ONE}, 3)


@pytest.mark.slow
def test_a_strangers_archive_costs_only_its_own_entry(course):
    course.write("roster.csv", "id\n" + "".join(f"s00{number}\n" for number in range(1, 7)))
    link = zipfile.ZipInfo("s003/bot.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    huge = bytes(51 * 2**20)
    files = {
        "s001.py": ONE,
        "s002/../../escaped.py": ONE,
        link: str(course.folder / "roster.csv"),
        "s004/bot.py": huge,
        "s005.zip": zipped({"bot.py": huge}),
        "../s006.py": ONE,
        "/escaped.py": ONE,
    }
    rows = course.take(download(course, files))
    for row, why in zip(rows[1:], ["leads out", "symbolic link", "50 MB", "50 MB", "leads out"]):
        assert (row["status"], why in row["reason"]) == ("broken", True), row
    assert (statuses(rows)[0], statuses(rows)[6:]) == ("new", ["unmatched"])
    assert [name for name in course.entries() if name.endswith(".py")] == [f"{rows[0]['bot']}.py"]
    assert not list(course.folder.rglob("escaped.py"))
    (course.folder / "linked").mkdir()
    (course.folder / "linked/s002").symlink_to(course.folder / "house")
    assert "symbolic link" in course.take("linked")[1]["reason"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK", "not a whole zip"),
        (zipped({}), "holds no submission"),
        (zipped({"submission_metadata.yml": "[" * 100_000}), "not as Gradescope writes it"),
    ],
    ids=["cut", "empty", "deep"],
)
def test_a_download_that_cannot_be_read_changes_nothing(course, content, message):
    sources = download(course, {"s001.py": ONE}), course.write("bad.zip", content)
    assert message in course.ladder("import", *sources, "--to", "cup.yaml", status=2).stderr
    assert course.entries() == {}


KILLED = """\
import itertools, os, sys
from ladder.cli import main
steps, last, runner = itertools.count(1), int(os.environ["KILL_AT"]), os.getpid()
def die(event, arguments):
    is_change = event in ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "shutil.rmtree")
    if is_change and os.getpid() == runner and "entries" in str(arguments[0]) and next(steps) == last:
        os._exit(9)
sys.addaudithook(die)
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("portable", ["", "1"])
def test_a_kill_at_any_step_leaves_the_old_entry_or_the_new(course, portable):
    old = download(course, {"s001/bot.py": ONE, "s001/a.txt": "1", "s002.py": ONE}, "old.zip")
    new = download(
        course, {"s001/bot.py": TWO, "s001/b.txt": "2", "s002/bot.py": TWO, "s002/c": ""}, "new.zip"
    )
    nothing = download(course, {"stranger.py": ONE}, "nothing.zip")
    course.config(isolation="process")
    course.env["LADDER_PORTABLE"] = portable
    killed = [sys.executable, course.write("killed.py", KILLED), "import", new, "--to", "cup.yaml"]
    for step in range(1, 50):
        course.take(old)
        env = course.env | {"KILL_AT": str(step), "TMPDIR": str(course.folder)}
        if not subprocess.run(killed, cwd=course.folder, env=env, capture_output=True).returncode:
            break
        if portable:  # which cannot swap two folders at once
            course.take(nothing)
        left = course.entries()
        badger = {name: text for name, text in left.items() if name.startswith("badger")}
        assert badger in (
            {"badger/bot.py": ONE, "badger/a.txt": "1"},
            {"badger/bot.py": TWO, "badger/b.txt": "2"},
        )
        assert left.get("otter.py") == ONE or (left["otter/bot.py"], left["otter/c"]) == (TWO, "")
    assert 5 < step < 49
    assert set(course.entries()) == {"badger/bot.py", "badger/b.txt", "otter/bot.py", "otter/c"}
