"""`ladder serve`, over HTTP and in a browser."""

import json
import os
import re
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from random import Random
from urllib.parse import urlsplit

import psutil
import pytest
from club import BOTS, HOSTILE_NAMES, LADDER, bot_source, needs_sandbox, wait_until
from layout import follow, layout_problems
from playwright.sync_api import expect

from ladder.config.load import load_config
from ladder.core.progress import ProgressListener
from ladder.runtime import machine
from ladder.runtime.build.build_folder import temporary_work_folders
from ladder.web import browser_player, lobby
from ladder.web.guard import Refused

SECRET = "a secret that is never served"
ANOTHER_EDITION = {"edition": "with the same standings", "matches": 0, "planned": 0, "words": ""}


class Server:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip().removesuffix("/")
        assert self.url.startswith("http://127.0.0.1:"), process.stderr.read()

    def ask(self, path, body=None, **headers):
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=60)
        headers = {"Content-Type": "application/json"} | {
            key.replace("_", "-"): value for key, value in headers.items()
        }
        connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
        with connection.getresponse() as response:
            answer = response.status, response.read().decode()
        connection.close()
        return answer

    def json(self, path, body=None):
        status, text = self.ask(path, body)
        assert status == 200, text
        return json.loads(text)

    def begin(self, *rivals, seat=0):
        return "/" + self.json("/play", {"rivals": rivals, "seat": seat})["page"].removesuffix(".html")

    def turn(self, match):
        """The match's state, once the person is asked or it is over."""
        return wait_until(
            lambda: ((state := self.json(f"{match}/state.json"))["legal"] or state["ranks"]) and state
        )


@contextmanager
def serving(club, where="cup.yaml", *more):
    command, pipe = [*LADDER, "serve", where, "--port", "0", *more], subprocess.PIPE
    env = club.env | {"LADDER_SEED": SECRET}
    with psutil.Popen(command, cwd=club.folder, env=env, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.send_signal(signal.SIGTERM)
            said = process.communicate(timeout=60)[1]
    assert "Traceback" not in said, said


@pytest.fixture(scope="module")
def served(new_club):
    club = new_club()
    club.coins(1)
    club.bot("chatty", "print('a private line')")
    club.write("bots/typo.py", "import a_private_name")
    hostile = {"path": "bots/coin0.py", "name": HOSTILE_NAMES[-1]}
    club.config(bots=["bots/*", hostile], deals=12, seed="secret", isolation="process", roster="away.csv")
    club.run(env={"LADDER_SEED": SECRET})
    with serving(club) as server:
        server.club = club
        yield server


def ids_on(server, path):
    status, page = server.ask(path)
    assert status == 200
    return re.findall(r'href="/matches/(\w+).html"', page)


def test_every_match_is_listed_and_has_a_replay(served):
    listed = ids_on(served, "/matches.html") + ids_on(served, "/matches.html?page=2")
    assert listed == [record["id"] for record in served.club.records()]
    assert {served.ask(f"/matches/{one}.html")[0] for one in listed} == {200}
    lost = served.club.records("--bot", "chatty", "--against", "coin0", "--result", "lost")
    assert ids_on(served, "/matches.html?bot=chatty&against=coin0&result=lost") == [one["id"] for one in lost]
    assert ids_on(served, "/matches.html?page=99999999999999999999") == listed[60:]
    for query in ("bot=nobody", "result=won", "bot=coin0&against=coin0"):
        assert ids_on(served, f"/matches.html?{query}") == []


def test_it_serves_nothing_private(served):
    for path in (
        "/private/logs.db",
        "/ladder.db",
        "/assets/../templates/page.html",
        "/assets/%2e%2e/site.py",
        "/matches/0.x",
    ):
        assert served.ask(path)[0] == 404
    seen, waiting = set(), ["/"]
    while waiting:
        status, page = served.ask(waiting.pop())
        assert (status, re.search(f"a.private|{SECRET}", page)) == (200, None)
        links = set(re.findall(r'(?:href|src)="(/[^"#]+)"', page)) - seen
        seen |= links
        waiting += links
    assert {"/play.html", "/fairness.html"} < seen
    with socket.socket() as other_address, pytest.raises(ConnectionRefusedError):
        other_address.connect(("127.0.0.2", urlsplit(served.url).port))


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "another.example"},
        {"Origin": "http://another.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site", "Sec_Fetch_Dest": "iframe"},
    ],
)
def test_another_sites_page_is_refused(served, headers):
    assert served.ask("/", **headers)[0] == served.ask("/play", {"rivals": ["coin0"]}, **headers)[0] == 403


