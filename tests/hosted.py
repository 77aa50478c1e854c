"""A real `ladder host`, and an entrant's two ways to it: a script's, and a browser's."""

import re
import signal
import subprocess
from contextlib import contextmanager, suppress

import psutil
import requests
from club import LADDER, bot_source, wait_until

BROKEN = bot_source("raise ValueError('a private mistake')")


def version(number):
    """The same random bot, in other bytes."""
    return bot_source(top=f"# version {number}")


def hostable(club, **keys):
    club.coins(1)
    (club.folder / "entries").mkdir(exist_ok=True)
    club.config(**{"bots": ["entries/*", "bots/*"], "seed": None} | keys)


def invite(club, *who, config="cup.yaml"):
    return {row["id"]: row for row in club.json("entries", "invite", config, *who)["rows"]}


class Visitor(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False

    def request(self, method, path, **options):
        return super().request(method, self.url + path, timeout=60, **options)

    def send_form(self, page, action, files=None, **fields):
        """As a browser sends a form that is on `page`."""
        token = re.search(r'name="csrf_token"[^>]* value="([^"]+)"', self.get(page).text)[1]
        return self.post(action, data={"csrf_token": token, **fields}, files=files)


class Script(Visitor):
    def __init__(self, url, token):
        super().__init__(url)
        self.headers["Authorization"] = f"Bearer {token}"

    def upload(self, content, name="mine.py"):
        return self.post("/api/submissions", files={"file": (name, content)})

    def rows(self):
        return self.get("/api/submissions").json()["rows"]

    def settled(self):
        wait_until(lambda: all(one["status"] != "waiting" for one in self.rows()))
        return self.rows()

    def hand_in(self, content, name="mine.py"):
        """Its row, once it has been checked."""
        assert (answer := self.upload(content, name)).status_code == 202, answer.text
        return self.settled()[-1]


class Host:
    def __init__(self, club, process, log):
        self.club, self.process, self._log = club, process, log
        self.url = process.stdout.readline().strip().removesuffix("/")
        assert self.url.startswith("http://127.0.0.1:"), self.said()
        self.stranger = Visitor(self.url)

    def said(self):
        return self._log.read_text()

    def script(self, invitation):
        return Script(self.url, invitation["token"])

    def signed_in(self, invitation):
        visitor = Visitor(self.url)
        assert visitor.send_form("/enter", "/enter", link=invitation["link"]).url.endswith("/me.html")
        return visitor

    def runner(self):
        def find():
            with suppress(psutil.Error):
                return [one for one in self.process.children() if "hosting.runner" in str(one.cmdline())]

        return wait_until(find)[0]

    def status(self):
        return self.stranger.get("/status.json").json()

    def await_matches(self, count):
        """Until the pages have a finished run of so many."""
        wait_until(lambda: (now := self.status())["planned"] == count and "played." not in now["words"])

    def rated(self):
        return set(re.findall(r'href="/bots/(\w+)', self.stranger.get("/").text))


@contextmanager
def hosting(club, *more, config="cup.yaml", wrap=list, **options):
    command, log = wrap([*LADDER, "host", config, "--port", "0", *more]), club.folder / "host.log"
    options |= {"cwd": club.folder, "env": club.env, "stdout": subprocess.PIPE, "text": True}
    with log.open("a") as errors, psutil.Popen(command, stderr=errors, **options) as process:
        try:
            yield Host(club, process, log)
        finally:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGTERM)
            process.wait(60)
    assert "Traceback" not in log.read_text(), log.read_text()
