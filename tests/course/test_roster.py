"""The roster, as spreadsheets and services save it."""

import pytest

from ladder.config.load import load_config
from ladder.core.errors import UsageError
from ladder.course.aliases import complete_aliases, save_aliases
from ladder.course.roster import read_roster

CLEAN = 'id,name,note\n007,"Stüdent, One",a\ns002,Student Two,"two\nlines"\n'


@pytest.fixture
def read(tmp_path):
    def read(content=None):
        if content is not None:
            (tmp_path / "r.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(load_config({"game": "thieves", "roster": str(tmp_path / "r.csv")}))

    return read


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "Student ID\tFull Name\n007\tStüdent, One\ns002\tStudent Two".encode("utf-16"),
        'sep=;\nClass list;\n\n ID ; Name\n="007";Stüdent, One\n;\n ID ; Name\ns002 ; Student Two\r',
        '"First name","Last name","ID number","Email address"\n"Stüdent,",One,007,\nStudent,Two,s002,\n',
        'Identifier,"Full name","ID number"\nP 1,"Stüdent, One",007\nP 2,Student Two,s002',
        "Student,ID,SIS User ID\n    Points Possible,,\n"
        '"Stüdent, One",007,a\nStudent Two,s002,b\n"Student, Test",9,',
        'Name,SID,Role\n"Stüdent, One",007,Student\nThe TA,,TA\nStudent Two,s002,Student\n',
        '"identifier","github_username","name"\n"007","","Stüdent, One"\n"s002","two","Student Two"\n',
    ],
)
def test_it_is_read_and_gains_aliases_with_nothing_else_changed(read, tmp_path, saved):
    roster = read(saved)
    assert [(one.id, one.name) for one in roster.students] == [
        ("007", "Stüdent, One"),
        ("s002", "Student Two"),
    ]
    before = (tmp_path / "r.csv").read_bytes()
    save_aliases(roster, complete_aliases(roster, (), ()))
    again = read()
    assert [(one.id, one.alias) for one in again.students] == [(one.id, one.alias) for one in roster.students]
    assert [row.cells[: len(roster.sheet.header.cells)] for row in again.rows] == [
        row.cells for row in roster.rows
    ]
    assert (tmp_path / "r.csv").read_bytes()[:8] == before[:8]


def test_a_team_shares_an_alias_and_other_cells_stay_as_written(read, tmp_path):
    roster = read('id;alias;team;x\r\na1;;Red;"0;1"\r\na2;otter;red;="1"\r\na3\r\n')
    save_aliases(roster, complete_aliases(roster, (), ()))
    made_up = roster.students[2].alias
    assert (tmp_path / "r.csv").read_bytes().decode() == (
        f'id;alias;team;x\r\na1;otter;Red;"0;1"\r\na2;otter;red;="1"\r\na3;{made_up}\r\n'
    )


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "no column `id`"),
        ("id,name\n", "lists no student"),
        (b"id,name\na1,St\x81dent", "is not text in UTF-8"),
        ("id,name\na1,One\n,Two", "line 3: has no id"),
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
        complete_aliases(read(saved), {"coin"}, ())
