"""The one rule, lateness, even scales and adjustments, on which `grade`, feedback and a sheet agree."""

import csv
import io
import re
import zipfile
from datetime import datetime

import pytest
from club import GREEDY, bot_source

from ladder.config.load import load_config
from ladder.config.model import Mark
from ladder.core.errors import UsageError
from ladder.core.times import read_time
from ladder.course.grades import marks_earned
from ladder.rating.intervals import Score
from ladder.submissions.adjustments import read_adjustments

STRONG = GREEDY.read_text()
TERMS = {
    "deadline": "2027-03-01 17:00 +01:00",
    "late": {"per_day": "10%", "at_most": "3 days"},
    "adjustments": "adjustments.csv",
    "marks": [{"against": "coin", "from": "25%", "score": "75%", "points": 80}],
}
WORKSHEET = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\r\n'
    '"Participant 11","Student One",,Submitted,,100.00,Yes,"Monday, 1 March 2027, 5:00 PM",-,\r\n'
    '"Participant 12","Student Two",,"Submitted - 1 day 2 hours late",,100.00,Yes,-,-,"Well done, =1+1"\r\n'
    '"Participant 13","Student Three",,Submitted,,100.00,Yes,"Friday, 5 March 2027, 9:00 AM",-,\r\n'
    '"Participant 14","Student Four",,Submitted,,100.00,Yes,"Friday, 5 March 2027, 9:00 AM",-,\r\n'
    '"Participant 15","Student Five",,"No submission",,100.00,Yes,-,-,\r\n'
    '"Participant 16","=cmd|x",,"No submission",,100.00,Yes,-,-,\r\n'
)
NAMES = ["One", "Two", "Three", "Four", "Five"]


@pytest.fixture(scope="module")
def term(shared_course):
    course = shared_course
    course.config(**TERMS)
    course.write(
        "roster.csv", "id,name\n" + "".join(f"s{at},Student {name}\n" for at, name in enumerate(NAMES, 1))
    )
    course.write("adjustments.csv", "id,deadline,points,reason\n")
    course.write("worksheet.csv", WORKSHEET.encode("utf-8-sig"))
    files = {
        f"Student {name}_{at}_assignsubmission_file/a.py": STRONG for at, name in enumerate(NAMES[:4], 11)
    }
    course.take(course.download(files), "worksheet.csv")
    course.write(
        "adjustments.csv", "id,deadline,points,reason\ns4,2027-03-04,,<b>ill</b>\ns1,,-2.5,no report\n"
    )
    course.rows = course.marks()
    return course


def test_lateness_extensions_and_adjustments(term):
    keys = ("points", "earned", "penalty", "adjustment", "late", "submission")
    assert {who: tuple(row[key] for key in keys) for who, row in term.rows.items()} == {
        "s1": (77.5, 80, 0, -2.5, False, 1),
        "s2": (64, 80, 16, 0, True, 1),
        "s3": (0, 0, 0, 0, False, None),
        "s4": (72, 80, 8, 0, True, 1),
        "s5": (0, 0, 0, 0, False, None),
    }
    assert term.rows["s1"]["time"] == "2027-03-01T17:00:00+01:00"
    assert term.rows["s2"]["remark"] == "2 days late, which costs 16 points"
    assert term.rows["s3"]["reason"] == "it was handed in too late to count"


def test_moodle_gets_its_worksheet_back_and_feedback_that_agrees(term):
    said = term.ladder("grade", "cup.yaml", "--into", "worksheet.csv", "--out", "filled.csv").stderr
    assert all(part in said for part in ("were left: =cmd|x (line 7)", "out of 100.00", "5 marks"))
    filled = (term.folder / "filled.csv").read_bytes()
    rows = list(csv.DictReader(io.StringIO(filled.decode("utf-8-sig"))))
    assert [row["Grade"] for row in rows] == ["77.5", "64", "0", "72", "0", ""]
    assert [row["Feedback comments"] for row in rows[:3]] == [
        "Submission 1 was marked. It was handed in on 2027-03-01 17:00 +01:00.",
        "Well done, =1+1",
        "No submission was marked.",
    ]
    without_ours = re.sub(rb'(?<=,)[\d.]+(?=,100.00)|"[^"]*was marked[^"]*"', b"", filled)
    assert without_ours == WORKSHEET.encode("utf-8-sig")

    term.ladder("feedback", "cup.yaml", "--zip", "moodle", "--out", "feedback.zip")
    with zipfile.ZipFile(term.folder / "feedback.zip") as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    assert list(pages) == [
        f"Student {name}_{at}_assignsubmission_file_/feedback.html"
        for at, name in sorted(enumerate(NAMES[:4], 11), key=lambda one: one[1])
    ]
    for name, page in pages.items():
        row = rows[int(name.split("_")[1]) - 11]
        assert f"{row['Grade']} of 80" in page
        assert ("Submission 1" in page) == (row["Grade"] != "0")
        assert ("&lt;b&gt;ill" in page) == ("Four" in name)


