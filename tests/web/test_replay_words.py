"""What a replay and a list of matches say, and where their links lead."""

import re

import pytest
from playwright.sync_api import expect
from test_serve import serving


@pytest.fixture(scope="module")
def three(new_club):
    """Where both bots that fail are seated, the second failure stops the match."""
    club = new_club()
    club.house("sticky_greedy")
    club.coins(2)
    club.bot("early", "assert view.round < 2")
    club.bot("late", "assert view.round < 3")
    club.config(game="sticky-fingers", players=3, deals=1, trials=0, rules={"max_rounds": 5})
    club.run()
    club.match = next(record for record in club.records() if len(record["faults"]) == 2)
    club.ladder("report", "out", "--match", club.match["id"])
    return club


@pytest.fixture
def replay(three, visit):
    return visit(three.folder / "out/report", f"matches/{three.match['id']}.html")


def test_a_stand_in_is_named_only_where_one_played(replay):
    first, second = replay.locator("#forfeits .notice").all_inner_texts()
    assert re.fullmatch(r"early forfeits .* A stand-in plays its seat on, at random\.", first)
    assert re.fullmatch(r"late forfeits .* whatever its score\. The match stops there\.", second)


def test_after_a_seat_is_chosen_the_arrow_keys_still_step(replay):
    replay.focus("#viewer")
    replay.keyboard.press("ArrowDown")
    replay.keyboard.press("ArrowDown")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        replay.keyboard.press(key)
    assert (replay.input_value("#viewer"), replay.input_value("#scrub")) == ("1", "2")


@pytest.mark.parametrize("link", [".forfeit-mark", "#forfeits a"])
def test_a_link_to_a_forfeit_keeps_the_view_in_another_tab(three, replay, link):
    replay.select_option("#viewer", "2")
    with replay.context.expect_page() as opened:
        replay.locator(link).first.click(modifiers=["ControlOrMeta"])
    expect(opened.value.locator("#scrub")).to_have_value(str(three.match["faults"][0]["step"]))
    expect(opened.value.locator("#viewer")).to_have_value("2")


def test_a_card_says_won_only_of_a_match_that_the_bot_won(three, visit):
    expected = []
    for record in three.records("--bot", "coin0", "--against", "early", "--result", "won"):
        is_winner = record["ranks"].count(1) == record["ranks"][record["bots"].index("coin0")] == 1
        expected.append(f"{'Won' if is_winner else 'Ahead of early'} {record['id'][:8]}")
    assert {heading.split()[0] for heading in expected} == {"Won", "Ahead"}
    with serving(three, "out") as server:
        page = visit(server.url, "matches.html?bot=coin0&against=early&result=won")
        assert page.locator(".matches strong").all_inner_texts() == expected
        page.close()
