"""The benchmark format, `grade`, `feedback`, and what is published of a course."""

import csv
import json
import re
import sqlite3
from contextlib import closing
from random import Random

import pytest
from club import GREEDY, ROOT, bot_source, by_bot, reasons
from layout import layout_problems
from playwright.sync_api import expect

from ladder.rating.intervals import score_with_interval

SECRET = {"LADDER_SEED": "the secret of this course"}
ROSTER = """\
id,name,alias,team
007,Student Twin,badger,red
../up,Student Mate,badger,red
=1+1,Student Copy,otter,
s004,Student Flaky,stoat,
s005,Student Typo,heron,
s006,Student Absent,gecko,
s007,Student Barred,lynx,
"""
MARKS = [
    {"against": "coin", "score": "70%", "points": 40},
    {"against": "greedy", "score": 0.55, "points": 60},
]


@pytest.fixture(scope="module")
def marked(shared_course):
    course = shared_course
    course.write("roster.csv", ROSTER)
    course.write("entries/badger.py", GREEDY.read_bytes())
    course.write("entries/otter.py", b"# a comment\n" + GREEDY.read_bytes())
    course.write(
        "entries/stoat.py", bot_source("print('<b>stoat-says')\nassert view.turn < 9, 'stoat-fails'")
    )
    course.write("entries/heron/ladder-bot.yaml", "main: s005_typo.py")
    course.write("entries/heron/s005_typo.py", "import student_typo")
    course.write("entries/lynx.py", bot_source())
    format = {"kind": "benchmark", "baselines": ["coin", "greedy"]}
    keys = {"deals": 10, "trials": 0, "seed": "secret", "exclude": ["lynx"], "isolation": "process"}
    course.config(bots=["entries/*", "house/*"], format=format, marks=MARKS, **keys)
    course.result = course.run(env=SECRET)
    return course


def test_everyone_on_the_roster_gets_a_row(marked):
    graded = marked.json("grade", "cup.yaml")
    twin, mate, copy, flaky, *absent = graded["rows"]
    nameless = dict.fromkeys(("id", "bot", "source"))
    assert twin | nameless == mate | nameless == copy | nameless
    assert (twin["points"], twin["borderline"], flaky["points"], graded["warnings"]) == (40, True, 0, [])
    lost = marked.records("--bot", "badger", "--against", "greedy", "--result", "lost")
    drawn = marked.records("--bot", "badger", "--against", "greedy", "--result", "drawn")
    assert twin["scores"]["greedy"] == pytest.approx(1 - (len(lost) + len(drawn) / 2) / 20)
    for row, why in zip(
        absent, ["no module named 'student_typo'", "nothing was entered", "disqualified"], strict=True
    ):
        assert (row["points"], row["scores"]["coin"], why in row["reason"]) == (0, 0, True)
    assert by_bot(marked.result)["badger"]["rank"] == by_bot(marked.result)["otter"]["rank"]


def test_the_csv_keeps_ids_and_runs_no_formula(marked):
    rows = list(csv.DictReader(marked.ladder("grade", "cup.yaml", "--format", "csv").stdout.splitlines()))
    assert [(row["id"], row["points"]) for row in rows[:3]] == [
        ("007", "40"),
        ("../up", "40"),
        ("'=1+1", "40"),
    ]


def test_nothing_published_names_a_student(marked):
    marked.ladder("report", "out")
    assert "heron" in reasons(marked.result)
    for file in (marked.store, *(marked.folder / "out/report").rglob("*.html")):
        assert not re.search(rb"(?i)s005|student|typo", file.read_bytes()), file
    assert "s005_typo.py" in marked.log("heron")


def test_feedback_holds_a_students_own_and_nobody_elses(marked):
    for _ in range(2):
        marked.ladder("feedback", "cup.yaml", "--out", "sent")
    texts = {
        folder.name: "".join(file.read_text() for file in folder.rglob("*") if file.is_file())
        for folder in (marked.folder / "sent").iterdir()
    }
    assert (len(texts), (marked.folder / "up").exists()) == (7, False)
    private = {
        "stoat-says": "s004",
        "stoat-fails": "s004",
        "stoat": "s004",
        "s005": "s005",
        "student_typo": "s005",
    }
    for secret, owner in private.items():
        assert [name for name, text in texts.items() if secret in text] == [owner]
    assert not any(
        word in text for text in texts.values() for word in ("Student ", SECRET["LADDER_SEED"], "<b>stoat")
    )
    assert all(part in texts["s004"] for part in ("Traceback", "Longest move", "1.0 s", "Forfeit"))
    assert [file.name for file in (marked.folder / "sent/s004").iterdir()] == ["index.html"]
    assert "Limit for a move" in texts["s005"]
    match, seat = re.search(r"replay FILE.html (\w+) --bot mine.py --seat (\d)", texts["007"]).groups()
    replay = marked.ladder("replay", "sent/007/index.html", match, "--bot", GREEDY, "--seat", seat)
    assert "makes the same" in replay.stdout
    assert ("40 of 100" in texts["007"], "nothing was entered" in texts["s006"]) == (True, True)
    marked.write("mine/007/notes.txt", "")
    assert "not feedback" in marked.ladder("feedback", "cup.yaml", "--out", "mine", status=2).stderr
    assert "published" in marked.ladder("feedback", "cup.yaml", "--out", "out/report/x", status=2).stderr


