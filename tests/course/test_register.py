"""`entries` and `backup`: nothing that was handed in is lost, and nothing is marked by a guess."""

import json
import re
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from club import GREEDY, Club, bot_source, by_bot, wait_until

ONE, TWO, STRONG = bot_source("'one'"), bot_source("'two'"), GREEDY.read_text()
MARKS = [{"against": "coin", "score": 0.75, "points": 100}]


def column(rows, key):
    return [row[key] for row in rows]


def test_each_submission_is_kept_and_can_be_restored_or_withdrawn(course):
    course.take(course.download({"s001/agent.py": ONE, "s001/report.pdf": "%PDF"}))
    course.write("entries/badger/agent.py", TWO)
    first, by_hand = course.history("s001")
    assert (first["playing"], by_hand["playing"], by_hand["source"]) == (False, True, "entries/badger")
    assert zipfile.ZipFile(first["file"]).read("report.pdf") == b"%PDF"
    course.ladder("entries", "withdraw", "cup.yaml", "badger")
    assert (course.entries(), column(course.listed(), "status")) == ({}, ["withdrawn", "missing"])
    course.ladder("entries", "restore", "cup.yaml", "S001", "1")
    assert course.entries()["badger/agent.py"] == ONE
    assert "no submission 3" in course.ladder("entries", "restore", "cup.yaml", "s001", "3", status=2).stderr


def test_what_is_unmatched_holds_up_the_marks_until_it_is_settled(course):
    course.config(marks=MARKS)
    files = {"New Name_7_assignsubmission_file/bot.py": STRONG, "stray.py": ONE, "s002.py": ONE}
    assert column(course.take(course.download(files)), "status") == [
        "missing",
        "new",
        "unmatched",
        "unmatched",
    ]
    course.run()
    assert "New Name_7, stray.py" in course.ladder("grade", "cup.yaml", status=1).stderr
    course.ladder("entries", "assign", "cup.yaml", "New Name_7", "s001")
    course.ladder("entries", "assign", "cup.yaml", "stray.py", "--nobody")
    files["New Name_7_assignsubmission_file/bot.py"] += "# mended"
    assert column(course.take(course.download(files)), "status") == ["changed", "same"]
    row = course.marks()["s001"]
    assert (row["points"], row["submission"], row["source"]) == (100, 2, "New Name_7")


@pytest.mark.slow
def test_an_unmatched_file_can_also_be_renamed_and_keeps_its_lateness(course):
    course.take(course.download({"stranger_LATE_1_2_bot.py": ONE}))
    course.take(course.write("s001.py", ONE))
    assert [(row["status"], row["late"]) for row in course.listed()] == [("plays", True), ("missing", False)]


@pytest.mark.slow
def test_two_repositories_of_one_student_wait_for_a_choice(course):
    course.write("roster.csv", "id,login,alias\ns001,one,badger\ns002,two,otter\n")
    source = course.download({"hw1-one/bot.py": ONE, "hw1-one-1/bot.py": TWO, "hw1-two-1/bot.py": TWO})
    clash, _ = course.take(source)
    assert "(1: hw1-one, 2: hw1-one-1)" in clash["reason"]
    assert (course.entries(), course.listed()[0]["status"]) == ({"otter.py": TWO}, "unclear")
    course.ladder("entries", "restore", "cup.yaml", "s001", "2")
    assert column(course.take(source), "status") == ["same", "same"]
    assert course.entries()["badger.py"] == TWO


@pytest.mark.slow
def test_a_student_who_leaves_stops_playing_and_one_who_returns_has_lost_nothing(course):
    source = course.download({"s001.py": ONE, "s002.py": TWO})
    course.take(source)
    whole = course.write("roster.csv", "id\ns001\ns002\n").read_text()
    course.write("roster.csv", "id\ns001\n")
    course.take(course.write("s001.py", ONE))
    assert set(by_bot(course.run())) == {"badger", "coin"}
    assert "otter (s002)" in course.ladder("grade", "cup.yaml", status=1).stderr
    course.write("roster.csv", whole)
    assert column(course.listed(), "status") == ["plays", "plays"]
    assert course.marks()["s002"]["submission"] == 1
    course.write("roster.csv", "id\ns001\n")
    course.ladder("entries", "withdraw", "cup.yaml", "s002")
    course.take(source)
    assert list(course.marks()) == ["s001"]


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["entries", "second"])
def test_a_second_assignment_takes_nothing_from_the_first(course, folder):
    course.write("roster.csv", "id,name\ns001,Student One\n")
    course.config(marks=MARKS, output="out2", bots=[f"{folder}/*", "house/coin.py"])
    shutil.copy(course.folder / "cup.yaml", course.folder / "hw2.yaml")
    course.config(marks=MARKS)
    course.take(course.download({"onestudent_1_2_bot.py": STRONG}))
    first = course.marks()["s001"]
    course.ladder("import", course.download({"onestudent_LATE_1_3_bot.py": "def ("}), "--to", "hw2.yaml")
    assert (first["points"], course.marks()["s001"]) == (100, first)
    (second,) = course.listed("hw2.yaml")
    assert (second["bot"], second["status"], second["late"]) == (first["bot"], "broken", True)


