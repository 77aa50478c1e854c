"""The page that `ladder combine --out` writes, and names that are wider than a phone has room for."""

import pytest
from club import COIN
from layout import PROBLEMS, follow
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 700}
WIDE_NAMES = ["W" * 16, "W" * 50, "\N{ARABIC LIGATURE BISMILLAH AR-RAHMAN AR-RAHEEM}" * 12]


@pytest.fixture(scope="module")
def season(new_club):
    """Two of its ladders have the same name."""
    club = new_club()
    club.house("thieves_greedy")
    club.config(bots=["bots/*", *({"path": str(COIN), "name": name} for name in WIDE_NAMES)], trials=0)
    club.run("--set", "name=spring", "--output", "spring")
    club.run("--set", "deals=1", "--output", "first/out")
    club.run("--output", "second/out")
    club.ladder("combine", "spring", "first/out", "second/out", "--out", "site")
    return club


def ladders_in(site):
    """Each ladder's standings page, by its address."""
    return {page.parent.name: page.read_text() for page in site.glob("*/index.html")}


def test_a_phone_shows_each_ladders_score_as_a_link(season, visit):
    page = visit(season.folder / "site")
    page.set_viewport_size(PHONE)
    links = page.locator("tbody tr", has_text="thieves_greedy").get_by_role("link")
    expect(links).to_contain_text(["spring", "cup 2", "cup 3"])
    expect(links).to_contain_text(["%"] * 3)
    follow(links.first)
    expect(page.locator("h1")).to_contain_text("thieves_greedy")
    expect(page.locator(".brand")).to_have_text("spring")


@pytest.mark.slow
def test_a_ladder_keeps_its_address_when_the_order_changes(season):
    season.ladder("combine", "second/out", "first/out", "spring", "--out", "moved")
    before = ladders_in(season.folder / "site")
    assert (len(before), ladders_in(season.folder / "moved")) == (3, before)
    season.ladder("combine", "spring", "--out", "moved")
    (kept,) = ladders_in(season.folder / "moved").items()
    assert kept in before.items()


@pytest.mark.slow
def test_a_numbered_folder_of_an_earlier_release_keeps_its_address(season):
    site = season.folder / "earlier"
    season.ladder("combine", "spring", "--out", site)
    (site / next(iter(ladders_in(site)))).rename(site / "1-spring")
    season.ladder("combine", "first/out", "spring", "--out", site)
    assert [name for name in ladders_in(site) if "spring" in name] == ["1-spring"]
    assert 'href="1-spring/index.html"' in (site / "index.html").read_text()


def test_a_wide_name_leaves_the_figures_on_a_phones_screen(season, visit):
    site = season.folder / "site"
    (spring,) = site.glob("*spring*")
    pages = [site / "index.html", *spring.glob("*.html"), *spring.glob("bots/*"), *spring.glob("matches/*")]
    page = visit(site)
    page.set_viewport_size(PHONE)
    too_wide = []
    for path in pages:
        page.goto(path.as_uri())
        too_wide += [(path.name, one) for one in page.evaluate(PROBLEMS) if "sideways" in one]
    assert too_wide == []
    page.goto((spring / "head-to-head.html").as_uri())
    assert page.locator(".heat tbody th").first.bounding_box()["width"] < 200
