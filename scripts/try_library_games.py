"""Put every game of OpenSpiel's, and each of PettingZoo's classic games, through ladder.

    python scripts/try_library_games.py [openspiel | pettingzoo | GAME]...

Random bots play one deal in the sandbox. A match is then replayed, and the store is verified and reported.
The exit status is 1 if any game fails, and does not count one that is refused before play.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import ladder
from ladder.cli import main as command

COIN = Path(__file__).resolve().parent.parent / "bots/coin.py"
PLAYS, REFUSED, FAILS = "plays", "is refused", "FAILS"


def games_of(name: str) -> list[str]:
    if name == "openspiel":
        import pyspiel  # noqa: PLC0415

        return [f"openspiel:{game}" for game in pyspiel.registered_names()]
    if name == "pettingzoo":
        import pettingzoo.classic  # noqa: PLC0415

        modules = sorted(Path(pettingzoo.classic.__path__[0]).glob("*_v[0-9]*.py"))
        return [f"pettingzoo:pettingzoo.classic.{module.stem}" for module in modules]
    return [name]


def run(*arguments: str) -> str:
    with redirect_stdout(StringIO()) as printed:
        command(arguments, standalone_mode=False)
    return printed.getvalue()


def try_here(game: str) -> None:
    """In the working folder. The four commands share a process, to spare their imports."""
    try:
        players = ladder.game(game).players
    except ladder.UsageError as refusal:
        print(REFUSED, str(refusal).rpartition("since ")[2], sep=": ")
        return
    bots = [{"path": str(COIN), "name": f"coin{number}"} for number in range(max(2, players))]
    keys = {"game": game, "bots": bots, "deals": 1, "seed": 0, "isolation": "sandbox", "trials": 1}
    Path("try.yaml").write_text(json.dumps(keys | {"output": "out", "workers": 1}))
    standings = json.loads(run("run", "try.yaml", "--json"))
    assert standings["complete"] and not (standings["forfeits"] or standings["excluded"]), standings
    match = json.loads(run("matches", "out", "--json"))["matches"][0]["id"]
    assert "Step 0" in run("replay", "try.yaml", match)
    assert "Verified" in run("verify", "try.yaml", "--workers", "1")
    run("report", "try.yaml", "--match", match)
    assert Path(f"out/report/matches/{match}.html").exists()
    print(PLAYS, f"for {players}, by {'payoffs' if standings['method'] == 'payoff' else 'ranks'}", sep=": ")


def try_apart(game: str) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        own = [sys.executable, os.path.abspath(__file__), "--here", game]
        done = subprocess.run(own, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        return FAILS, done.stderr[-1500:]
    outcome, _, detail = done.stdout.splitlines()[-1].partition(": ")
    return outcome, detail


def main(names: list[str]) -> int:
    games, outcomes = [game for name in names for game in games_of(name)], Counter[str]()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for game, (outcome, detail) in zip(games, pool.map(try_apart, games)):
            outcomes[outcome] += 1
            print(f"{game} {outcome}: {detail}", flush=True)
    print(f"{outcomes[PLAYS]} play, {outcomes[REFUSED]} are refused, and {outcomes[FAILS]} fail.")
    return bool(outcomes[FAILS])


if __name__ == "__main__":
    if sys.argv[1:2] == ["--here"]:
        try_here(sys.argv[2])
    else:
        sys.exit(main(sys.argv[1:] or ["openspiel", "pettingzoo"]))
