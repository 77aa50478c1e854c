"""How much `ladder serve` slows a run, with a browser's requests coming in all the while."""

import json
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from harness import LADDER, copies, in_turns, print_table, scratch, timed, write_config

POLL_SECONDS = 1.5  # as the page does


def fetch(url: str) -> str:
    with build_opener(ProxyHandler({})).open(url) as response:
        return str(response.read().decode())


@contextmanager
def serving(config: Path) -> Iterator[str]:
    command = [*LADDER, "serve", str(config), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def alone(config: Path) -> tuple[float, int]:
    shutil.rmtree(config.with_suffix(""), ignore_errors=True)
    return timed([*LADDER, "run", config]).seconds, 0


def watched(config: Path) -> tuple[float, int]:
    """The run's seconds, and how often the standings were renewed."""
    shutil.rmtree(config.with_suffix(""), ignore_errors=True)
    editions, is_over = {""}, threading.Event()

    def watch(address: str) -> None:
        while not is_over.wait(POLL_SECONDS):
            if (edition := json.loads(fetch(f"{address}status.json"))["edition"]) not in editions:
                editions.add(edition)
                fetch(address)

    with serving(config) as address:
        browser = threading.Thread(target=watch, args=(address,))
        browser.start()
        seconds = timed([*LADDER, "run", config]).seconds
        is_over.set()
        browser.join()
    return seconds, len(editions) - 1


def slowdowns(folder: Path) -> Iterator[tuple[object, ...]]:
    for label, keys in {
        "Thieves, 20 bots": {"game": "thieves", "bots": copies("coin.py", 20), "deals": 60},
        "Sticky Fingers for 4, 12 bots": {
            "game": "sticky-fingers",
            "players": 4,
            "bots": copies("coin.py", 12),
            "deals": 2,
        },
    }.items():
        config = write_config(folder, "run", **keys)
        taken = in_turns({"alone": partial(alone, config), "watched": partial(watched, config)}, 3)
        without, beside = (median(seconds for seconds, _ in runs) for runs in taken.values())
        yield (
            label,
            f"{without:.1f}",
            f"{beside / without:.2f}",
            median(times for _, times in taken["watched"]),
        )


if __name__ == "__main__":
    with scratch() as temporary:
        print_table(["Run", "Seconds alone", "Watched / alone", "Standings renewed"], slowdowns(temporary))
