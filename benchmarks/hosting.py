"""A hosted ladder of 100 entrants with quick bots. The visitors' requests come from the same two cores."""

import json
import re
import sqlite3
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from statistics import median, quantiles

import psutil
import requests
from harness import BOTS, LADDER, in_turns, print_table, scratch, timed, write_config

ENTRANTS = 100
PAGES = 300
DEALS = 20  # as `init --contest` has it, which makes 80,000 matches
POLL_SECONDS = 1.5  # as a page does
COIN = (BOTS / "coin.py").read_text()
VERSIONS = count()

Row = tuple[str, str]


def wait_until(condition: Callable[[], object], pause: float = 0.02) -> float:
    """Return the seconds that it took."""
    began = time.perf_counter()
    while not condition():
        time.sleep(pause)
    return time.perf_counter() - began


def write_ladder(folder: Path, deals: int) -> Path:
    (folder / "entries").mkdir()
    for number in range(ENTRANTS):
        (folder / f"entries/entrant{number:03}.py").write_text(COIN)
    format = {"kind": "round-robin", "tables_per_bot": 40}
    host = {"uploads_per_day": 100}
    return write_config(
        folder, "out", game="thieves", bots="entries/*", format=format, deals=deals, seed="secret", host=host
    )


class Entrant(requests.Session):
    def __init__(self, url: str, token: str) -> None:
        super().__init__()
        self.url, self.token, self.trust_env = url, token, False
        self.headers["Authorization"] = f"Bearer {token}"

    def sign_in(self) -> None:
        hidden = re.findall(r'csrf_token"[^>]* value="([^"]+)', self.get(f"{self.url}/enter").text)
        self.post(f"{self.url}/enter", {"csrf_token": hidden[0], "link": self.token}).raise_for_status()

    def upload(self) -> requests.Response:
        return self.post(
            f"{self.url}/api/submissions", files={"file": ("bot.py", f"{COIN}# {next(VERSIONS)}")}
        )

    def status(self, number: int) -> str:
        return str(self.get(f"{self.url}/api/submissions/{number}").json()["status"])

    def hand_in(self) -> None:
        number = self.upload().json()["submission"]
        wait_until(lambda: self.status(number) != "waiting", 0.05)
        assert self.status(number) == "plays"

    def is_rated(self) -> bool:
        """Whether their page has a rating for the latest submission."""
        listed = self.get(f"{self.url}/me.html").text.partition("Your submissions")[2]
        return "Rated" in listed.partition("</li>")[0]


class Host:
    def __init__(self, config: Path, process: "subprocess.Popen[str]") -> None:
        assert process.stdout
        self.config, self.process, self.url = config, process, process.stdout.readline().strip().rstrip("/")

    def invite(self) -> list[Entrant]:
        names = [f"entrant{number:03}" for number in range(ENTRANTS)]
        rows = timed([*LADDER, "entries", "invite", self.config, *names, "--json"]).json["rows"]
        entrants = [Entrant(self.url, row["token"]) for row in rows]
        for entrant in entrants:
            entrant.sign_in()
        return entrants

    def stored(self) -> int:
        address = f"file:{self.config.parent}/out/ladder.db?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as db:
            return int(db.execute("SELECT max(rowid) FROM matches").fetchone()[0] or 0)
        return 0

    def is_at_rest(self) -> bool:
        with Entrant(self.url, "") as visitor:
            status = visitor.get(f"{self.url}/status.json").json()
        has_only_a_runner = len(psutil.Process(self.process.pid).children(recursive=True)) == 1
        return bool(status["planned"] and not status["words"] and has_only_a_runner)

    def megabytes(self) -> float:
        web = psutil.Process(self.process.pid)
        return float(sum(one.memory_info().rss for one in (web, *web.children(recursive=True))) / 2**20)


@contextmanager
def hosting(deals: int = DEALS) -> Iterator[Host]:
    with scratch() as folder:
        config = write_ladder(folder, deals)
        command = [*LADDER, "host", str(config), "--port", "0"]
        with (
            (folder / "said").open("w") as said,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=said, text=True) as process,
        ):
            try:
                yield Host(config, process)
            finally:
                process.terminate()
                if "Traceback" in (text := (folder / "said").read_text()):
                    raise SystemExit(text)


