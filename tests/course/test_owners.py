"""Whose each submission is taken to be, in every platform's layout."""

from contextlib import ExitStack

import pytest
from club import ENTRIES, zipped
from test_import import DOWNLOADS, ROSTER

from ladder.config.load import load_config
from ladder.course.enrolment import enrolment
from ladder.course.owners import Owners, Unclear
from ladder.submissions.download import read_download

WORKSHEET = """\
Identifier,Full name,ID number,Status,Group,Grade
Participant 13,Student One,s001,,Blue,
Participant 14,Student Two,s002,,Red,
"""
GRADEBOOK = 'Student,ID,SIS User ID,Section\n"Two, Student",55,s002,A\n"One, Student",5001,s001,A\n'
PLAIN = "id,name,login,team\n2026,Li Three,,-\n5001,Student Two,two,-\n"


@pytest.fixture
def owners(course):
    def find(roster, files):
        """The ids, by what each submission is called. Nobody's has none."""
        course.write("roster.csv", roster)
        content = files if isinstance(files, bytes | dict) else dict.fromkeys(files, "")
        source = course.write(
            "cs101_2026_10_05.zip", content if isinstance(content, bytes) else zipped(content)
        )
        with ExitStack() as stack, enrolment(load_config(course.folder / "cup.yaml"), "try") as found:
            everything = read_download(source, found.people, stack).submissions
            owners, ids = Owners(found, everything), {}
            for one in everything:
                try:
                    ids[one.label] = owners.of(one, one.senders[0])[0].id
                except Unclear:
                    ids[one.label] = None
            return ids

    return find


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_each_layout(owners, platform):
    assert set(owners(ROSTER, DOWNLOADS[platform]).values()) == {"0123", "456"}


@pytest.mark.parametrize(
    ("roster", "name", "owner"),
    [
        (WORKSHEET, "Red_13_assignsubmission_file/bot.py", "s002"),
        (WORKSHEET, "Green_13_assignsubmission_file/bot.py", None),
        (WORKSHEET, "Student Married_13_assignsubmission_file/bot.py", "s001"),
        (WORKSHEET, "Participant_14_assignsubmission_file/bot.py", "s002"),
        (WORKSHEET, "one_14_777_bot.py", None),
        (
            "ID,Vollständiger Name\nTeilnehmer/in11,\n",
            "Teilnehmerin_11_assignsubmission_file/a.py",
            "Teilnehmer/in11",
        ),
        (GRADEBOOK, "renamed_55_777_bot.py", "55"),
        (GRADEBOOK, "onestudent_999_777_bot.py", None),
        (GRADEBOOK, "anon_aB3dE_5001_bot.py", None),
        (GRADEBOOK, "LATE_anon_55_5001_bot.py", None),
        (PLAIN, "anon_aB3dE_5001_bot.py", None),
        ("id\n5001\n", "stranger_5001_777_bot.py", None),
        ("id,name\na,छात्र पहला\nb,छात्र पहली\n", "पहलीछात्र_1_2_bot.py", "b"),
        ("id,name\na,นักเรียน หนึ่ง\n", "หนึ่งนักเรียน_1_2_bot.py", "a"),
        (PLAIN, "hw1-two-1/bot.py", "5001"),
        (PLAIN, "hw1-other-two/bot.py", None),
        (PLAIN, "olivestudent_2026_9001_agent.py", None),
        (PLAIN, "student_two_hw_2026.py", None),
        (PLAIN, "x.y_5001_bot.py", None),
        (PLAIN, "5001_final.py", "5001"),
        (PLAIN, "5001 li three.py", None),
    ],
)
def test_a_number_or_a_name_counts_only_for_what_it_is(owners, roster, name, owner):
    assert list(owners(roster, [name]).values()) == [owner]


def test_a_namesake_in_gradescope_is_nobody(owners):
    metadata = "s1: {':submitters': [{':name': Li Three, ':sid': 7}]}"
    assert owners(PLAIN, {"submission_metadata.yml": metadata, "s1/bot.py": ""}) == {"s1": None}


def test_names_in_utf_8_that_the_zip_does_not_declare(owners):
    download = (ENTRIES / "names_without_the_flag.zip").read_bytes()
    assert owners("id,name\na,Stüdent One\nb,Student Two\n", download) == {
        "Stüdent One_11": "a",
        "Student Two_12": "b",
    }
