"""`report --with`: the expected score along a replay, and its blunders."""

import json
import re
from functools import partial
from itertools import takewhile
from operator import is_not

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
    expect(item).to_contain_text(f"{NAME} chose to ")
    address = f"#step={worst['step']}&view={worst['seat']}&blunder=1"
    expect(item.locator("a")).to_have_attribute("href", address)
    follow(item.locator("a"))
    before = int(page.inner_text(".score-line output").strip("%"))
    expect(page.locator("#words")).to_contain_text("It was better to ")
    page.keyboard.press("ArrowRight")
    assert before - int(page.inner_text(".score-line output").strip("%")) == round(100 * worst["loss"])
    expect(page.locator("#verdict")).to_contain_text(f"{NAME} lost ")
    expect(page.locator(".move-mark")).to_have_count(0)
    # The blunder is a stop of its own between two steps, so that the move before it is still shown.
    for marks, is_the_blunder in ((2, True), (0, False)):
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#link")).to_contain_text(f"Step {worst['step']} ")
        expect(page.locator("#board .move-mark")).to_have_count(marks)
        assert ("chose to" in page.inner_text("#words")) == is_the_blunder


def reviewed_match(club, visit, values="[at / len(view.legal) for at in range(len(view.legal))]"):
    """By default, the judge likes the last legal move best."""
    club.run()
    match = json.loads(club.export("cup.yaml").splitlines()[0])
    judge = club.write("judge.py", bot_source(move_values=f"return {values}"))
    club.ladder("report", "cup.yaml", "--with", judge, "--match", match["id"])
    return match, visit(club.folder / "out/report", f"matches/{match['id']}.html")


def blunders_on(page, match):
    """Opens each, and gives the step of the record."""
    links = page.locator("#blunders a").all()
    assert links
    for link in links:
        link.dispatch_event("click")
        step = match["steps"][int(link.get_attribute("data-step"))]
        assert page.inner_text("#words").startswith(f"{match['bots'][step['seat']]} chose to ")
        assert page.locator("#scores > li").nth(step["seat"]).locator(".status").inner_text() == "to move"
        for kind in ("played", "better"):
            assert page.locator(f"#board .move-mark.{kind}").first.is_visible(), step
        yield step


def test_a_blunder_in_thieves_is_marked_on_the_cards_that_its_words_name(club, visit):
    club.coins(2)
    club.config(rules={"max_turns": 30}, deals=1)
    match, page = reviewed_match(club, visit)
    page.set_viewport_size({"width": 360, "height": 740})
    for step in blunders_on(page, match):
        played = page.inner_text("#words").partition("It was better")[0]
        marked = page.locator(".slot:has(.move-mark.played) > small").all_inner_texts()
        assert sorted(re.findall(r"#\d", played)) == sorted(re.findall(r"#\d", "".join(marked)))
        if step["move"].startswith("flip"):
            card = page.locator(".row .slot").nth(int(step["move"][-1]))
            expect(card.locator(".move-mark.played")).to_have_count(1)
    assert layout_problems(page) == {}


def test_a_blunder_in_sticky_fingers_is_shown_on_its_own_rounds_board(club, visit):
    club.coins(2)
    club.config(game="sticky-fingers", rules={"max_rounds": 6}, deals=1)
    match, page = reviewed_match(club, visit)
    page.set_viewport_size({"width": 360, "height": 740})
    for step in blunders_on(page, match):
        verb, earlier = step["move"].split()[0], takewhile(partial(is_not, step), match["steps"])
        pawns = sum(one["move"].startswith("pawn") for one in earlier)
        if verb == "pawn":
            assert page.inner_text(".stage-line > b") == f"Round {pawns // 6 + 1}, placing pawns"
            assert page.locator(".queue .pawn:not(.free)").count() == pawns % 6
        expect(page.locator(".marked").last).to_be_in_viewport()
        assert "#" not in page.inner_text("#words"), "a phone shows no number on loot"
        assert page.locator(".off-board .played").count() == (verb == "skip")
    assert layout_problems(page) == {}


def test_a_move_that_has_no_piece_stays_in_sight_on_a_short_screen(club, visit):
    club.coins(2)
    club.config(game="sticky-fingers", rules={"max_rounds": 6}, deals=1)
    match, page = reviewed_match(club, visit, "[float(move == 'skip') for move in view.legal]")
    page.set_viewport_size({"width": 360, "height": 520})
    for step in blunders_on(page, match):
        controls, mark = (page.locator(one).bounding_box() for one in (".controls", ".off-board .better"))
        assert controls["y"] + controls["height"] <= mark["y"] < 520, step


def test_a_blunder_in_a_game_with_no_art_is_given_by_its_notation(club, visit):
    club.bot("low", "return view.legal[0]")
    club.coins(1)
    club.game("rolls", deals=1)
    match, page = reviewed_match(club, visit)
    for step in blunders_on(page, match):
        assert f"chose to play “{step['move']}”. It was better to play “2”." in page.inner_text("#words")


def test_a_seat_that_forfeits_has_no_expected_score_left(club, visit):
    club.coins(2)
    club.bot("quitter", "assert view.round < 2")
    club.config(game="sticky-fingers", players=3, rules={"max_rounds": 3}, deals=1, trials=0)
    match, page = reviewed_match(club, visit, "[0.5] * len(view.legal)")
    (fault,) = match["faults"]
    score = page.locator(".score-line output").nth(fault["seat"])
    for step, shown in ((fault["step"] - 1, "50%"), (fault["step"], "0%"), (fault["step"] + 5, "0%")):
        page.fill("#scrub", str(step))
        expect(score).to_have_text(shown)


def test_it_fits_a_phone_and_gives_nothing_away_on_stage(reviewed, visit):
    club, worst = reviewed
    page = visit(club.folder / "out/report", f"matches/{worst['match']}.html#step={worst['step']}&blunder=1")
    page.set_viewport_size({"width": 360, "height": 740})
    expect(page.locator(".move-mark").first).to_be_visible()
    assert layout_problems(page) == {}
    page.click("#stage")
    expect(page.locator("#score-lines")).to_be_hidden()
    expect(page.locator("#verdict")).to_be_hidden()
    expect(page.locator(".move-mark")).to_have_count(0)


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
    assert all("no review, because it was played under other rules" in page.read_text() for page in earlier)


@pytest.mark.slow
def test_a_match_under_another_version_of_the_game_is_not_judged(club):
    club.coins(2)
    club.run()
    match = club.records()[0]["id"]
    club.sql("UPDATE terms SET value = json_set(CAST(value AS TEXT), '$.rules_version', 0)")
    broken = club.write("broken.py", bot_source(move_values="return {}"))
    refusal = club.ladder("report", "out", "--with", broken, "--match", match, status=1).stderr
    assert "played under version 0" in refusal
