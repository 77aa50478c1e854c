"""What a type checker knows of a bot."""

import subprocess
import sys

from club import ROOT, THIEVES


def test_an_editor_knows_a_new_bots_view(club):
    club.ladder("new", "typed", *THIEVES)
    club.ladder("new", "sticky", "--game", "sticky-fingers")
    with (club.folder / "typed.py").open("a") as file:
        file.write("\n\ndef typo(view: View) -> None:\n    view.row_face\n")
    mypy = [sys.executable, "-m", "mypy", "--cache-dir", ROOT / ".cache/mypy-bots", "--follow-imports=silent"]
    env = club.env | {"MYPYPATH": str(ROOT)}
    found = subprocess.run([*mypy, "typed.py", "sticky.py"], cwd=club.folder, env=env, capture_output=True)
    assert b'"View" has no attribute "row_face"; maybe "row_faces"?' in found.stdout
    assert b"Found 1 error" in found.stdout