def test_a_link_from_another_site_is_followed_but_its_form_is_not(served):
    assert served.ask("/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document")[0] == 200
    assert served.ask("/play", {"rivals": ["coin0"]}, Content_Type="text/plain")[0] == 403


@pytest.mark.slow
def test_it_follows_a_store_that_was_there_before_it_and_outlives_a_damaged_one(club):
    club.coins(2)
    club.run()
    with serving(club, "out") as server:
        club.run("--set", "deals=3")
        wait_until(lambda: len(ids_on(server, "/matches.html")) == 6)
        whole = club.store.read_bytes()
        club.store.write_bytes(b"not a store")
        wait_until(lambda: "cannot be read" in server.json("/status.json")["words"])
        assert len(ids_on(server, "/matches.html")) == 6
        club.store.write_bytes(whole)
        wait_until(lambda: not server.json("/status.json")["words"])


def test_a_match_that_nobody_plays_or_watches_ends(club, monkeypatch):
    club.coins(1)
    monkeypatch.setattr(lobby, "_MOST_IN_PLAY", 1)
    monkeypatch.setattr(lobby, "_UNWATCHED_SECONDS", 0)
    room = lobby.Lobby(load_config(club.folder / "cup.yaml"), ProgressListener())
    first = room.find(room.begin("one", ["coin0"], 0, None))
    wait_until(lambda: first.state(0)["legal"])
    monkeypatch.setattr(browser_player, "IDLE_MINUTES", 0.001)
    second = room.find(room.begin("another", ["coin0"], 0, None))
    second.thread.join(60)
    for match, why in ((first, "was left"), (second, "without a move")):
        with pytest.raises(Refused, match=why):
            match.state(0)


@pytest.mark.slow
def test_a_port_that_is_taken_is_named(served):
    port = urlsplit(served.url).port
    assert "another --port" in served.club.ladder("serve", "out", "--port", port, status=2).stderr


def test_a_person_is_sent_only_their_own_seats_view_and_every_move_is_checked(club):
    club.house("sticky_greedy")
    club.bot("flaky", "assert view.round < 3, 'a private reason'")
    club.config(game="sticky-fingers", players=3, rules={"max_rounds": 6})
    with serving(club) as server:
        for wrong in ({"rivals": ["flaky"]}, {"rivals": ["flaky", "bots/flaky.py"]}, {"rivals": 3}):
            assert server.ask("/play", wrong)[0] == 400
        match, rng = server.begin("sticky_greedy", "flaky", seat=1), Random(1)
        while (state := server.turn(match))["legal"]:
            step, move = len(state["steps"]) - 1, rng.choice(state["legal"])["notation"]
            assert server.ask(f"{match}/move", {"step": step, "move": "resign"})[0] == 409
            server.json(f"{match}/move", {"step": step, "move": move})
            assert server.ask(f"{match}/move", {"step": step, "move": move})[0] == 409
    assert ([fault["seat"] for fault in state["faults"]], state["ranks"][2]) == ([2], 3)
    assert not re.search("hidden|private|seed", json.dumps(state))
    for step in state["steps"][1:]:
        view, event = step["view"], step["event"]
        assert len(view["hand"]) == view["hand_sizes"][1]
        known = {loot for loot, value in enumerate(view["values"]) if value is not None}
        assert known <= {*view["goods"][1], *view["revealed"]}
        assert event["seat"] == 1 or not event["drawn"]


@pytest.mark.slow
def test_matches_in_play_are_bounded_and_leave_no_process(club):
    club.coins(1)
    with serving(club) as server:
        matches = [server.begin("coin0") for _ in range(8)]
        assert server.ask("/play", {"rivals": ["coin0"]})[0] == 429
        for match in matches:
            server.turn(match)
            server.json(f"{match}/leave", {"": ""})
        wait_until(lambda: not server.process.children())
        assert server.ask(f"{matches[0]}/state.json")[0] == 410
        server.turn(server.begin("coin0"))
        assert server.process.children()
    club.assert_nothing_is_left()


@pytest.mark.slow
@needs_sandbox
def test_a_rival_is_sandboxed_and_one_that_cannot_load_gives_no_reason_away(club):
    club.bot("spy", f"open({str(club.folder / 'spied')!r}, 'w')")
    club.write("bots/typo.py", "import a_private_name")
    with serving(club) as server:
        state = server.turn(server.begin("spy", seat=1))
        assert (state["ranks"], state["legal"], (club.folder / "spied").exists()) == ([2, 1], [], False)
        match = server.begin("typo")
        wait_until(lambda: server.ask(f"{match}/state.json")[0] == 410)
        assert "private" not in server.ask(f"{match}/state.json")[1]


