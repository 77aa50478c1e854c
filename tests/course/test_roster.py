"""The roster, as spreadsheets and platforms save it, and the aliases that go with it."""

import pytest
from club import ROOT, bot_source

from ladder.config.load import load_config
from ladder.core.errors import UsageError
from ladder.course.enrolment import enrolment

CLEAN = 'id,name,note\n007,"Stüdent, One",a\ns002,Student Two,"two\nlines"\n'
SAMPLES = ROOT / "tests/data/rosters"


@pytest.fixture
def read(course):
    def read(content, name="roster.csv", **columns):
        course.write(name, content if isinstance(content, bytes) else content.encode())
        with enrolment(
            load_config(course.folder / "cup.yaml", [f"roster={name}"]), "hand in", columns
        ) as found:
            return found.students

    return read


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "Student ID\tFull Name\n007\tStüdent, One\ns002\tStudent Two".encode("utf-16"),
        'sep=;\nClass list;\n\n ID ; Name\n="007";Stüdent, One\n;\n ID ; Name\ns002 ; Student Two\r',
        '"First name","Last name","ID number","Email address"\n"Stüdent,",One,007,\n'
        "The,Teacher,,t@example.org\nStudent,Two,s002,\n",
        'Identifier,"Full name","ID number"\nParticipant 1,"Stüdent, One",007\n'
        "Participant 2,Student Two,s002",
        'ID,"Vollständiger Name",Matrikelnummer\nTeilnehmer/in1,"Stüdent, One",007\n'
        "Teilnehmer/in2,Student Two,s002",
        "Student,ID,SIS User ID\n    Points Possible,,\n"
        '"Stüdent, One",007,a\nStudent Two,s002,b\n"Student, Test",9,',
        "LastName,FirstName,ID,Section,HW (1)\n,,,,Manual Posting\n    Points Possible,,,,10\n"
        'One,"Stüdent,",007,A,\nTwo,Student,s002,A,\nStudent,Test,9,A,',
        'Name,SID,Role\n"Stüdent, One",007,Student\nThe TA,,TA\nStudent Two,s002,Student\n',
        '"identifier","github_username","name"\n"007","","Stüdent, One"\n"s002","two","Student Two"\n',
    ],
)
def test_it_is_read(read, saved):
    assert [(one.id, one.name) for one in read(saved)] == [("007", "Stüdent, One"), ("s002", "Student Two")]


@pytest.mark.parametrize(
    ("name", "ids", "first_name"),
    [
        ("excel-windows.csv", ["student01", "student02", "student03"], "Stüdent Oñe"),
        ("excel.xlsx", ["student01", "student02", "student03", "1004"], "Stüdent Oñe"),
        ("ids-as-floats.csv", ["1001", "1002"], ""),
    ],
)
def test_what_other_programs_saved(read, name, ids, first_name):
    students = read((SAMPLES / name).read_bytes(), name)
    assert ([one.id for one in students], students[0].name) == (ids, first_name)


def test_any_heading_can_be_named_once(course):
    course.write("roster.csv", "Numéro;Nom;id\n17;Student One;x\n")
    source = course.download({"Student One_1_assignsubmission_file/bot.py": bot_source()})
    assert course.take(source, "--columns", "id=Numéro,name=Nom")[0]["id"] == "17"
    assert course.listed()[0]["id"] == "17"
    assert (
        "no column 'Nm'"
        in course.ladder("entries", "list", "cup.yaml", "--columns", "name=Nm", status=2).stderr
    )


def test_aliases_follow_the_teams(read):
    first, second, third = (one.alias for one in read("id,team\na1,Red\na2,red\na3,\n"))
    assert first == second != third
    assert [one.alias for one in read("id\na3\na2\na1\n")] == [third, first, first]
    left, stayed, joined = (one.alias for one in read("id,team\na1,\na2,Red\na3,Red\n"))
    assert (left not in (first, third), stayed, joined) == (True, first, first)


def test_an_alias_that_is_changed_takes_its_submissions_along_but_never_anothers(course, read):
    course.take(course.download({"s001.py": bot_source("1"), "s002.py": bot_source("2")}))
    read("id,alias\ns001,stoat\ns002,otter\n")
    assert course.entries() == {"stoat.py": bot_source("1"), "otter.py": bot_source("2")}
    with pytest.raises(UsageError, match="has the submissions of s002"):
        read("id,alias\ns001,otter\ns002,stoat\n")


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "no column `id`"),
        ("id,name\n", "lists no student"),
        (b"id,name\na1,St\x81dent", "is not text in UTF-8"),
        ("id,alias\na1,ant\n,bee", "line 3: has no id"),
        ("id\na1\nA1", "also on line 2"),
        ("id\n2.02601E+11", "rounded"),
        ("id,name\na1,One, Student", "more cells"),
        ('id,note\na1,"open\na2,x\n', "never closed"),
        ("id,name,Name\na1,x,y", "two columns"),
        ("id,alias\na1,../up", "file's name"),
        ("id,name,alias\na1,Student One,student_one", "would be published"),
        ("id,alias\na1,Coin", "config's own"),
        ("id,alias\na1,otter\na2,Otter", "also on line 2"),
        ("id,alias,team\na1,otter,red\na2,stoat,red", "one alias"),
        ("id\n" + "".join(f"s{number}\n" for number in range(10_001)), "over the limit"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_what_is_unclear_is_refused(read, saved, message):
    with pytest.raises(UsageError, match=message):
        read(saved)


def test_a_damaged_workbook_is_refused(read):
    with pytest.raises(UsageError, match="not a whole workbook"):
        read((SAMPLES / "excel.xlsx").read_bytes()[:900], "roster.xlsx")


def test_a_newcomer_cannot_take_over_the_work_of_one_who_has_left(course, read):
    course.write("entries/badger.py", bot_source())
    read("id,name,alias\ns001,Student One,badger\n")
    assert read("id,name,alias\ns01,Student One,badger\n")[0].alias == "badger"
    with pytest.raises(UsageError, match="who has left"):
        read("id,name,alias\ns009,Student Nine,badger\n")


def test_another_column_for_the_ids_keeps_the_aliases(read):
    gradebook = "Student,ID,SIS User ID,Section\nOne,501,s001,A\n"
    (first,), (second,) = read(gradebook), read(gradebook, id="SIS User ID")
    assert (first.id, second.id, second.alias) == ("501", "s001", first.alias)
