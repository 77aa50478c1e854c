"""On a hosted ladder, nobody reaches what is another's."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from club import bot_source, needs_sandbox, wait_until
from hosted import BROKEN, Visitor, hostable, hosting, invite, version

from ladder.config.load import load_config
from ladder.web.hosted.app import HostedViews

pytestmark = needs_sandbox

ROSTER = "id,name\nstudent01,Roster Name1\nstudent02,Roster Name2\nstudent03,Roster Name3\n"
MARKUP = "<script>alert(1)</script>"
OWN = bot_source(f"print('a private line {MARKUP}')", top="# a private comment")
OPEN = [
    "/", "/fairness.html", "/assets/site.css", "/status.json", "/matches.html", "/matches/ID.html",
    "/kit.zip", "/enter", "/join",
]  # fmt: skip
READS = [
    "/me.html", "/me/status.json", "/me/log.txt", "/me/uploads/1.zip", "/play.html", "/play/KEY.html",
    "/play/KEY/state.json", "/api/submissions", "/api/submissions/1", "/api/logs",
]  # fmt: skip
FORMS = ["/me/upload", "/me/restore", "/me/withdraw"]
WRITES = [*FORMS, "/api/submissions", "/play", "/play/KEY/move", "/play/KEY/leave"]
ENTRANCES = ["/enter", "/join", "/sign-out"]


@pytest.fixture(scope="module")
def host(new_club):
    """student01 has a bot, a broken upload and a match in play. The link of student03 is revoked."""
    club = new_club()
    club.write("roster.csv", ROSTER)
    hostable(club, roster="roster.csv")
    links = invite(club)
    with hosting(club) as host:
        host.links = links
        host.owner, host.rival, host.revoked = (both_ways(host, link) for link in links.values())
        invite(club, "student03")
        script = host.script(links["student01"])
        script.hand_in(OWN, "a private name.py")
        script.hand_in(BROKEN)
        host.await_matches(4)
        host.match = re.search(r"matches/(\w+)\.html", host.stranger.get("/matches.html").text)[1]
        host.key = host.owner.post("/play", json={"rivals": ["coin0"]}).json()["page"][5:-5]
        wait_until(lambda: host.owner.get(f"/play/{host.key}/state.json").json()["legal"])
        host.before = state_of_the_owner(host)
        yield host


def both_ways(host, link):
    visitor = host.signed_in(link)
    visitor.headers["Authorization"] = f"Bearer {link['token']}"
    visitor.form_token = re.search(r'csrf_token"[^>]* value="([^"]+)', visitor.get("/me.html").text)[1]
    return visitor


def state_of_the_owner(host):
    return [host.owner.get(path).json() for path in ("/api/submissions", f"/play/{host.key}/state.json")]


def get(host, visitor, path, **options):
    return visitor.get(path.replace("KEY", host.key).replace("ID", host.match), **options)


def post(host, visitor, path, form_token=None, **options):
    """A request that would be carried out, if it were the owner's."""
    if path.startswith("/play"):
        legal = host.before[1]["legal"][0]["notation"]
        options["json"] = {"rivals": ["coin0"], "replaces": host.key, "step": 0, "move": legal}
    else:
        form_token = getattr(visitor, "form_token", "") if form_token is None else form_token
        options["data"] = {"csrf_token": form_token, "number": 1, "link": host.links["student02"]["link"]}
        options["files"] = {"file": ("mine.py", version(9))}
    return visitor.post(path.replace("KEY", host.key), **options)


def test_these_tests_know_every_route(host):
    config = load_config(host.club.folder / "cup.yaml")
    routes = HostedViews(config, (None, None, None), None, None, "", None).make_app("127.0.0.1").url_map
    asked = [("GET", path) for path in OPEN + READS] + [("POST", path) for path in WRITES + ENTRANCES]
    reached = {
        (routes.bind("").match(path, method, return_rule=True)[0].rule, method) for method, path in asked
    }
    assert reached == {
        (rule.rule, method) for rule in routes.iter_rules() for method in rule.methods - {"HEAD", "OPTIONS"}
    }


@pytest.mark.parametrize("who", ["stranger", "revoked"])
def test_without_a_valid_token_only_the_open_pages_answer(host, who):
    visitor = getattr(host, who)
    assert {path: get(host, visitor, path).status_code for path in OPEN} == dict.fromkeys(OPEN, 200)
    assert {path: get(host, visitor, path).status_code for path in READS} == dict.fromkeys(READS, 401)
    assert {path: post(host, visitor, path).status_code for path in WRITES} == dict.fromkeys(WRITES, 401)
    assert state_of_the_owner(host) == host.before


def test_the_api_takes_no_cookie_and_the_pages_no_header(host):
    assert host.signed_in(host.links["student01"]).get("/api/logs").status_code == 401
    assert host.script(host.links["student01"]).get("/me.html").status_code == 401


