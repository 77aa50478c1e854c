"""200 bots, a fifth of them faulty, under `ulimit -n 256`: what it costs, and that the rest is untouched."""

import json
import resource
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
from harness import BOTS, LADDER, print_table, scratch, timed, write_config

SOUND, FAULTY, WORKERS = 160, 40, 2
FAULTS = [
    "raise RuntimeError",
    "return None",
    "while True: pass",
    "time.sleep(60)",
    "os._exit(3)",
    "ctypes.string_at(0)",
    "hoard = [bytearray(10**7) for _ in range(1000)]",
    "os.closerange(0, 9)",
    "print('x' * 10**7); raise SystemExit",
    "this is no Python",
]
# Half of them fault at once and are excluded; the others pass their trials, and fault now and then.
SOURCE = """
import ctypes, os, time
from ladder import Bot

class Faulty(Bot):
    def act(self, view):
        if self.rng.random() < {chance}:
            {fault}
        return self.rng.choice(view.legal)
"""


def watch(config: Path) -> tuple[float, int, int]:
    """Seconds; and the most processes and open files of any worker, sampled as it runs."""
    began, processes, files = time.perf_counter(), 0, 0
    with psutil.Popen([*LADDER, "run", str(config)], stdout=subprocess.DEVNULL) as runner:
        while runner.poll() is None:
            with suppress(psutil.Error):
                for worker in runner.children():
                    processes = max(processes, len(worker.children(recursive=True)))
                    files = max(files, worker.num_fds())
            time.sleep(0.2)
    if runner.returncode:
        raise SystemExit("the run failed")
    return time.perf_counter() - began, processes, files


def main(folder: Path) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
    for number in range(SOUND):
        (folder / f"sound-{number:03}.py").write_text((BOTS / "coin.py").read_text())
    for number in range(FAULTY):
        source = SOURCE.format(
            fault=FAULTS[number % len(FAULTS)], chance=1 if number < FAULTY // 2 else 0.003
        )
        (folder / f"faulty-{number:03}.py").write_text(source)
    rows, among_sound = [], []
    for name, bots in (("sound", "sound-*.py"), ("all", "*.py")):
        config = write_config(
            folder, name, game="thieves", bots=bots, deals=1, workers=WORKERS, limits={"move": 0.2}
        )
        seconds, processes, files = watch(config)
        result = timed([*LADDER, "standings", config, "--json"]).json
        lines = timed([*LADDER, "export", config, "--steps"]).output.splitlines()
        among_sound.append(
            [line for line in lines if all("sound" in bot for bot in json.loads(line)["bots"])]
        )
        forfeits = sum(row["forfeits"] for row in result["standings"])
        counts = len(result["standings"]), len(result["excluded"]), f"{result['matches']:,}", forfeits
        rows.append((*counts, processes, files, f"{seconds:.0f}"))
    print_table(
        ["Bots rated", "Excluded", "Matches", "Forfeits", "Processes a worker", "Open files", "Seconds"], rows
    )
    if among_sound[0] != among_sound[1]:
        raise SystemExit("The matches among the sound bots DIFFER.")
    print(f"The {len(among_sound[0]):,} matches among the sound bots are the same in both, byte for byte.")


if __name__ == "__main__":
    with scratch() as temporary:
        main(temporary)
