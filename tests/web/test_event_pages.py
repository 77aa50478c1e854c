"""Brackets, Swiss rounds, the projector and combined tables; and every page's layout."""

import pytest
from club import GREEDY
from layout import PROBLEMS, follow, layout_problems
from playwright.sync_api import expect

NAMES = [
    "山田\u3000太郎",
    "student_0042_wip",
    "search_with_a_long_name:c=0.5,depth=3",
    "search_with_a_long_name:c=0.5,depth=4",
    "x" * 40 + "1" + "x" * 40,
    "x" * 40 + "2" + "x" * 40,
]


@pytest.fixture(scope="module")
def event(new_club):
    club = new_club()
    club.coins(1)
    bots = ["bots/*", *({"path": str(GREEDY), "name": name} for name in NAMES)]
    club.config(bots=bots, format="knockout", isolation="process", trials=0)
    club.result = club.run()
    for format in ("round-robin", "swiss"):
        club.swiss = club.run("--set", f"format={format}", "--output", "swiss")
    club.ladder("combine", "swiss", "out", "--out", "site")
    club.ladder("report", "swiss")
    club.ladder("report", "out")
    return club


def test_every_page_fits_at_every_width(visit, event):
    problems = {}
    for root in (index.parent for index in (event.folder / "site").rglob("index.html")):
        for page in (
            *root.glob("*.html"),
            *sorted(root.glob("bots/*"))[::2],
            *sorted(root.glob("matches/*"))[:2],
        ):
            problems |= layout_problems(visit(root, f"{page.relative_to(root)}#revealed=99&step=12"))
    assert problems == {}


def test_the_layout_check_can_fail(visit, event):
    page = visit(event.folder / "out/report")
    page.add_style_tag(
        content=".name { word-break: break-all; white-space: normal } h1 { margin: 0 -99rem -3rem 0 }"
    )
    page.add_style_tag(content="tbody th { max-width: 2rem }")
    found = page.evaluate(PROBLEMS)
    assert all(any(word in one for one in found) for word in ("sideways", "breaks", "overlaps"))


def test_headings_of_the_heat_map_differ_and_stand_upright(visit, event):
    headings = visit(event.folder / "swiss/report", "head-to-head.html").locator("thead th span")
    assert len(set(headings.all_text_contents())) == 7
    assert headings.first.evaluate("node => getComputedStyle(node).rotate") == "none"


def test_a_phone_shows_the_score_that_sets_the_rank(visit, event):
    event.run("--set", "format=round-robin", "--output", "league")
    event.ladder("report", "league")
    page = visit(event.folder / "league/report")
    assert layout_problems(page) == {}
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.get_by_role("button", name="Score")).to_be_visible()


def test_the_pages_show_every_table_of_every_round(visit, event):
    for folder, result in (("out/report", event.result), ("swiss/report", event.swiss)):
        page = visit(event.folder / folder, "rounds.html")
        for number, tables in enumerate(result["rounds"], 1):
            for at, table in enumerate(tables, 1):
                box = page.locator(f"#table-{number}-{at}")
                assert box.locator(".name").all_text_contents() == table["bots"]
                assert [float(text.split()[0]) for text in box.locator("b").all_text_contents()] == table[
                    "points"
                ]
        follow(box.locator(".watch a").first)
        assert set(page.locator("#scores .name").all_text_contents()) == set(table["bots"])


def test_the_projector_gives_nothing_away(visit, event):
    page = visit(event.folder / "out/report", "projector.html")
    tables = [table for tables in event.result["rounds"] for table in tables]
    final = page.locator("#table-3-1")
    for revealed in range(len(tables)):
        assert len([text for text in page.locator("#screen b").all_text_contents() if text]) == 2 * revealed
        assert final.locator(".name").count() == max(0, revealed - len(tables) + 3)
        expect(page.locator(".champion")).to_have_count(0)
        if revealed < len(tables) - 1:
            page.keyboard.press("Space")
    final.locator(".watch a").first.click()
    match = page.frame_locator("iframe")
    expect(match.locator("#link")).to_have_text("Step 1")
    expect(match.locator("#scrub")).to_be_hidden()
    expect(match.locator("#stage")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator("iframe")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".champion")).to_contain_text(tables[-1]["through"][0])


def test_the_combined_page_leads_to_each_ladder(visit, event):
    page, overall = visit(event.folder / "site"), event.json("combine", "swiss", "out")
    assert page.locator("tbody .name").all_text_contents() == [row["bot"] for row in overall["standings"]]
    page.locator("tbody a:visible").first.click()
    expect(page.locator("h1")).to_contain_text(overall["standings"][0]["bot"])
