"""The report in a real browser: no console error, and no request that leaves its folder."""

import re

import pytest
from club import HOSTILE_NAMES, by_bot
from layout import follow
from playwright.sync_api import expect

from ladder.core.progress import ProgressListener
from ladder.store.store import open_store
from ladder.web import kept_replays
from ladder.web.site import write_site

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
    follow(page.get_by_role("link", name="Forfeit"))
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
    expect(page.locator(".hand .back .count")).to_have_text(["2", "4", "4", "4"])


@pytest.mark.parametrize("options", [["--set", "format=self-play"], ["--stop-after", "0s"]])
def test_a_report_without_ratings_or_without_matches(visit, club, options):
    club.coins(2)
    club.run(*options)
    club.ladder("report", "out")
    for path in PAGES:
        page = visit(club, path)
        expect(page.locator("h1")).to_be_visible()
        assert ("Not final" in page.inner_text("main")) == ("--stop-after" in options)
    page = visit(club)
    if "--stop-after" in options:
        expect(page.locator("td.rank")).to_have_text(["\N{EN DASH}"] * 2)
        follow(page.locator("a.name").first)
        assert ("Rank" in page.inner_text("main"), "Not final" in page.inner_text("main")) == (False, True)
    else:
        expect(page.locator(".facts")).to_contain_text("coin0, coin1")
        expect(page.locator("#results table")).to_contain_text("Seat")
        assert "its own copies" in visit(club, "head-to-head.html").inner_text("main")


def test_a_report_never_replaces_other_files(copied):
    figure = copied.write("out/report/assets/figure.png", "mine")
    assert "move them away" in copied.ladder("report", "out", status=1).stderr
    assert figure.read_text() == "mine"


def test_a_search_finds_a_bot_or_a_pair_and_back_keeps_the_order(visit, thieves):
    page = visit(thieves)
    page.get_by_role("button", name="Bot").click()
    page.keyboard.press("/")
    page.keyboard.type("Y")
    order = page.locator("#standings tbody tr:visible .name")
    expect(order).to_have_text(["flaky", "thieves_greedy"])
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("flaky")
    expect(page.locator(".sortable tbody tr")).to_have_count(len(thieves.result["standings"]) - 1)
    page.go_back()
    page.reload()
    expect(order).to_have_text(["flaky", "thieves_greedy"])
    page = visit(thieves, "head-to-head.html")
    page.get_by_label("Find a bot").fill("greedy")
    page.get_by_label("Against").fill("coin")
    expect(page.locator("#readout")).to_contain_text("thieves_greedy against coin: 100%")


def test_space_plays_whatever_was_clicked_and_the_skip_link_keeps_the_step(visit, thieves):
    page = visit(thieves, f"{thieves.replay}#step=3")
    page.get_by_role("button", name="Step forward").click()
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_attribute("title", "Pause")
    page.keyboard.press("Space")
    step = page.input_value("#scrub")
    page.locator(".skip").press("Enter")
    expect(page).to_have_url(re.compile(f"#step={step}&"))
    expect(page.get_by_label("DDD scores 3")).to_be_visible()


def test_a_draw_by_the_turn_limit_is_explained(visit, club):
    club.coins(2)
    club.config(rules={"max_turns": 3})
    page = visit(publish(club), f"{club.replay}#step=99")
    expect(page.locator("#words")).to_contain_text("limit of 3 turns, which is a draw")


def test_a_plug_ins_grid_keeps_its_rows_and_says_who_has_which_colour(visit, connect_four):
    page = visit(connect_four, f"{connect_four.replay}#step=9")
    page.set_viewport_size({"width": 360, "height": 700})
    tops = "row => new Set([...row.children].map(cell => cell.offsetTop)).size"
    assert {row.evaluate(tops) for row in page.locator(".plain div").all()} == {1}
    assert [mark.get_attribute("class") for mark in page.locator("#scores .cell").all()] == [
        "cell red",
        "cell yellow",
    ]


@pytest.mark.slow
def test_links_last_and_any_stored_match_can_be_asked_for(club):
    club.bot("chatty", "print('first try')")
    club.coins(1)
    club.config(deals=10)
    club.run()
    club.ladder("report", "out")
    folder = club.folder / "out/report/matches"
    picked = {page.stem for page in folder.iterdir()}
    asked, other, *_ = (record["id"] for record in club.records() if record["id"] not in picked)
    done = club.ladder("report", "out", "--match", asked[:10])
    assert f"matches/{asked}.html" in done.stderr
    assert [line.rpartition("/")[2] for line in done.stdout.splitlines()] == ["index.html"]
    club.bot("chatty", "print('second try')")
    club.run()
    club.ladder("report", "out", "--match", other)
    assert {page.stem for page in folder.iterdir()} > {*picked, asked, other}
    assert "no longer counts" in (folder / f"{other}.html").read_text()
    assert [record["id"] for record in club.records("--match", other)] == [other]
    assert "first try" in club.ladder("logs", "out", "chatty", "--match", other).stdout
    club.ladder("prune", "out", "--yes")
    club.ladder("report", "out")
    assert {page.stem for page in folder.iterdir()}.isdisjoint({*picked, asked, other})


@pytest.mark.slow
def test_where_replays_are_scarce_every_card_still_leads_to_one(thieves, tmp_path, monkeypatch):
    monkeypatch.setattr(kept_replays, "_FOR_PICKS", kept_replays._Room(matches=3, steps=10_000))
    with open_store(thieves.store) as store:
        write_site(store, tmp_path, (), ProgressListener())
    cards = [
        card
        for page in tmp_path.rglob("*.html")
        for card in re.findall(r"<li><a href=\"[./]*(.*?)\"", page.read_text())
    ]
    assert set(cards) == {f"matches/{page.name}" for page in (tmp_path / "matches").iterdir()}
    assert len(set(cards)) == 3