@pytest.mark.parametrize("header", [("Origin", "https://another.example"), ("Sec-Fetch-Site", "cross-site")])
def test_another_sites_page_gets_nothing_even_with_the_owners_cookie(host, header):
    headers = dict([header])
    assert {get(host, host.owner, path, headers=headers).status_code for path in OPEN + READS} == {403}
    assert {post(host, host.owner, path, headers=headers).status_code for path in WRITES + ENTRANCES} == {403}
    assert state_of_the_owner(host) == host.before


def test_a_form_needs_the_hidden_field_of_its_own_session(host):
    for token in ("", host.rival.form_token):
        for path in (*FORMS, "/enter", "/sign-out"):
            assert post(host, host.owner, path, token).status_code == 400
    assert state_of_the_owner(host) == host.before


def test_a_rivals_link_does_not_quietly_take_over_a_session(host):
    visitor, bots = host.signed_in(host.links["student01"]), [one["bot"] for one in host.links.values()]
    rivals_link = host.links["student02"]["link"]
    assert "If you switch" in visitor.send_form("/enter", "/enter", link=rivals_link).text
    assert "a private line" in visitor.get("/me.html").text
    page = visitor.send_form("/enter", "/enter", link=rivals_link, switches="yes").text.replace("<wbr>", "")
    assert bots[1] in page and bots[0] not in page


def test_the_owners_text_is_served_only_as_text(host):
    assert MARKUP not in (page := host.owner.get("/me.html")).text and "a private line &lt;" in page.text
    for path in ("/me/log.txt", "/api/logs"):
        log = host.owner.get(path)
        assert MARKUP in log.text and log.headers["Content-Type"].startswith("text/plain")
        assert log.headers["X-Content-Type-Options"] == "nosniff"
    assert host.owner.get("/me/uploads/1.zip").headers["Content-Disposition"].startswith("attachment")
    assert {get(host, host.owner, path).headers["Cache-Control"] for path in READS} == {"no-store"}
    cookie = Visitor(host.url).get("/enter").headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie


def test_no_page_has_a_secret_a_name_from_the_roster_or_anything_of_anothers(host):
    secret = (host.club.folder / "out/private/secret").read_text().strip()
    tokens = [one["token"] for one in host.links.values()]
    never = "|".join([secret, *tokens, "student0", "Roster Name", str(host.club.folder)])
    for visitor, hidden in (
        (host.owner, never),
        (host.rival, f"{never}|a private"),
        (host.stranger, f"{never}|a private"),
    ):
        seen, waiting = (
            set(),
            [*OPEN, *READS, "/ladder.db", "/private/secret", "/entries/", "/assets/../guard.py"],
        )
        while waiting:
            text = get(host, visitor, waiting.pop()).text
            assert not re.search(hidden, text)
            waiting += (links := set(re.findall(r'href="(/[^"#]+)"', text)) - seen)
            seen |= links
        assert "/replays.html" in seen
    for file in filter(Path.is_file, host.club.folder.rglob("*")):
        assert not any(token.encode() in file.read_bytes() for token in tokens), file


def test_another_entrant_reaches_only_their_own(host):
    anothers = ["/me/uploads/1.zip", "/api/submissions/1", "/play/KEY.html", "/play/KEY/state.json"]
    assert {get(host, host.rival, path).status_code for path in anothers} == {404}
    paths = ["/me/restore", "/me/withdraw", "/play/KEY/move", "/play/KEY/leave", "/play", "/api/submissions"]
    assert [post(host, host.rival, path).status_code for path in paths] == [403, 403, 404, 404, 200, 202]
    assert state_of_the_owner(host) == host.before


def test_an_entrant_who_asks_too_often_holds_up_nobody_else(host):
    assert 429 in {host.rival.get("/me/uploads/7.zip").status_code for _ in range(70)}
    assert host.owner.get("/me/uploads/1.zip").ok


@pytest.mark.slow
def test_a_limit_counts_exactly_however_many_ask_at_once(host):
    def ask(_):
        return Visitor(host.url).get("/matches.html", headers={"X-Forwarded-For": "192.0.2.1"}).status_code

    with ThreadPoolExecutor(30) as pool:
        assert Counter(pool.map(ask, range(600))) == {200: 60, 429: 540}
    assert host.stranger.get("/matches.html").ok


@pytest.mark.slow
def test_an_import_shows_no_name_and_one_who_leaves_is_locked_out(host):
    club, link = host.club, invite(host.club, "student03")["student03"]
    club.write("download/Roster Name3_13_assignsubmission_file/bot.py", version(1))
    club.ladder("import", "download", "--to", "cup.yaml")
    assert [(one["source"], one["file"]) for one in host.script(link).rows()] == [("the organiser", None)]
    assert "Roster Name" not in host.signed_in(link).get("/me.html").text
    club.write("roster.csv", ROSTER.rpartition("student03")[0])
    club.ladder("entries", "list", "cup.yaml")
    assert host.script(link).get("/api/submissions").status_code == 401