@pytest.mark.slow
def test_where_students_meet_feedback_has_nothing_of_the_rivals_log(course):
    for name in ("badger", "otter"):
        course.write(
            f"entries/{name}.py", bot_source(f"print('{name}-says')\nassert view.turn < 9, '{name}-fails'")
        )
    course.config(format="round-robin", trials=0, bots="entries/*")
    course.run()
    course.ladder("feedback", "cup.yaml", "--out", "sent")
    text = "".join(page.read_text() for page in (course.folder / "sent/s001").rglob("*.html"))
    assert [word in text for word in ("badger-says", "badger-fails", "otter")] == [True] * 3
    assert not any(word in text for word in ("otter-says", "otter-fails", "s002"))
    assert "where the bots are" in course.ladder("feedback", "cup.yaml", "--out", "entries", status=2).stderr


def test_feedback_opens_offline(marked, visit, tmp_path):
    marked.ladder("feedback", "cup.yaml", "--out", tmp_path)
    page = visit(tmp_path / "s004")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for go_back in (page.go_back, page.locator(".brand").click):
        page.wait_for_load_state()
        page.click(".matches a")
        expect(page.locator("#words")).to_have_text("The match begins.")
        page.click("#last")
        expect(page.locator("#words")).to_contain_text("wins")
        assert layout_problems(page) == {}
        go_back()
        expect(page.locator("h1")).to_have_text("Feedback for s004")


@pytest.mark.slow
def test_the_noisiest_bots_feedback_is_under_2_mb_and_names_the_limit_for_a_match(course):
    noisy = "print('\\x01\\U000e0001<' * 3000)\nassert view.turn < 9, '\\U000e0001' * 9000"
    course.write("entries/badger.py", bot_source(noisy))
    course.write("entries/otter.py", bot_source("while time.process_time() < 1e9: pass"))
    course.config(deals=15, trials=0, limits={"match": "50ms"})
    course.run()
    course.ladder("feedback", "cup.yaml", "--out", "sent")
    assert 200_000 < (course.folder / "sent/s001/index.html").stat().st_size < 2_000_000
    assert "used up limits.match (0.05 s)" in (course.folder / "sent/s002/index.html").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_equal_files_get_equal_results_and_no_process_meets_a_deal_twice(course, players):
    remembers = "seen.append((self.rng.getstate(), self.seat))\nassert seen.count(seen[-1]) == 1"
    source = bot_source(top="seen = []", init=remembers)
    course.write("entries/badger.py", source)
    course.write("entries/otter.py", f"# edited\n{source}")
    course.config(game="sticky-fingers", players=players, rules={"max_rounds": 3}, roster=None, workers=2)
    result = course.run()
    assert (sorted(by_bot(result)), result["forfeits"]) == (["badger", "coin", "otter"], {})
    played = {
        bot: sorted(
            (one["deal_id"], one["bots"].index(bot), one["scores"]) for one in course.records("--bot", bot)
        )
        for bot in ("badger", "otter")
    }
    assert played["badger"] == played["otter"]
    assert len({(deal, seat) for deal, seat, _ in played["otter"]}) == 2 * players
    one, other = course.json("grade", "cup.yaml")["rows"]
    assert (one["id"], one["scores"]) == ("badger", other["scores"])
    if players == 4:
        assert [row["bot"] for row in course.json("combine", "out")["standings"] if "#" in row["bot"]] == []
        for command in ("verify out", "report out", "standings out --by opponent", "logs out coin"):
            course.ladder(*command.split())


