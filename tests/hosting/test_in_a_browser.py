"""An entrant's way through a hosted ladder, in a browser, and behind the guide's proxy."""

import configparser
import re
import shlex
import socket
import subprocess
from contextlib import closing, contextmanager, suppress

import requests
from club import ROOT, bot_source, needs, needs_sandbox, wait_until
from hosted import BROKEN, hostable, hosting, invite, version
from layout import follow, layout_problems
from playwright.sync_api import expect

pytestmark = needs_sandbox

GUIDE = (ROOT / "docs/organisers/deploying.md").read_text()


def upload(page, content):
    page.get_by_label("A Python file").set_input_files(
        {"name": "a_rather_long_name_for_<b>a_file.py", "mimeType": "text/plain", "buffer": content.encode()}
    )
    with page.expect_navigation():
        page.get_by_role("button", name="Upload").press("Enter")


def test_a_newcomer_joins_uploads_and_goes_back_by_keyboard_on_any_screen(club, visit):
    hostable(club, host={"join": True, "upload_size": "10KB"}, deadline="2100-01-01 UTC", deals=10)
    with hosting(club) as host:
        token = invite(club)[None]["token"]
        page = visit(host.url, "")
        expect(page.get_by_role("link", name="Download the kit")).to_be_visible()
        assert not layout_problems(page)
        page.goto(f"{host.url}/join#{token}")
        assert (page.url, layout_problems(page)) == (f"{host.url}/join", {})
        expect(page.get_by_label("Your bot's name")).to_be_focused()
        with page.expect_navigation():
            page.keyboard.type("newcomer\n")
        expect(page.locator("#own-link")).to_contain_text(f"{host.url}/enter#")
        assert not layout_problems(page)

        for content in (bot_source("print('<img src=x onerror=alert(1)>')"), version(2)):
            upload(page, content)
            expect(page.locator("#versions li").first).to_contain_text("after 20 matches", timeout=60_000)
        upload(page, BROKEN)
        expect(page.locator("#check")).to_contain_text("Traceback", timeout=60_000)
        expect(page.locator("#check")).to_contain_text("Submission 2 is still your entry")
        with page.expect_navigation():
            page.get_by_role("button", name="Restore submission 1").press("Enter")
        expect(page.locator("#log")).to_contain_text("<img src=x", timeout=60_000)
        expect(page.locator("#losses")).to_contain_text("Matches that it lost", timeout=60_000)
        assert not layout_problems(page)

        page.get_by_label("A Python file").set_input_files(club.write("large.py", "#" * 20_000))
        assert "over the limit" in page.get_by_label("A Python file").evaluate("one => one.validationMessage")
        follow(page.get_by_role("link", name="Play", exact=True))
        follow(page.get_by_role("button", name="Start"))
        expect(page.locator("#choices")).to_contain_text("Your move", timeout=60_000)
        page.close()


def test_a_token_is_in_no_address_and_a_revoked_one_signs_its_page_out(club, browser):
    hostable(club)
    with hosting(club) as host, closing(browser.new_context()) as context:
        link, page, asked = invite(club, "first")["first"], context.new_page(), []
        page.on("request", lambda request: asked.extend([request.url, request.headers.get("referer", "")]))
        page.goto(link["link"], wait_until="commit")
        page.wait_for_url("**/me.html")
        history = context.new_cdp_session(page).send("Page.getNavigationHistory")["entries"]
        assert link["token"] not in str([*asked, *(one["url"] for one in history), host.said()])
        assert page.evaluate("document.cookie") == ""
        invite(club, "first")
        expect(page.locator("main")).to_contain_text("This is for entrants", timeout=30_000)


def test_another_sites_page_can_neither_read_nor_post(club, new_club, browser):
    hostable(club)
    hostable(another := new_club())
    with hosting(club) as host, closing(browser.new_context()) as context:
        link, page = invite(club, "first")["first"], context.new_page()
        host.script(link).hand_in(version(1))
        page.goto(link["link"], wait_until="commit")
        page.wait_for_url("**/me.html")
        with hosting(another) as other:
            page.goto(
                f"{other.url}/assets/site.css"
            )  # another port of this machine, which is sent the cookie
            read = "url => fetch(url, {credentials: 'include'}).then(one => one.text(), () => 'refused')"
            assert page.evaluate(read, f"{host.url}/me/log.txt") == "refused"
        page.goto(
            club.write(
                "form.html", f'<form method="post" action="{host.url}/me/withdraw"><button>Go'
            ).as_uri()
        )
        follow(page.get_by_role("button"))
        expect(page.locator("body")).to_contain_text("Another site's page may not")
        assert host.script(link).rows()[0]["playing"]


@contextmanager
def guides_proxy(club, port, upstream):
    """Gives the certificate of the authority that it makes up."""
    site = re.search(r"```text\n(.*?)```", GUIDE, re.DOTALL)[1]
    site = site.replace("ladder.example.org {", f"localhost:{port} {{\nbind 127.0.0.1\nlog")
    options = "{\nadmin off\nauto_https disable_redirects\nlocal_certs\nskip_install_trust\n}\n"
    file = club.write("Caddyfile", options + site.replace("127.0.0.1:8000", upstream))
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(club.folder))
    authority = club.folder / "caddy/pki/authorities/local/root.crt"

    def answers():
        with suppress(OSError), requests.Session() as session:
            session.trust_env = False
            return session.get(f"https://localhost:{port}/", verify=str(authority), timeout=10).ok

    command, log = ["caddy", "run", "--config", file], club.folder / "proxy.log"
    with log.open("w") as errors, subprocess.Popen(command, env=club.env | homes, stderr=errors) as proxy:
        try:
            wait_until(answers)
            yield authority
        finally:
            proxy.terminate()


@needs("caddy")
def test_the_guides_service_works_behind_the_guides_proxy(club, browser):
    unit = configparser.ConfigParser()
    unit.read_string(re.search(r"```ini\n(.*?)```", GUIDE, re.DOTALL)[1])
    _, command, config, *flags = shlex.split(unit["Service"]["ExecStart"])
    assert (command, flags) == ("host", ["--port", "8000"])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"https://localhost:{port}"
    club.ladder("init", ".", "--contest")
    club.write(
        config, (club.folder / config).read_text().replace("# url: https://ladder.example.org", f"url: {url}")
    )
    link = invite(club, "first", config=config)["first"]
    with (
        hosting(club, config=config) as host,
        guides_proxy(club, port, host.url.removeprefix("http://")) as authority,
        closing(browser.new_context(ignore_https_errors=True)) as context,
    ):
        page = context.new_page()
        page.goto(link["link"], wait_until="commit")
        page.wait_for_url(f"{url}/me.html")
        assert [cookie["secure"] for cookie in context.cookies()] == [True]
        upload(page, version(1) + "#" * 5_000_000)
        expect(page.locator("#standing")).to_contain_text("Rank", timeout=60_000)

        submit, env = ["submit", "bots/coin.py", "--to", url], {"LADDER_TOKEN": link["token"]}
        assert "cannot be trusted" in club.ladder(*submit, env=env, status=1).stderr
        assert "submission 2" in club.ladder(*submit, env=env | {"REQUESTS_CA_BUNDLE": str(authority)}).stdout
    logged = (club.folder / "proxy.log").read_text()
    assert "/api/submissions" in logged and link["token"] not in logged
