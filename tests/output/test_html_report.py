"""The report in a real browser: no console error, and no request that leaves its folder."""

import re

import pytest
from club import HOSTILE_NAMES, by_bot
from playwright.sync_api import expect

PAGES = ["index.html", "head-to-head.html", "fairness.html", "replays.html"]


@pytest.fixture
def visit(visit):
    return lambda club, path="index.html": visit(club.folder / "out/report", path)


def publish(club):
    """With a replay of the shortest match that nobody forfeited."""
    club.result = club.run()
    played_out = [record for record in club.records("--steps") if not record["faults"]]
    club.match = min(played_out, key=lambda record: len(record["steps"]))
    club.replay = f"matches/{club.match['id']}.html"
    club.ladder("report", "out", "--match", club.match["id"][:12])
    return club


@pytest.fixture(scope="module")
def thieves(new_club):
    club = new_club()
    club.house("coin")
    club.bot("flaky", "assert view.turn < 30")
    club.write("bots/typo.py", "oops oops")
    hostile = [{"path": "bots/coin.py", "name": name} for name in HOSTILE_NAMES]
    club.config(name="<i>cup", bots=["bots/*", *hostile], deals=1)
    club.run("--set", "trials=0")
    club.house("thieves_greedy")
    club.bot("flaky", "assert self.seat == 0")
    return publish(club)


@pytest.fixture(scope="module")
def sticky(new_club):
    club = new_club()
    club.house("sticky_greedy")
    club.coins(4)
    club.config(game="sticky-fingers", players=5, deals=1, rules={"preset": "boxed", "max_rounds": 2})
    return publish(club)


@pytest.fixture(scope="module")
def connect_four(new_club, plug_in):
    club = new_club()
    club.env |= plug_in
    club.coins(2)
    club.config(game="connect-four")
    return publish(club)


def test_the_standings_sort_by_mouse_and_by_keyboard(visit, thieves):
    page, rows = visit(thieves), thieves.result["standings"]
    ranks = page.locator("#standings td.rank")
    expect(ranks).to_have_text([str(row["rank"]) for row in rows])
    page.get_by_role("button", name="#").click()
    expect(ranks).to_have_text([str(row["rank"]) for row in reversed(rows)])
    page.get_by_role("button", name="Forfeits").press("Enter")
    expect(page.locator("#standings tbody th").first).to_contain_text("flaky")
    for words in ("excluded: load", "changed", "new", "max turns", thieves.result["isolation"]):
        expect(page.locator("main")).to_contain_text(words)


def test_links_lead_from_a_bot_to_its_history_and_its_forfeit(visit, thieves):
    page = visit(thieves)
    page.get_by_role("link", name="flaky").first.click()
    expect(page.locator(".facts")).to_contain_text(f"{by_bot(thieves.result)['flaky']['forfeits']} error")
    expect(page.locator(".career circle.new")).to_have_count(2)
    page.get_by_role("link", name="Forfeit").click()
    page.get_by_role("button", name="Last step").click()
    expect(page.locator("#words")).to_contain_text("flaky forfeits (error)")


def test_every_link_leads_to_a_file_of_the_report(thieves):
    folder = thieves.folder / "out/report"
    pages = list(folder.rglob("*.html"))
    assert len(pages) > len(PAGES) + len(thieves.result["standings"])
    for page in pages:
        for link in re.findall(r'(?:href|src)="([^"#]+)"', page.read_text()):
            assert (page.parent / link).resolve().relative_to(folder).name
            assert (page.parent / link).is_file()


def test_hostile_names_stay_text_and_every_page_fits_a_phone(visit, thieves):
    page, name = visit(thieves), HOSTILE_NAMES[0]
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_contain_text(name)
    own = page.url
    page.locator(".matches a").first.click()
    expect(page.locator("#scores")).to_contain_text(name)
    for url in (page.url, own, *(own.partition("bots/")[0] + path for path in PAGES)):
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, url
        expect(page.locator(".brand")).to_have_text("<i>cup")


def test_the_heat_map_gives_counts_by_keyboard(visit, thieves):
    page = visit(thieves, "head-to-head.html")
    page.locator(".heat").press("ArrowRight")
    first, second = (row["bot"] for row in thieves.result["standings"][:2])
    met = [record for record in thieves.records("--bot", first) if second in record["bots"]]
    ahead = sum(record["ranks"][record["bots"].index(second)] == 2 for record in met)
    expect(page.locator("#readout")).to_contain_text(f"({ahead} ahead, 0 tied, {len(met) - ahead} behind)")


@pytest.mark.parametrize("game", ["thieves", "sticky", "connect_four"])
def test_a_replay_steps_to_its_recorded_final_score(visit, game, request):
    club = request.getfixturevalue(game)
    page, steps = visit(club, club.replay), club.match["steps"]
    for step in steps:
        page.keyboard.press("ArrowRight")
        assert page.locator(".score").all_text_contents() == list(map(str, step["scores"]))
    final = "\N{EN DASH}".join(map(str, club.match["scores"]))
    expect(page.locator("#words")).to_contain_text(f"the final score is {final}")
    expect(page.locator("#link")).to_have_text(f"Step {len(steps)} of {len(steps)}")


def test_play_pause_scrub_and_a_link_to_a_step(visit, thieves):
    page = visit(thieves, f"{thieves.replay}#step=3")
    expect(page.locator("#scrub")).to_have_value("3")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#scrub")).not_to_have_value("3")
    page.get_by_role("button", name="Pause").click()
    scoring = next(at for at, step in enumerate(thieves.match["steps"], 1) if any(step["scores"]))
    page.locator("#scrub").fill(str(scoring))
    expect(page).to_have_url(re.compile(f"#step={scoring}&view=all$"))
    assert page.locator(".row .lit").count() >= 3


def test_one_seats_view_hides_what_it_may_not_know(visit, thieves, sticky):
    page = visit(thieves, thieves.replay)
    expect(page.locator(".under")).to_contain_text([card[1] for card in thieves.match["chance"]["cards"]])
    page.locator("#viewer").select_option("0")
    expect(page.locator(".under")).to_have_text(["?"] * 6)
    page = visit(sticky, sticky.replay)
    expect(page.locator(".hand .back")).to_have_count(0)
    page.locator("#viewer").select_option("1")
    expect(page.locator(".hand .back")).to_have_count(2 + 4 + 4 + 4)


@pytest.mark.parametrize("options", [["--set", "format=self-play"], ["--stop-after", "0s"]])
def test_a_report_without_ratings_or_without_matches(visit, club, options):
    club.coins(2)
    club.run(*options)
    club.ladder("report", "out")
    for path in PAGES:
        expect(visit(club, path).locator("h1")).to_be_visible()


def test_a_report_never_replaces_other_files(copied):
    figure = copied.write("out/report/assets/figure.png", "mine")
    assert "move them away" in copied.ladder("report", "out", status=1).stderr
    assert figure.read_text() == "mine"