def test_the_standings_and_the_progress_follow_a_run(club, visit):
    club.bot("slow", "time.sleep(0.003)")
    club.coins(1)
    club.config(deals=60)
    with serving(club) as server:
        page = visit(server.url, "")
        expect(page.locator("main")).to_contain_text("No run has been stored yet")
        with club.start() as runner:
            expect(page.locator("#progress")).to_contain_text("of 120 matches played", timeout=60_000)
            page.get_by_label("Find a bot").fill("slow")
            assert runner.wait(120) == 0
        expect(page.locator("#standings tbody tr:visible")).to_contain_text("120", timeout=30_000)
        expect(page.locator("#progress")).to_be_hidden()
        expect(page.locator("main")).not_to_contain_text("Not final")
        club.run("--fresh", "--set", "deals=2")
        expect(page.locator(".facts")).to_contain_text("Matches4", timeout=30_000)
        page.close()
    assert not (club.folder / "out/ladder.db-wal").exists()


def test_an_open_page_keeps_the_focus_or_says_that_it_is_out_of_date(club, visit):
    club.coins(3)
    club.run()
    with serving(club) as server:
        standings, other = visit(server.url, ""), visit(server.url, "head-to-head.html")
        standings.get_by_role("button", name="Bot").click()
        for deals, role, name in ((3, "button", "Won"), (4, "link", "coin1")):
            standings.get_by_role(role, name=name).focus()
            club.run("--set", f"deals={deals}")
            expect(standings.locator(".facts")).to_contain_text(f"Matches{6 * deals}", timeout=30_000)
            expect(standings.get_by_role(role, name=name)).to_be_focused()
        standings.route("**/status.json", lambda route: route.fulfill(json=ANOTHER_EDITION))
        standings.evaluate("new Promise((resolve) => addEventListener('renewed', resolve))")
        expect(standings.get_by_role("link", name="coin1")).to_be_focused()
        follow(other.get_by_role("button", name="Show them"))
        expect(other.locator("main")).not_to_contain_text("newer results")

        club.run("--set", "deals=5", "--stop-after", "0s")
        fairness = visit(server.url, "fairness.html")
        wait_until(lambda: "This page is from the first 24 of 30 matches" in fairness.reload().text())
        for page in (standings, other, fairness):
            page.close()


def test_a_page_tells_of_a_silent_server_only_while_that_lasts(served, browser):
    with closing(browser.new_context()) as context:
        page = context.new_page()
        page.goto(f"{served.url}/fairness.html")
        context.set_offline(True)
        expect(page.locator("#progress")).to_contain_text("not answering", timeout=30_000)
        context.set_offline(False)
        expect(page.locator("#progress")).to_be_hidden(timeout=30_000)


def test_start_begins_one_match_and_ends_another_only_after_saying_so(served, visit):
    page, forgotten, begun = visit(served.url, "play.html"), visit(served.url, "play.html"), []
    page.on("request", lambda request: request.url.endswith("/play") and begun.append(request))
    with page.expect_navigation():
        page.get_by_role("button", name="Start").evaluate("button => { button.click(); button.click(); }")
    first = urlsplit(page.url).path.removesuffix(".html")
    assert len(begun) == 1
    wanted = {"data": {"rivals": ["coin0"]}}
    assert forgotten.request.post(f"{served.url}/play", **wanted).status == 409
    page.go_back()
    follow(page.get_by_role("link", name="Go back to it"))
    assert first in page.url and served.turn(first)["legal"]
    page.go_back()
    follow(page.get_by_role("button", name="End it, and start another"))
    assert served.ask(f"{first}/state.json")[0] == 410
    page.close()


def test_a_class_can_keep_its_connections_open(served):
    with ExitStack() as stack:
        for _ in range(600):
            connection = stack.enter_context(closing(HTTPConnection(urlsplit(served.url).netloc, timeout=15)))
            connection.request("GET", "/status.json")
            assert "edition" in connection.getresponse().read().decode()


@pytest.mark.parametrize(
    "keys",
    [
        {"game": "thieves", "rules": {"target": 2, "max_turns": 40}},
        {"game": "sticky-fingers", "players": 5, "rules": {"max_rounds": 4}},
        {"game": "connect-four"},
        {"game": "openspiel:leduc_poker"},
        {"game": "openspiel:goofspiel(num_cards=4)"},
    ],
    ids=lambda keys: keys["game"],
)
def test_a_person_plays_a_whole_match_by_clicking(club, visit, plug_in, keys):
    club.env |= plug_in
    club.coins(1)
    club.config(**keys)
    rng = Random(0)
    with serving(club) as server:
        page = visit(server.url, "play.html")
        page.emulate_media(reduced_motion="reduce")
        assert layout_problems(page) == {}
        page.get_by_role("button", name="Start").click()
        prompt = page.locator("#choices b")
        expect(prompt).to_have_text("Your move.", timeout=60_000)
        assert layout_problems(page) == {}
        while prompt.inner_text() == "Your move.":
            pieces = page.locator("#board .offered").all()
            assert pieces or keys["game"] not in ("thieves", "sticky-fingers")
            if pieces:
                rng.choice(pieces).click()
            if not pieces or page.locator(".selected").count():
                rng.choice(
                    [one for one in page.locator("#choices button").all() if one.inner_text() != "Pass"]
                ).click()
        expect(page.locator("#words")).to_contain_text("the final score is")
        page.close()


