"""What entrants and organisers do with `ladder host`."""

import io
import json
import re
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from club import NO_SANDBOX, bot_source, needs_sandbox, notebook, wait_until, zipped
from hosted import BROKEN, Visitor, hostable, hosting, invite, version

pytestmark = needs_sandbox


@pytest.fixture(scope="module")
def host(new_club):
    club = new_club()
    hostable(club, host={"uploads_per_day": 12, "upload_size": "100KB", "join": True})
    links = invite(club, "first", "second", "third", "fourth")
    with hosting(club) as host:
        host.links = links
        yield host


def test_an_upload_is_checked_plays_and_is_never_replaced_by_a_broken_one(host):
    script, page = host.script(host.links["first"]), host.signed_in(host.links["first"])
    assert script.upload(bot_source("print('a line of mine')")).json() == {"submission": 1}
    assert [(one["status"], one["playing"]) for one in script.settled()] == [("plays", True)]
    wait_until(lambda: "a line of mine" in script.get("/api/logs").text)
    wait_until(lambda: "after 4 matches" in page.get("/me.html").text)

    assert "ValueError" in script.hand_in(BROKEN)["reason"]
    assert [(one["status"], one["playing"]) for one in script.rows()] == [("plays", True), ("broken", False)]
    for text in (script.get("/api/logs").text, page.get("/me.html").text):
        assert "a private mistake" in text and "Traceback" in text and "a line of mine" in text
    assert "a line of mine" in (host.club.folder / "entries/first.py").read_text()
    history = host.club.json("entries", "history", "cup.yaml", "first")["rows"]
    assert [row | {"file": None} for row in history] == script.rows()
    assert page.send_form("/me.html", "/me/restore", number=2).status_code == 403


def test_an_entrant_restores_and_withdraws_and_each_version_keeps_its_rating(host):
    page, entry = host.signed_in(host.links["second"]), host.club.folder / "entries/second.py"
    for number in (1, 2):
        assert page.send_form("/me.html", "/me/upload", files={"file": ("mine.py", version(number))}).ok
        wait_until(lambda: page.get("/me.html").text.count("Rated <b>") == number)  # noqa: B023
    assert "restored submission 1" in page.send_form("/me.html", "/me/restore", number=1).text
    wait_until(lambda: entry.read_text() == version(1))
    download = zipfile.ZipFile(io.BytesIO(page.get("/me/uploads/2.zip").content))
    assert download.read("mine.py").decode() == version(2)
    assert "withdrawn" in page.send_form("/me.html", "/me/withdraw").text
    wait_until(lambda: not entry.exists())
    assert page.send_form("/me.html", "/me/withdraw").status_code == 403
    assert "Your bot" not in page.send_form("/me.html", "/sign-out").text


def test_whatever_is_uploaded_gets_an_answer_until_the_days_limit(host):
    script = host.script(host.links["third"])
    folder = {"mine/bot.py": bot_source(top="import helper"), "mine/helper.py": ""}
    for name, content, reason in (
        ("mine.zip", zipped(folder), None),
        ("mine.ipynb", notebook(version(1)), None),
        ("../../bot.py", version(1).encode("utf-8-sig"), None),
        ("report.pdf", b"%PDF", "report.pdf"),
        ("mine.zip", b"half a zip", "not a whole zip"),
        ("mine.zip", zipped({"../up.py": version(1)}), "leads out of its folder"),
        ("mine.zip", zipped({"bot.py": b"#" * 60_000_000}), "over the limit of 50 MB"),
        ("mine.py", b"", "Bot"),
        ("..", version(1), "leads out"),
        ("mine.py", version(1).replace("(Bot):", "(Bot):\n    games = ['sticky-fingers']"), "not thieves"),
    ):
        row = script.hand_in(content, name)
        assert (row["status"], reason or "") == ("broken" if reason else "plays", reason or "")
        assert not reason or reason in row["reason"]
    assert [row["source"] for row in script.rows()[:3]] == ["mine.zip", "mine.ipynb", "bot.py"]
    assert script.post("/api/submissions", data={"file": "no file"}).status_code == 400
    for size in (102_401, 150_000):
        assert "limit of 100 KB" in (answer := script.upload(b"#" * size)).json()["error"]
        assert answer.status_code == 413
    assert [script.upload(version(1)).status_code for _ in range(3)] == [202, 202, 429]
    assert len(script.settled()) == 12


