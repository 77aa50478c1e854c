"""`report --with`: the expected score along a replay, and its blunders."""

import pytest
from club import BOTS, COIN, HOSTILE_NAMES, bot_source
from layout import follow, layout_problems
from playwright.sync_api import expect

SOLVER = BOTS / "thieves_solver"
NAME = HOSTILE_NAMES[0]


@pytest.fixture(scope="module")
def reviewed(new_club):
    """With the costliest of one bot's blunders."""
    club = new_club()
    club.config(bots=[str(BOTS / "thieves_greedy.py"), {"path": str(COIN), "name": NAME}])
    club.run()
    worst = club.json("review", "out", "--bot", NAME, "--with", SOLVER)["blunders"][0]
    club.ladder("report", "out", "--with", SOLVER, "--match", worst["match"])
    return club, worst


def test_a_replay_marks_what_review_found(reviewed, visit):
    club, worst = reviewed
    found = club.json("review", "out", "--bot", NAME, "--with", SOLVER, "--match", worst["match"])["blunders"]
    page = visit(club.folder / "out/report", f"matches/{worst['match']}.html")
    expect(page.locator(".score-line")).to_have_count(2)
    page.select_option("#viewer", str(worst["seat"]))
    expect(page.locator(".score-line")).to_have_count(1)
    expect(page.locator(".blunder-mark")).to_have_count(sum(one["loss"] >= 0.05 for one in found))
    item = page.locator("#blunders li", has_text=f"Step {worst['step']}:")
    expect(item).to_contain_text(f"{NAME} played {worst['played']}, where {worst['best']} was better")
    expect(item.locator("a")).to_have_attribute("href", f"#step={worst['step']}&view={worst['seat']}")
    follow(item.locator("a"))
    before = int(page.inner_text(".score-line output").strip("%"))
    expect(page.locator("#verdict")).to_contain_text(f"{worst['best']} is better")
    page.keyboard.press("ArrowRight")
    assert before - int(page.inner_text(".score-line output").strip("%")) == round(100 * worst["loss"])


def test_it_fits_a_phone_and_gives_nothing_away_on_stage(reviewed, visit):
    club, worst = reviewed
    page = visit(club.folder / "out/report", f"matches/{worst['match']}.html#step={worst['step'] + 1}")
    page.set_viewport_size({"width": 360, "height": 740})
    assert layout_problems(page) == {}
    page.click("#stage")
    expect(page.locator("#score-lines")).to_be_hidden()
    expect(page.locator("#verdict")).to_be_hidden()


def test_a_judge_that_fails_leaves_the_last_report_whole(reviewed):
    club, worst = reviewed
    broken = club.write("broken.py", bot_source(move_values="return {}"))
    assert "has no key" in club.ladder("report", "out", "--with", broken, status=1).stderr
    assert "score-lines" in (club.folder / f"out/report/matches/{worst['match']}.html").read_text()


@pytest.mark.slow
def test_a_kept_replay_under_other_rules_is_not_judged(club):
    club.coins(2)
    club.run()
    club.ladder("report", "out")
    earlier = set((club.folder / "out/report/matches").iterdir())
    club.run("--set", "rules.target=3")
    club.ladder("report", "out", "--with", SOLVER)
    pages = set((club.folder / "out/report/matches").iterdir())
    assert {page for page in pages if "score-lines" in page.read_text()} == pages - earlier != set()


@pytest.mark.slow
def test_a_match_under_another_version_of_the_game_is_not_judged(club):
    club.coins(2)
    club.run()
    match = club.records()[0]["id"]
    club.sql("UPDATE terms SET value = json_set(CAST(value AS TEXT), '$.rules_version', 0)")
    broken = club.write("broken.py", bot_source(move_values="return {}"))
    refusal = club.ladder("report", "out", "--with", broken, "--match", match, status=1).stderr
    assert "played under version 0" in refusal
