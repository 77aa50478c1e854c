"""What a type checker knows of a bot, and of a script."""

import re
import subprocess
import sys

import pytest
from club import RELEASED, ROOT

# mypy must complain of each line that ends in a comment, in those words, and of no other.
SOURCE = """
import random

import ladder
from ladder import Bot
from ladder.games import sticky_fingers
from ladder.games.thieves import Game, Move, State, View


class Mine(Bot[Game]):
    def act(self, view: View) -> Move:
        state: State = self.game.sample(view, self.rng, faces={3: "W"})
        self.game.sample(view, self.rng, facez={})  # Unexpected keyword argument "facez"
        self.game.rules.max_rounds  # "Rules" has no attribute "max_rounds"
        view.row_face  # maybe "row_faces"?
        return state.copy().view(0).legal[0]


class Burglar(Bot[sticky_fingers.Game]):
    def act(self, view: sticky_fingers.View) -> str:
        state: sticky_fingers.State = self.game.sample(view, self.rng, hands={1: {"map": 3}})
        self.game.price(view, "7")  # Argument 2 to "price"
        return state.legal[0]


class Bare(Bot):
    def act(self, view: View) -> Move:
        self.game.whatever()
        return view.legal[0]


game = ladder.game("thieves")
game.sample(game.start(1).view(0), random.Random(), faces={3: "W"})
game.sample(game.start(1).view(0), random.Random(), hands={})  # Unexpected keyword argument "hands"
ladder.game("sticky-fingers", 3).start(1).view(0).hands  # maybe "hand"?
match: ladder.Transcript = ladder.play_match("thieves", [Mine, Bare, "coin.py"])
first_move: str = match.steps[0].move
result: ladder.Standings = ladder.run("cup.yaml")
result.standings[0].name  # "BotRow" has no attribute "name"
"""


@pytest.fixture(scope="module")
def complaints(new_club):
    """Strict mypy's, by file and line."""
    club = new_club()
    club.write("script.py", SOURCE)
    for game in ("thieves", "sticky-fingers"):
        club.ladder("new", f"new_{game.replace('-', '_')}", "--game", game)
    files = [*club.folder.glob("*.py"), *RELEASED.glob("bots/*.py")]
    mypy = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "--no-error-summary"]
    mypy += ["--cache-dir", ROOT / ".cache/mypy-bots"]
    env = club.env | {"MYPYPATH": str(ROOT)}
    done = subprocess.run([*mypy, *files], cwd=club.folder, env=env, capture_output=True, text=True)
    assert done.returncode == 1, done.stdout + done.stderr
    found = re.findall(r"^(.+?):(\d+): error: (.*)", done.stdout, re.MULTILINE)
    return {(file, int(line)): message for file, line, message in found}


@pytest.mark.slow
def test_mypy_catches_each_typo_and_accepts_the_rest(complaints):
    lines = enumerate(SOURCE.splitlines(), 1)
    expected = {number: line.partition("  # ")[2] for number, line in lines if "  # " in line}
    found = {number: message for (file, number), message in complaints.items() if file == "script.py"}
    assert found.keys() == expected.keys()
    assert all(expected[number] in found[number] for number in expected), found


@pytest.mark.slow
def test_the_templates_and_released_bots_pass(complaints):
    assert {file for file, _ in complaints} == {"script.py"}