@pytest.mark.slow
def test_a_german_worksheet_keeps_its_encoding_separator_and_decimal_comma(term):
    sheet = "ID;Vollständiger Name;Bewertung;Bestwertung;Bewertung kann geändert werden\n"
    sheet += "Teilnehmer/in11;Student One;{};80,00;Ja\nTeilnehmer/in12;Student Two;1,00;80,00;Nein"
    term.write("de.csv", sheet.format("").encode("cp1252"))
    assert "locked" in term.ladder("grade", "cup.yaml", "--into", "de.csv", "--out", "de.csv").stderr
    assert (term.folder / "de.csv").read_bytes() == sheet.format("77,5").encode("cp1252")
    term.write("de.csv", sheet.format("").replace("80,00", "10,00"))
    assert (
        "Moodle skips"
        in term.ladder("grade", "cup.yaml", "--into", "de.csv", "--out", "no.csv", status=2).stderr
    )
    assert not (term.folder / "no.csv").exists()


def test_canvas_gets_its_gradebook_back(term):
    sheet = 'Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),"Bot, final (8)",Final Score\n'
    sheet += ",,,,,,Manual Posting,\n    Points Possible,,,,,5.00,80.00,(read only)\n"
    sheet += (
        '"Renamed, Student",502,s2,,A,3.00,{},1\n"One, Student",501,s1,,A,,EX,2\n"Student, Test",9,,,A,,,\n'
    )
    term.write("canvas.csv", sheet.format("1.00"))
    fill = ["grade", "cup.yaml", "--into", "canvas.csv", "--out", "filled.csv"]
    assert "one of Quiz (7), Bot, final (8)" in term.ladder(*fill, "--column", "Bot", status=2).stderr
    term.ladder(*fill, "--column", "bot, final")
    assert (term.folder / "filled.csv").read_text() == sheet.format("64")


@pytest.mark.slow
def test_feedback_for_canvas_quotes_the_students_own_file_and_a_team_gets_one_page(course):
    course.config(**TERMS)
    course.write(
        "roster.csv", "id,name,team\ns1,Student 1,\ns2,Student Two,Red\ns3,Student Three,Red\ns4,Absent,\n"
    )
    course.write("adjustments.csv", "id,points,reason\ns3,-5,private matter\n")
    files = {
        "1student_LATE_501_9001_a.py": STRONG,
        "red_502_9002_a.py": STRONG,
        "Red_4_assignsubmission_file/a.py": STRONG,
    }
    course.take(course.download(files))
    assert [course.marks()["s1"][key] for key in ("points", "remark")] == [80, "late"]
    for platform, names in {
        "canvas": ["student_501_9001_feedback.html", "red_502_9002_feedback.html"],
        "moodle": ["Red_4_assignsubmission_file_/feedback.html"],
    }.items():
        assert "s4" in course.ladder("feedback", "cup.yaml", "--zip", platform, "--out", "back.zip").stderr
        archive = zipfile.ZipFile(course.folder / "back.zip")
        assert archive.namelist() == names
        assert not any(word in archive.read(names[-1]).decode() for word in ("private matter", " of 80"))


@pytest.mark.slow
def test_the_time_of_an_import(course):
    course.config(**TERMS | {"adjustments": None})
    on_time, late = course.download({"s001.py": STRONG}, "1.zip"), {"s001.py": STRONG, "s002.py": STRONG}
    course.take(on_time)
    rows = course.take(course.download(late), "--time", "2027-03-01 17:01")
    assert [(row["status"], row["late"]) for row in rows] == [("same", False), ("new", True)]
    (row,) = course.take(course.write("s002.py", bot_source()), "--time", "2027-03-04 17:01")
    assert "too late" in row["reason"]
    assert [(row["points"], row["submission"]) for row in course.marks().values()] == [(80, 1), (72, 1)]
    assert "extension" in course.ladder("entries", "restore", "cup.yaml", "s002", "2", status=1).stderr
    course.config(**TERMS | {"adjustments": None, "late": None})
    assert "since the last run: otter" in course.ladder("grade", "cup.yaml", status=1).stderr


@pytest.mark.slow
def test_gradescopes_times_put_its_downloads_in_order(course):
    course.config(**TERMS | {"adjustments": None})
    metadata = "s: {{':submitters': [{{':sid': s001}}], ':created_at': '{}'}}"
    for day, source in ((2, STRONG), (1, bot_source())):
        time = f"2027-03-0{day} 15:00:00.123456000 Z"
        course.take(course.download({"submission_metadata.yml": metadata.format(time), "s/bot.py": source}))
    assert [(row["playing"], row["late"]) for row in course.history("s001")] == [(True, True), (False, False)]


