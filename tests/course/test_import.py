"""`ladder import`, on downloads as each service lays them out."""

import stat
import zipfile

import pytest
from club import bot_source, reasons, slowly, zipped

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
MANY_ALIASES = "s: &s {':submitters': [&p {':name': x}" + ", *p" * 20_000 + "]}\n"
MANY_ALIASES += "".join(f"s{number}: *s\n" for number in range(9000))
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
    "blackboard": {
        "HW_1_one_attempt_2026-03-03-11-00-00.txt": "",
        "HW_1_one_attempt_2026-03-03-11-00-00_bot.py": ONE,
        "HW_1_456_attempt_2026-03-01-09-00-00_old.py": ONE,
        "HW_1_456_attempt_2026-03-03-11-00-00_bot.py": TWO,
    },
    "autolab": {
        "one@example.org_1_handin.py": ONE,
        "two@example.org_9_handin.py": ONE,
        "two@example.org_10_handin.py": TWO,
    },
    "by id": {"0123_final.py": ONE, "456.zip": zipped({"agent.py": TWO}), ".DS_Store": ""},
}


def statuses(rows):
    return [row["status"] for row in rows]


@pytest.mark.parametrize("service", ["canvas", *slowly(*(one for one in DOWNLOADS if one != "canvas"))])
def test_each_service_zipped_and_then_unpacked(course, service):
    course.write("roster.csv", ROSTER)
    rows = course.take(course.download(DOWNLOADS[service]))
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


@pytest.mark.slow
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
    rows = course.take(course.download(files))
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
    assert set(course.entries()) == {"c.py", "e.py", "d/not-entered.txt"}
    assert set(reasons(course.run())) == {"d"}
    refusal = course.ladder("grade", "cup.yaml", status=1).stderr
    assert all(part in refusal for part in ("unmatched: ", "Same Name_11", "cannot be put in order: f"))


def test_a_row_names_its_submission_and_a_bot_that_does_not_play(course):
    course.write("entries/Badger.py", TWO)
    row, _ = course.take(course.download({"s001/bot.py": ONE, "s001/better.py": TWO}))
    assert (row["status"], row["source"], "better.py" in row["reason"]) == ("changed", "s001", True)
    assert set(course.entries()) == {"badger/bot.py", "badger/better.py"}


@pytest.mark.slow
def test_importing_again(course):
    first = course.download({"s001.py": ONE, "s002/bot.py": TWO, "s002/data.txt": "1"}, "first.zip")
    course.take(first)
    before = course.entries()
    broken = course.download({"s001.py": "def (", "s002.pdf": ""})
    assert statuses(course.take(broken, "--dry-run")) == ["broken", "broken"]
    assert all("earlier entry stays" in row["reason"] for row in course.take(broken, "--keep-working"))
    assert course.entries() == before
    assert all("an earlier entry plays" in row["remark"] for row in course.marks().values())
    course.take(broken)
    assert sorted(course.entries()) == ["badger.py", "otter/not-entered.txt"]
    assert statuses(course.take(course.write("s002.py", ONE))) == ["changed"]
    assert all("This is submission 1" in row["reason"] for row in course.take(first))
    assert course.entries() == {"badger.py": "def (", "otter.py": ONE}
    assert [len(course.history(who)) for who in ("s001", "otter")] == [2, 3]


def test_aliases_are_made_up_once_and_outlast_a_new_class_list(course):
    roster = course.write("roster.csv", "id,email\ns001,one@example.org\n")
    source = course.download({"s001.py": ONE})
    before = set(course.folder.rglob("*"))
    assert course.take(source, "--dry-run")[0]["bot"] is None
    assert set(course.folder.rglob("*")) == before
    (row,) = course.take(source, "--workers", "2")
    assert roster.read_text() == "id,email\ns001,one@example.org\n"
    roster.write_text("Email address,Student ID\ntwo@example.org,2\none@example.org,1\n")
    assert [(one["id"], one["bot"]) for one in course.listed()] == [("2", None), ("1", row["bot"])]


def test_without_a_roster_it_warns_and_spares_the_configs_own_bots(course):
    course.config(roster=None)
    done = course.ladder(
        "import", course.download({"mine.py": ONE, "coin.py": TWO, "x.md": ""}), "--to", "cup.yaml"
    )
    assert "will be published" in done.stderr
    assert (course.entries(), done.stdout.count("unmatched")) == ({"mine.py": ONE}, 3)
    assert "student" not in done.stdout + done.stderr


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
    rows = course.take(course.download(files))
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
        (zipped({"submission_metadata.yml": MANY_ALIASES}), "not as Gradescope writes it"),
    ],
    ids=["cut", "empty", "deep", "aliases"],
)
@pytest.mark.slow_after(1)
def test_a_download_that_cannot_be_read_changes_nothing(course, content, message):
    sources = course.download({"s001.py": ONE}), course.write("bad.zip", content)
    assert message in course.ladder("import", *sources, "--to", "cup.yaml", status=2).stderr
    assert course.entries() == {}