def test_submit_sends_a_bot_and_reports_its_check(host):
    club, link = host.club, host.links["fourth"]["link"]
    club.write("mine/bot.py", bot_source(top="import helper"))
    club.write("mine/helper.py", "")
    club.write("broken.py", BROKEN)
    club.write("large.py", "#" * 200_000)

    def submit(bot, status, token=link, to=host.url):
        done = club.ladder("submit", bot, "--to", to, env={"LADDER_TOKEN": token}, status=status)
        return done.stdout + done.stderr

    assert "Entered as submission 1 of fourth. It is your entry now." in submit("mine", 0)
    assert "a private mistake" in submit("broken.py", 1, host.links["fourth"]["token"])
    assert "limit of 100 KB" in submit("large.py", 1)
    assert "unknown" in submit("mine", 1, "0" * 40)
    assert "set LADDER_TOKEN" in submit("mine", 2, "")
    assert "not encrypted" in submit("mine", 2, to="http://ladder.invalid")


def test_whoever_has_the_link_to_join_picks_a_free_name(host):
    old, link = (invite(host.club)[None]["link"] for _ in range(2))
    assert link.startswith(f"{host.url}/join#")
    visitor = Visitor(host.url)
    assert visitor.send_form("/join", "/join", link=old, name="fifth").status_code == 401
    assert visitor.send_form("/join", "/join", link=host.links["first"]["link"], name="x").status_code == 401
    for name in ("FIRST", "coin0", "human", "../up", "fírst", "a b", "x" * 31, "CON"):
        assert visitor.send_form("/join", "/join", link=link, name=name).status_code == 403
    assert host.script({"token": link.partition("#")[2]}).upload(version(1)).status_code == 401
    own_link = re.search(
        r'own-link">([^<]+)', visitor.send_form("/join", "/join", link=link, name="fifth").text
    )
    assert own_link[1] not in visitor.get("/me.html").text
    assert "fifth" in host.signed_in({"link": own_link[1]}).get("/me.html").text


def test_the_first_page_leads_to_the_kit(host):
    assert 'href="/kit.zip"' in host.stranger.get("/").text
    names = zipfile.ZipFile(io.BytesIO(host.stranger.get("/kit.zip").content)).namelist()
    assert {"README.md", "configs/thieves.yaml"} < set(names)
    assert [name for name in names if name.startswith("bots/")] == ["bots/coin.py"]


def test_a_second_host_is_refused(host):
    assert "another `ladder host`" in host.club.ladder("host", "cup.yaml", "--port", 0, status=1).stderr


@pytest.mark.slow_after(2)
@pytest.mark.parametrize(
    ("keys", "flags", "why"),
    [
        (
            {"seed": 3, "isolation": "process", "format": "swiss"},
            [],
            "(?s)public.*in the sandbox.*swiss cannot",
        ),
        ({}, ["--host", "0.0.0.0"], "unencrypted"),
        ({}, ["--host", "0.0.0.0", "--behind-tls-proxy"], "begin with https://"),
        ({"format": "knockout"}, [], "knockout cannot"),
        ({"format": "adaptive"}, [], "adaptive cannot"),
        ({"bots": "bots/coin0.py"}, [], "uploads need a folder"),
        ({"bots": ["entries/*", "gone.py"]}, [], "there is no gone.py"),
        ({"host": {"url": "http://ladder.example.org"}}, [], "begin with https://"),
        ({"host": {"url": "https://example.org/ladder"}}, [], "no path after it"),
        ({"host": {"join": True}, "roster": "roster.csv"}, [], "remove one of the two"),
    ],
)
def test_it_refuses_to_start_unless_strangers_can_be_let_in(club, keys, flags, why):
    hostable(club, **keys)
    assert re.search(why, club.ladder("host", "cup.yaml", "--port", 0, *flags, status=2).stderr)


@pytest.mark.slow
def test_it_refuses_to_start_without_a_sandbox(club):
    hostable(club, isolation="best")
    assert "no sandbox" in club.ladder("host", "cup.yaml", "--port", 0, env=NO_SANDBOX, status=2).stderr


