"""Another package adds a game, and every command works with it."""

import shutil
import subprocess
import sys

import pytest
from club import BOTS, ROOT, by_bot

GAME = ["--game", "connect-four"]


def test_it_passes_the_conformance_test_of_every_registered_game(club, plug_in):
    pytest = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "tests/games/test_conformance.py"]
    done = subprocess.run([*pytest, "-k", "connect"], cwd=ROOT, env=club.env | plug_in, capture_output=True)
    assert b"1 passed" in done.stdout, done.stdout


def test_every_command_works_with_it(club, plug_in):
    assert "unknown game" in club.ladder("new", "mine", *GAME, status=2).stderr
    club.env |= plug_in
    assert "connect-four, 2 players" in club.ladder("games").stdout
    club.house("coin")
    club.config(
        game="connect-four", bots=["bots/*", {"path": str(BOTS / "ismcts"), "params": {"iterations": 40}}]
    )
    club.ladder("new", "mine", *GAME)
    assert "mine passed" in club.ladder("submit", "mine.py", "--to", "cup.yaml").stdout
    result = club.run()
    assert (set(by_bot(result)), result["forfeits"]) == ({"coin", "ismcts", "mine"}, {})
    match = club.records("--steps", "--bot", "mine")[0]
    assert match["steps"][0]["legal"] == [f"drop {column}" for column in range(7)]
    assert "drops a disc" in club.ladder("replay", "out", match["id"]).stdout
    assert "makes the same" in club.ladder("replay", "out", match["id"], "--bot", "mine.py").stdout
    club.ladder("report", "out", "--match", match["id"])
    assert "plain-art.js" in (club.folder / f"out/report/matches/{match['id']}.html").read_text()
    assert "Verified 12 matches" in club.ladder("verify", "out").stdout
    assert club.json("compare", "ismcts:iterations=10", "mine.py", *GAME)["verdict"] == "stronger"
    assert "[X]" in club.ladder("play", "mine.py", *GAME, input="1\n" * 30).stdout


@pytest.mark.slow
def test_editing_it_makes_its_matches_new_ones(club, plug_in):
    installed = shutil.copytree(plug_in["PYTHONPATH"], club.folder / "installed")
    club.env["PYTHONPATH"] = str(installed)
    club.config(game="connect-four")
    club.coins(2)
    assert [club.run()["played"] for _ in range(2)] == [4, 0]
    source = installed / "connect_four.py"
    source.write_text(source.read_text().replace("7, 6", "7, 5"))
    assert club.run()["played"] == 4