@pytest.mark.slow
def test_emptying_the_folder_by_hand_takes_the_bots_out_and_loses_none(course):
    source = course.download({"s001.py": ONE, "s002.py": TWO})
    course.take(source)
    shutil.rmtree(course.folder / "entries")
    course.take(course.write("s001.py", ONE))
    assert (course.entries(), column(course.listed(), "status")) == (
        {"badger.py": ONE},
        ["plays", "withdrawn"],
    )
    assert len(course.history("s002")) == 1


@pytest.mark.slow
def test_an_entry_that_cannot_be_read_is_set_aside_and_not_deleted(course):
    course.write("entries/badger/bot.py", ONE)
    (course.folder / "entries/badger/link").symlink_to("bot.py")
    course.take(course.write("s001.py", TWO))
    assert course.entries() == {"badger.py": TWO}
    assert [one.read_text() for one in course.folder.glob(".entries-register/set-aside/*/badger/bot.py")] == [
        ONE
    ]


@pytest.mark.slow
def test_an_id_stands_for_its_bot_and_a_backup_has_both(course):
    course.take(course.download({"s001.py": bot_source("print('hello')"), "s002.py": TWO}))
    course.config(exclude=["s002"])
    assert [one["bot"] for one in course.run()["excluded"]] == ["otter"]
    assert "hello" in course.log("s001")
    assert len(course.json("matches", "cup.yaml", "--bot", "s001")["matches"]) == 4
    course.ladder("backup", "cup.yaml", "--out", "backup.zip")
    saved = zipfile.ZipFile(course.folder / "backup.zip").namelist()
    assert {"cup.yaml", "entries/badger.py", ".entries-register/register.db", "out/ladder.db"} < set(saved)


@pytest.mark.slow
def test_git_ignores_the_register(course):
    course.take(course.write("s001.py", ONE))
    subprocess.run("git init -q . && git add -A", shell=True, cwd=course.folder, check=True)
    listed = subprocess.check_output(["git", "ls-files"], cwd=course.folder, text=True)
    assert ("entries/badger.py" in listed, "register" in listed) == (True, False)


@pytest.mark.slow
def test_a_backup_made_during_a_run_goes_on(course, tmp_path_factory):
    course.config(seed=None, deals=40, marks=MARKS)
    course.take(course.download({"s001.py": bot_source("time.sleep(0.003)")}))
    with course.start() as running:
        wait_until(course.stored)
        course.ladder("backup", "cup.yaml", "--out", "backup.zip")
        running.communicate()
    copy = Club(tmp_path_factory.mktemp("elsewhere"))
    zipfile.ZipFile(course.folder / "backup.zip").extractall(copy.folder)
    assert 0 < copy.stored() <= 80
    assert copy.run()["played"] < 80
    assert copy.export() == course.export()
    assert copy.json("grade", "cup.yaml") == json.loads(course.ladder("grade", "cup.yaml", "--json").stdout)
    assert (course.folder / "backup.zip").stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_teams_that_change_later_move_no_work_until_they_are_applied(course):
    course.take(course.download({"s001.py": ONE, "s002.py": TWO}))
    course.write("roster.csv", "id,team\ns001,Red\ns002,Red\n")
    assert column(course.take(course.write("s002.py", STRONG)), "status") == ["unmatched"]
    assert column(course.listed(), "bot") == ["badger", "otter", None]
    course.ladder("entries", "regroup", "cup.yaml")
    assert column(course.take("s002.py"), "bot") == ["badger", "badger"]
    assert (course.entries(), course.json("entries", "list", "cup.yaml")["warnings"]) == (
        {"badger.py": STRONG},
        [],
    )


@pytest.mark.slow
def test_a_submission_that_went_to_the_wrong_student_can_be_moved(course):
    course.take(course.write("s001.py", ONE))
    course.take(course.download({"Renamed_12_assignsubmission_file/bot.py": TWO}))
    for who in ("s001", "s002"):
        course.ladder("entries", "assign", "cup.yaml", "Renamed_12", who)
    assert course.entries() == {"badger.py": ONE, "otter.py": TWO}
    assert column(course.take("all.zip"), "status") == ["missing", "same"]
    course.run()
    course.ladder("feedback", "cup.yaml", "--zip", "moodle", "--out", "back.zip")
    page = zipfile.ZipFile(course.folder / "back.zip").read("Renamed_12_assignsubmission_file_/feedback.html")
    assert (b"s002" in page, b"s001" in page) == (True, False)


@pytest.mark.slow
def test_unmatched_files_of_one_name_stay_apart_and_replace_nothing_newer(course):
    for folder, source in (("a", ONE), ("b", TWO)):
        course.take(course.write(f"{folder}/agent.py", source))
    course.take(course.write("s001.py", STRONG))
    (course.folder / "cup.yaml").rename(course.folder / "renamed.yaml")
    course.ladder("import", "s001.py", "--to", "renamed.yaml")
    for source, who in (("agent.py", "s001"), ("agent.py#2", "s002")):
        course.ladder("entries", "assign", "renamed.yaml", source, who)
    assert course.entries() == {"badger.py": STRONG, "otter.py": TWO}