@pytest.mark.slow
def test_a_late_upload_is_called_late(club):
    yesterday = f"{datetime.now(UTC) - timedelta(days=1):%F %R} UTC"
    hostable(club, deadline=yesterday, late={"per_day": "10%", "at_most": "3 days"})
    club.write("mine.py", version(1))
    link = invite(club, "first")["first"]
    with hosting(club) as host:
        done = club.ladder("submit", "mine.py", "--to", host.url, env={"LADDER_TOKEN": link["token"]})
        assert "so it is late" in " ".join(done.stdout.split())
        assert re.search(r"</b>\.\s+What comes after", host.signed_in(link).get("/me.html").text)


def test_a_course_is_marked_and_backed_up_while_it_is_hosted_and_closes_at_each_deadline(club):
    hour = timedelta(hours=1)
    club.write("roster.csv", "id\nstudent01\nstudent02\n")
    club.write("adjustments.csv", f"id,deadline\nstudent01,{datetime.now(UTC) + hour:%F %R} UTC\n")
    hostable(
        club,
        roster="roster.csv",
        adjustments="adjustments.csv",
        deadline=f"{datetime.now(UTC) - hour:%F %R} UTC",
        format={"kind": "benchmark", "baselines": ["coin0"]},
        marks=[{"against": "coin0", "score": 0, "points": 10}],
    )
    links = invite(club)
    with hosting(club) as host:
        wait_until(lambda: "enough bots" in host.status()["words"])
        assert "The deadline was" in (first := host.stranger.get("/").text) and "How to enter" not in first
        assert host.script(links["student02"]).upload(version(1)).status_code == 403
        script, page = host.script(links["student01"]), host.signed_in(links["student01"])
        assert not script.hand_in(version(1))["late"]
        host.await_matches(4)
        grades = club.json("grade", "cup.yaml")["rows"]
        assert [(one["points"], one["submission"]) for one in grades] == [(10, 1), (0, None)]
        club.ladder("feedback", "cup.yaml", "--out", "feedback")
        pages = (
            page.get("/me.html").text,
            next((club.folder / "feedback/student01").glob("*.html")).read_text(),
        )
        shown, marked = (re.search(r"(?s)<span>Against .*?95% interval: .*?%\.", one)[0] for one in pages)
        assert shown == marked
        club.ladder("backup", "cup.yaml", "--out", "backup.zip")

        club.write("adjustments.csv", "id,deadline\nstudent01,some day\nstudent02,never\n")
        assert script.hand_in(version(2))["playing"]
        slips = [line for line in host.said().splitlines() if "some day" in line or "never" in line]
        assert {(line.split()[0], line.count("adjustments.csv")) for line in slips} == {("Warning:", 1)}
        club.write("adjustments.csv", "id,deadline\n")
        assert script.upload(version(3)).status_code == 403
        assert page.send_form("/me.html", "/me/restore", number=1).status_code == 403
        assert page.send_form("/me.html", "/me/withdraw").status_code == 403
    zipfile.ZipFile(club.folder / "backup.zip").extractall(club.folder / "again")
    with hosting(club, config="again/cup.yaml") as host:
        assert len(host.script(links["student01"]).rows()) == 1


def test_init_makes_a_contest_that_ends_with_its_final(club):
    assert "time zone" in club.ladder("init", ".", "--contest", "--deadline", "2100-03-01", status=2).stderr
    club.ladder("init", ".", "--contest", "--deadline", "2100-03-01 17:00 Europe/Berlin")
    links = invite(club, "first", "second", config="configs/contest.yaml")
    with hosting(
        club, "--set", "deals=2", "--set", "exclude=[second]", config="configs/contest.yaml"
    ) as host:
        assert "2100-03-01 17:00 +01:00" in host.stranger.get("/").text
        for link in links.values():
            host.script(link).hand_in(version(1))
        wait_until(lambda: "Submission 1 of first passed" in host.said())
        assert (
            "new entrants: frist" in club.ladder("entries", "invite", "configs/contest.yaml", "frist").stderr
        )
        (club.folder / "configs/contest.yaml").touch()
        wait_until(lambda: "start the server again" in host.said())
        assert "ladder host" in club.ladder("backup", "configs/contest.yaml", "--out", "backup.zip").stdout
    zipfile.ZipFile(club.folder / "backup.zip").extractall(again := club.folder / "again")
    final = club.ladder("run", "configs/final.yaml", "--set", "deals=2", "--json", cwd=again)
    assert {row["bot"] for row in json.loads(final.stdout)["standings"]} == {"first", "second"}
    assert "open until 2100" in final.stderr and "lets them play: second" in final.stderr
