"""What the standings and the heat map say of a bot that is looked for, or that has not played."""

import pytest
from club import by_bot
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def report(new_club):
    club = new_club()
    club.house("thieves_greedy")
    for name in ("ant", "ant_2", "bee", "bee_2"):
        club.bot(name)
    club.write("bots/ant_typo.py", "oops oops")
    club.config(deals=1, trials=0)
    club.run()
    club.ladder("report", "out")
    return club.folder / "out/report"


def test_in_a_stopped_run_nobody_moves_for_a_bot_that_has_not_played(club, visit):
    club.house("thieves_greedy")
    club.coins(3)
    club.config(deals=4, trials=0)
    first, second, *_ = club.run()["standings"]
    assert first["bot"] == "thieves_greedy"
    club.bot("thieves_greedy")
    stopped = club.run("--stop-after", "0s")
    assert by_bot(stopped)["thieves_greedy"]["matches"] == 0
    assert stopped["movement"]["thieves_greedy"] == {"status": "changed", "places": 0}
    assert stopped["movement"][second["bot"]]["places"] <= 0
    (line,) = (one for one in club.ladder("standings", "out").stdout.splitlines() if "greedy" in one)
    assert line.split()[-1] == "changed"
    club.ladder("report", "out")
    row = visit(club.folder / "out/report").locator("#standings tr", has_text="thieves_greedy")
    expect(row).to_contain_text("changed")
    expect(row.locator(".move")).to_have_count(0)


def test_a_knockout_moves_a_bot_that_it_left_out_but_not_one_that_is_waiting(club):
    club.coins(5)
    club.config(format="knockout", trials=0)
    before = by_bot(club.run())
    waiting = club.run("--set", "rules.target=2", "--stop-after", "0s")
    assert {moved["places"] for moved in waiting["movement"].values()} == {0}
    smaller = club.run("--set", "format={kind: knockout, size: 2}")
    places = {bot: before[bot]["rank"] - row["rank"] for bot, row in by_bot(smaller).items()}
    assert any(places[bot] for bot, row in by_bot(smaller).items() if not row["matches"])
    assert {bot: moved["places"] for bot, moved in smaller["movement"].items()} == places


@pytest.mark.parametrize(
    ("path", "box"),
    [("index.html", "Find a bot"), ("head-to-head.html", "Find a bot"), ("head-to-head.html", "Against")],
)
def test_a_search_for_an_excluded_bot_says_that_it_is_excluded(report, visit, path, box):
    page = visit(report, path)
    told, denied = page.get_by_text("ant_typo is excluded"), page.get_by_text("No bot has such a name")
    expect(told).to_be_hidden()
    page.get_by_label(box).fill("TYPO")
    expect(told).to_be_visible()
    expect(denied).to_be_hidden()
    page.get_by_label(box).fill("wasp")
    expect(told).to_be_hidden()
    expect(denied).to_be_visible()


def test_the_heat_map_prefers_an_exact_name(report, visit):
    page = visit(report, "head-to-head.html")
    page.get_by_label("Find a bot").fill("Ant")
    page.get_by_label("Against").fill("bee")
    expect(page.locator("#readout")).to_contain_text("ant against bee:")
    page.reload()
    expect(page.locator("#readout")).to_contain_text("ant against bee:")


@pytest.mark.parametrize("key", ["Enter", "ArrowDown"])
def test_the_arrow_keys_move_among_the_cells_that_a_search_leaves(report, visit, key):
    page = visit(report, "head-to-head.html")
    page.get_by_label("Find a bot").fill("an")
    page.get_by_label("Against").fill("be")
    page.keyboard.press(key)
    rows, columns = (
        page.locator(one).all_inner_texts() for one in ("tbody .name:visible", "thead th:visible")
    )
    for arrow, row, column in (
        ("Up", 0, 0),
        ("Right", 0, 1),
        ("Down", 1, 1),
        ("Right", 1, 1),
        ("Left", 1, 0),
    ):
        page.keyboard.press(f"Arrow{arrow}")
        expect(page.locator("#readout")).to_contain_text(f"{rows[row]} against {columns[column]}:")