def test_a_person_is_not_told_of_moves_that_the_game_hides(club, visit):
    club.bot("first", "return view.legal[0]")
    club.config(game="openspiel:phantom_ttt")
    with serving(club) as server:
        page, told = visit(server.url, "play.html"), []
        page.emulate_media(reduced_motion="reduce")
        page.on("response", lambda one: "state.json" in one.url and told.append(one))
        page.get_by_role("button", name="Start").click()
        # The bot then tries this square in vain, and takes the next.
        page.get_by_role("button", name="x(0,0)").click(timeout=60_000)
        expect(page.locator("#words")).to_contain_text("The others have moved")
        steps = [step for one in told for step in one.json()["steps"]]
        assert [step["event"] for step in steps] == [None, {"seat": 0, "move": "x(0,0)"}, None]
        assert page.locator("#board pre").inner_text().startswith("x..\n...\n...")
        page.close()


def test_the_list_of_matches_filters_in_a_browser(served, visit):
    page = visit(served.url, "matches.html")
    assert layout_problems(page) == {}
    page.get_by_label("Bot").select_option(index=3)
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".matches li")).to_have_count(48)
    page.locator(".matches a").first.click()
    expect(page.locator("#words")).to_have_text("The match begins.")


@pytest.mark.parametrize("where", ["cup.yaml", "out"])
def test_with_a_judge_every_replay_has_its_expected_scores(club, visit, where):
    club.coins(2)
    club.run()
    with serving(club, where, "--with", BOTS / "thieves_solver") as server:
        for match in club.records():
            page = visit(server.url, f"matches/{match['id']}.html#step=9999")
            expect(page.locator(".score-line output")).to_have_text(
                ["100%" if rank == 1 else "0%" for rank in match["ranks"]]
            )
        assert server.ask("/matches/0000000000.html")[0] == 404


@pytest.mark.slow
def test_a_replay_is_served_though_its_judge_fails(club):
    club.coins(2)
    club.run()
    broken = club.write("broken.py", bot_source(move_values="raise ValueError('its own words')"))
    with serving(club, "out", "--with", broken) as server:
        status, page = server.ask(f"/matches/{club.records()[0]['id']}.html")
        assert (status, "score-lines" in page) == (200, False)
        assert "This replay has no review, because broken failed while judging it." in page
        assert "its own words" not in page
        assert any("move_values failed" in server.process.stderr.readline() for _ in range(2))
    assert (
        "no move_values"
        in club.ladder("serve", "out", "--port", 0, "--with", "bots/coin0.py", status=2).stderr
    )


def test_a_person_can_leave_their_match(served):
    match = served.begin("coin0", seat=0)
    assert "Your match of thieves" in served.ask(f"{match}.html")[1]
    served.json(f"{match}/leave", {})
    assert served.ask(f"{match}/state.json")[0] == 410


def test_a_replay_is_served_with_its_judges_lines(served):
    judge = served.club.write("judge.py", bot_source(move_values="return dict.fromkeys(view.legal, 0.5)"))
    with serving(served.club, "out", "--with", judge) as server:
        page = server.ask(f"/matches/{ids_on(server, '/matches.html')[0]}.html")[1]
    assert "as judge judges it" in page


@pytest.mark.parametrize("use", [lambda _: temporary_work_folders().__enter__(), machine.sandbox_can_read])
def test_leaving_just_as_a_temporary_folder_is_made_leaves_none(use, tmp_path, monkeypatch):
    """The thread that hears of it runs, and interrupts, when the main one is in a system call."""
    make = os.mkdir

    def interrupted(*arguments):
        make(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(os, "mkdir", interrupted)
    with pytest.raises(KeyboardInterrupt):
        use(tmp_path)
    assert os.listdir(tmp_path) == []


@pytest.mark.slow
def test_a_match_cannot_begin_once_the_game_has_been_edited(club):
    club.coins(1)
    club.game("rolls")
    with serving(club) as server:
        club.game("rolls", "randrange(6)", "randrange(8)")
        state = f"{server.begin('coin0')}/state.json"
        wait_until(lambda: server.ask(state)[0] == 410)
        assert "could not be started" in server.ask(state)[1]