@contextmanager
def open_pages(url: str, cookies: list[str]) -> Iterator[dict[str, list[float]]]:
    """One for each cookie: an entrant's page, or else the standings. Gives the requests' times."""
    seconds: dict[str, list[float]] = {"pages": [], "polls": []}
    is_over = threading.Event()

    def keep_open(at: int, cookie: str) -> None:
        page, status = ("/me.html", "/me/status.json") if cookie else ("/", "/status.json")
        connection, edition = HTTPConnection(url.removeprefix("http://")), None

        def get(path: str, kind: str) -> bytes:
            began = time.perf_counter()
            connection.request("GET", path, headers={"Cookie": cookie} if cookie else {})
            body = (response := connection.getresponse()).read()
            assert response.status == 200
            seconds[kind].append(time.perf_counter() - began)
            return body

        is_over.wait(POLL_SECONDS * at / len(cookies))
        while not is_over.wait(POLL_SECONDS):
            if edition != (edition := json.loads(get(status, "polls"))["edition"]):
                get(page, "pages")

    with ThreadPoolExecutor(len(cookies)) as pool:
        visitors = [pool.submit(keep_open, *one) for one in enumerate(cookies)]
        try:
            yield seconds
        finally:
            is_over.set()
        for visitor in visitors:
            visitor.result()


def waiting_times() -> Iterator[Row]:
    alone = median(timed([*LADDER, "check", BOTS / "coin.py", "--game", "thieves"]).seconds for _ in range(9))
    checks, ratings = [], []
    with hosting(deals=5 * DEALS) as host:  # so that it is still playing at the end
        for entrant in host.invite()[:9]:
            before = host.stored()
            wait_until(lambda: host.stored() > before)  # noqa: B023
            began = time.perf_counter()
            entrant.hand_in()
            checks.append(time.perf_counter() - began)
            ratings.append(checks[-1] + wait_until(entrant.is_rated, 0.25))
    yield "`ladder check` alone", f"{alone:.2f} s"
    yield "From an upload to its check's result, against that: median; slowest", _both(checks, alone, "")
    yield "From an upload to its first rating: median; slowest", _both(ratings, 1, " s")


def _both(seconds: list[float], unit: float, name: str) -> str:
    return f"{median(seconds) / unit:.2f}{name}; {max(seconds) / unit:.2f}{name}"


def rush() -> Iterator[Row]:
    with hosting() as host:
        entrants = host.invite()
        wait_until(host.is_at_rest, 1)
        cookies = ["; ".join(f"{name}={value}" for name, value in one.cookies.items()) for one in entrants]

        def upload_in_turn(at: int) -> int | None:
            time.sleep(60 * at / ENTRANTS)
            answer = entrants[at].upload()
            return int(answer.json()["submission"]) if answer.status_code == 202 else None

        with open_pages(host.url, cookies + [""] * (PAGES - ENTRANTS)) as seconds:
            with ThreadPoolExecutor(ENTRANTS) as pool:
                accepted = [
                    (one, n) for one, n in zip(entrants, pool.map(upload_in_turn, range(ENTRANTS))) if n
                ]
            wait_until(lambda: all(one.status(number) != "waiting" for one, number in accepted), 1)
        playing = sum(one.status(number) == "plays" for one, number in accepted)
    yield (
        f"Of {ENTRANTS} uploads in a minute, with {PAGES} pages open: accepted; playing",
        f"{len(accepted)}; {playing}",
    )
    for kind, times in seconds.items():
        quick = sum(one < 1 for one in times) / len(times)
        label = f"Of {len(times):,} {kind} meanwhile: share in under a second; 95th percentile"
        yield label, f"{quick:.1%}; {quantiles(times, n=20)[-1]:.2f} s"


def throughput() -> Iterator[Row]:
    """Each is timed from the start of the command until the final standings are shown."""

    def run() -> float:
        with scratch() as folder:
            return timed([*LADDER, "run", write_ladder(folder, DEALS)]).seconds

    def host() -> float:
        began = time.perf_counter()
        with hosting() as hosted, open_pages(hosted.url, [""]):
            wait_until(hosted.is_at_rest, 0.5)
            return time.perf_counter() - began

    alone, hosted = map(median, in_turns({"run": run, "host": host}, rounds=3).values())
    yield "`ladder run`: matches a second", f"{ENTRANTS * 40 * DEALS / alone:,.0f}"
    yield "`ladder host`, against that", f"{alone / hosted:.2f}"


def memory() -> Iterator[Row]:
    """Of the web process and the runner together, once all has been played."""
    megabytes = []
    with hosting() as host, ThreadPoolExecutor(4) as pool:
        entrants = host.invite()
        for laps in (2, 18):
            for _ in range(laps):
                list(pool.map(Entrant.hand_in, entrants))
            wait_until(lambda: all(map(Entrant.is_rated, entrants)) and host.is_at_rest(), 2)
            megabytes.append(host.megabytes())
    yield "Memory after 200 uploads", f"{megabytes[0]:.0f} MB"
    yield "After 2,000, against that", f"{megabytes[1] / megabytes[0]:.2f}"


if __name__ == "__main__":
    print_table(
        ["", "Measured"], (row for part in (waiting_times, rush, throughput, memory) for row in part())
    )