@pytest.mark.slow
def test_canvas_numbers_put_its_downloads_in_order_and_a_student_may_go_back(course):
    for attachment, source, playing in ((20, ONE, ONE), (10, STRONG, ONE), (30, TWO, TWO), (40, ONE, ONE)):
        course.take(course.download({f"onestudent_1_{attachment}_bot.py": source}))
        assert course.entries() == {"badger.py": playing}


@pytest.mark.slow
def test_configs_that_list_two_folders_in_opposite_orders_do_not_deadlock(course):
    for name, globs in (("one", ["a/*", "b/*"]), ("two", ["b/*", "a/*"])):
        course.write(f"{globs[0][0]}/{name}.py", ONE)
        course.write(f"{name}.yaml", json.dumps({"game": "thieves", "roster": "roster.csv", "bots": globs}))
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(course.listed, ["one.yaml", "two.yaml"] * 10))


def refusal(course, *arguments, status=2):
    return course.ladder("entries", arguments[0], "cup.yaml", *arguments[1:], status=status).stderr


@pytest.mark.slow
def test_an_entry_under_a_students_id_gets_an_alias_with_their_next_submission(course):
    course.write("roster.csv", "id\ns001\n")
    course.write("entries/s001.py", ONE)
    assert column(course.listed(), "bot") == ["s001"]
    (row,) = course.take(course.write("s001.py", TWO))
    assert row["bot"] != "s001" and course.entries() == {f"{row['bot']}.py": TWO}
    assert column(course.history("s001"), "playing") == [False, True]


@pytest.mark.slow
def test_aliases_that_only_the_roster_had_are_not_made_up_again(course):
    course.write("roster.csv", "id\ns001\n")
    course.write("entries/agile_alpaca.py", ONE)
    said = course.ladder("import", course.write("s001.py", TWO), "--to", "cup.yaml", status=2).stderr
    assert "put its column `alias` back" in said and course.entries() == {"agile_alpaca.py": ONE}


@pytest.mark.slow
def test_a_stray_entry_or_a_dismissed_file_can_be_given_to_a_student(course):
    course.write("entries/stray.py", ONE)
    download = course.download({"Nobody Known_99_assignsubmission_file/bot.py": TWO})
    (source,) = (row["source"] for row in course.take(download) if row["status"] == "unmatched")
    assert "did you mean stray?" in refusal(course, "assign", "strey", "s001")
    assert "nobody's on the roster" in refusal(course, "assign", source, "stray")
    course.ladder("entries", "assign", "cup.yaml", "stray", "s001")
    course.ladder("entries", "assign", "cup.yaml", source, "--nobody")
    assert course.entries() == {"badger.py": ONE}
    course.ladder("entries", "assign", "cup.yaml", source, "s002")
    assert course.entries() == {"badger.py": ONE, "otter.py": TWO}


@pytest.mark.slow
def test_in_a_club_a_submission_can_be_moved_to_a_new_name(course):
    course.config(roster=None)
    course.take(course.write("first.py", ONE))
    assert "will not do" in refusal(course, "assign", "first.py", "../up")
    assert "config's own bots" in refusal(course, "assign", "first.py", "coin")
    course.ladder("entries", "assign", "cup.yaml", "first.py", "second")
    assert course.entries() == {"second.py": ONE}
    assert column(course.history("first"), "reason") == ["it was found not to be theirs"]
    assert "not to be theirs" in refusal(course, "restore", "first", 1, status=1)


@pytest.mark.slow
def test_the_list_says_who_has_nothing_that_counts_and_what_cannot_be_done(course):
    course.config(deadline="2027-03-01 17:00 UTC", late={"at_most": "1 day"})
    course.take(course.write("s001.py", ONE), "--time", "2027-03-05 09:00")
    table = course.ladder("entries", "list", "cup.yaml").stdout
    assert re.search(r"s001 +badger +- +too-late +s001.py.*\n(.*\n)?s002 +otter +- +missing", table)
    assert "did you mean s001?" in refusal(course, "withdraw", "s0001")
    assert "name it under `exclude`" in refusal(course, "withdraw", "coin")
    assert "nothing to withdraw" in refusal(course, "withdraw", "s002")


@pytest.mark.slow
def test_nobody_is_told_that_they_entered_nothing_while_a_submission_is_unmatched(course):
    files = {"Student One_11_assignsubmission_file/a.py": ONE, "New Name_12_assignsubmission_file/a.py": TWO}
    course.take(course.download(files))
    course.run()
    assert "get no new page" in course.ladder("feedback", "cup.yaml", "--out", "pages").stderr
    assert [one.name for one in (course.folder / "pages").iterdir()] == ["s001"]