@pytest.mark.slow
def test_no_marks_until_the_run_is_finished_and_warnings_after_changes(course):
    course.write("entries/badger.py", bot_source())
    course.config(marks=MARKS[:1])
    assert "ladder run" in course.ladder("grade", "cup.yaml", status=2).stderr
    course.run("--stop-after", "0s")
    refused = course.ladder("grade", "cup.yaml", "--format", "csv", status=1)
    assert (refused.stdout, "unfinished" in refused.stderr) == ("", True)
    course.run()
    assert "another `deals`" in course.ladder("grade", "cup.yaml", "--set", "deals=3", status=1).stderr
    assert "`exclude`" in course.ladder("grade", "cup.yaml", "--set", "exclude=[badger]", status=1).stderr
    assert "`exclude`" in course.ladder("grade", "cup.yaml", "--set", "exclude=[s001]", status=1).stderr
    (warning,) = course.json("grade", "cup.yaml")["warnings"]
    assert "`seed: 0`, so a bot could know the deals" in warning
    course.write("entries/badger.py", bot_source("1"))
    course.write("entries/s002.py", bot_source())
    assert "since the last run: badger, s002;" in course.ladder("grade", "cup.yaml", status=1).stderr
    course.write(
        "entries/elsewhere.py", bot_source().replace("(Bot):", "(Bot):\n    games = ['sticky-fingers']")
    )
    course.write("entries/unclear/ladder-bot.yaml", "runs: nothing")
    roster = (course.folder / "roster.csv").rename(course.folder / "away.csv")
    course.run()
    roster.rename(course.folder / "roster.csv")
    assert "nobody's on the roster: unclear;" in course.ladder("grade", "cup.yaml", status=1).stderr
    course.ladder("entries", "withdraw", "cup.yaml", "unclear")
    course.run()
    assert "are published: s002" in course.ladder("grade", "cup.yaml").stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"marks": [{"against": "coin", "score": 90, "points": 1}]}, "90% or 0.9"),
        ({"marks": [{"against": "con", "score": 1, "points": 1}]}, "did you mean coin?"),
        ({"marks": [{"against": "coin", "score": 1}]}, "marks.points: is missing"),
        ({"format": "benchmark"}, "format.baselines: is missing"),
        ({"exclude": ["coin"]}, "the baseline coin cannot play"),
    ],
)
def test_mistakes_in_a_courses_config(course, keys, message):
    course.write("entries/badger.py", bot_source())
    course.write("entries/otter.py", bot_source())
    course.config(**keys)
    assert message in course.refusal()


@pytest.mark.slow
def test_a_replay_under_a_students_own_name_goes_with_the_entry(course):
    entry = course.write("entries/s001.py", bot_source())
    for _ in range(2):
        course.run()
        course.ladder("report", "out")
        entry = entry.rename(entry.with_name("badger.py"))
    assert not any("s001" in page.read_text() for page in (course.folder / "out/report").rglob("*.html"))


@pytest.mark.slow
def test_a_run_clears_a_files_name_from_an_old_store(copied):
    ((stored,),) = copied.sql("SELECT value FROM meta WHERE key = 'manifest'")
    reason = "a_students_name.py, line 1: invalid syntax"
    manifest = json.loads(stored) | {"excluded": [{"bot": "badger", "kind": "load", "reason": reason}]}
    with closing(sqlite3.connect(copied.store)) as db:
        db.execute("UPDATE meta SET value = ? WHERE key = 'manifest'", [json.dumps(manifest)])
        db.executescript(
            f"PRAGMA secure_delete = OFF; CREATE TABLE old AS SELECT '{reason * 9000}'; DROP TABLE old"
        )
    copied.coins(2)
    copied.write("a_students_name.py", "oops oops")
    copied.config(bots=["bots/*", {"path": "a_students_name.py", "name": "badger"}])
    assert reasons(copied.run()) == {"badger": "badger.py, line 1: invalid syntax"}
    assert b"a_students_name" not in copied.store.read_bytes()
    copied.ladder("verify", "out")


@pytest.mark.slow
@pytest.mark.parametrize("deals", [3, 10, 50])
@pytest.mark.parametrize("chance", [0.5, 0.8, 0.97])
def test_a_scores_interval_covers(deals, chance):
    """Half of the deals decide both of their matches alike."""
    rng, covered = Random(1), 0
    for _ in range(1000):
        pairs = [(rng.random() < chance, rng.random() < chance, rng.random() < 0.5) for _ in range(deals)]
        _, low, high = score_with_interval(
            [one if alike else (one + other) / 2 for one, other, alike in pairs]
        )
        covered += low <= chance <= high
    assert covered >= 930


@pytest.mark.slow
def test_the_table_shows_each_score_with_its_interval(marked):
    table = marked.ladder("grade", "cup.yaml").stdout
    assert re.search(
        r"^007 +badger +1 +40 +[\d.]+% \(\d+-\d+\) +[\d.]+% \(\d+-\d+\) +borderline", table, re.M
    )


@pytest.mark.slow
def test_under_inits_marks_the_template_earns_0_the_tutorial_40_and_practice_nothing(club):
    club.ladder("init", "--course", ".")
    club.write("roster.csv", "id\ntemplate\ntutorial\nabsent\n")
    club.ladder("new", "template", "--game", "thieves")
    tutorial = re.findall(
        r'title="mine.py"\n(.*?)```', (ROOT / "docs/authors/tutorial.md").read_text(), re.S
    )[-1]
    club.ladder("import", club.write("absent.py", tutorial), "--to", "configs/practice.yaml")
    club.write("final/tutorial.py", tutorial)
    (club.folder / "template.py").rename(club.folder / "final/template.py")
    marked = ["configs/marked.yaml", "--set", "deals=20", "--set", "seed=0"]
    club.ladder("run", *marked)
    assert [row["points"] for row in club.json("grade", *marked)["rows"]] == [0, 40, 0]