@pytest.mark.parametrize(
    ("share", "points"), [(0.2, 0), (0.5, 0), (0.6, 10), (0.8333, 33.33), (0.9, 40), (1, 40)]
)
def test_points_rise_evenly(share, points):
    (earned,) = marks_earned([Mark("coin", 0.9, 40, start=0.5)], {"coin": Score(share, 0, 1)})
    assert earned.points == points


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2027-03-01T16:00Z", "2027-03-01 16:00Z"),
        ("2027-07-01 17:00 Europe/Berlin", "2027-07-01 15:00Z"),
        ("2027-03-01 -05:00", "2027-03-01 23:59:59-05:00"),
        ("2027-03-01", "2027-03-01 23:59:59"),
        ("2027/3/2 9:00", "2027-03-02 09:00"),
        ("02.03.2027 17:00", "2027-03-02 17:00"),
        ("3/14/2027 5:00 PM", "2027-03-14 17:00"),
        ("Dienstag, 2. März 2027, 10:37", "2027-03-02 10:37"),
    ],
)
def test_times_as_people_write_them(written, meant):
    assert read_time(written, is_deadline=True) == datetime.fromisoformat(meant)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("id,deadline\ns001,03/04/2027 17:00", "the day or the month could come first"),
        ("id,deadline\ns001,2027-03-04\ns001,2027-03-05", "another deadline"),
        ("id,points\ns001,1.000", "not a number of points"),
        ("id,points\ns001,5\ns001,5", "repeats an earlier row"),
        ("id,dedline\ns001,2027-03-04", "did you mean deadline"),
        ("id,points\ns001,2,5", "more cells"),
    ],
)
def test_an_unclear_adjustment_is_refused(course, saved, message):
    course.config(**TERMS)
    course.write("adjustments.csv", saved)
    with pytest.raises(UsageError, match=message):
        read_adjustments(load_config(course.folder / "cup.yaml"))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"deadline": "2027-03-01 17:00"}, "has no time zone"),
        ({"late": {"per_day": "10%"}}, "needs a `deadline`"),
    ],
)
def test_a_deadline_must_mean_one_moment(keys, message):
    with pytest.raises(UsageError, match=message):
        load_config({"game": "thieves", **keys})


@pytest.mark.slow
def test_a_mistyped_id_among_the_adjustments_stops_the_marks(term):
    term.write("typo.csv", "id,points\ns11,5\n")
    assert (
        "no student has the id 's11'"
        in term.ladder("grade", "cup.yaml", "--set", "adjustments=typo.csv", status=2).stderr
    )


@pytest.mark.slow
def test_a_worksheet_that_was_forgotten_or_is_out_of_date_hides_no_lateness(course):
    course.config(**TERMS | {"adjustments": None})
    old = course.write("old.csv", WORKSHEET)
    new = course.write("new.csv", WORKSHEET.replace("Monday, 1 March", "Tuesday, 2 March"))
    course.take(course.download({"Student One_11_assignsubmission_file/a.py": bot_source()}), old)
    for _ in range(2):
        course.take(course.download({"Student One_11_assignsubmission_file/a.py": STRONG}), old)
    course.run()
    assert (
        "s001 was late"
        in course.ladder("grade", "cup.yaml", "--into", new, "--out", "x.csv", status=2).stderr
    )
    course.take("all.zip", new)
    assert course.marks()["s001"]["points"] == 72


@pytest.mark.slow
def test_the_same_bytes_uploaded_late_leave_the_work_on_time(course):
    course.config(**TERMS | {"adjustments": None})
    course.take(course.download({"onestudent_1_2_a.py": STRONG}))
    (row, _) = course.take(
        course.download({"onestudent_LATE_1_3_a.py": STRONG}), "--time", "2027-04-01 12:00"
    )
    assert (row["status"], row["late"]) == ("same", False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sheet", "why"),
    [
        ("id,name\ns1,Student One\n", "neither Moodle's grading worksheet nor Canvas's"),
        (WORKSHEET.replace("Maximum Grade", "Scale"), "graded on a scale"),
        (WORKSHEET.replace(",Grade,", ",Mark,"), "has no column 'Grade'"),
        (WORKSHEET.replace("Student ", "Other ").replace("Participant 1", "Participant 9"), "lists nobody"),
    ],
    ids=["a class list", "a scale", "no grade", "another class"],
)
def test_a_sheet_that_cannot_take_the_marks_is_refused(term, sheet, why):
    term.write("wrong.csv", sheet)
    assert why in term.ladder("grade", "cup.yaml", "--into", "wrong.csv", "--out", "no.csv", status=2).stderr
    assert not (term.folder / "no.csv").exists()
