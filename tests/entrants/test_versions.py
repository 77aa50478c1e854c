"""What makes a bot a new version."""

import pytest
from club import bot_source, by_bot


@pytest.mark.slow
def test_a_version_ignores_line_ends_caches_and_dotfiles_but_not_data(club):
    club.coins(1)
    club.write("bots/folder/bot.py", bot_source())
    club.run()
    club.write("bots/folder/bot.py", b"\xef\xbb\xbf" + bot_source().replace("\n", "\r\n").encode())
    club.write("bots/folder/.DS_Store", "x")
    club.write("bots/folder/__pycache__/bot.pyc", "x")
    assert club.run()["played"] == 0
    club.write("bots/folder/weights.txt", "1")
    assert club.run()["played"] == 4


def test_a_grid_enters_a_named_bot_for_each_combination(club):
    source = "from ladder import Bot\nclass B(Bot):\n def __init__(self, c, depth): print(c, depth)\n"
    club.write("search.py", source + " def act(self, view): return self.rng.choice(view.legal)")
    club.config(bots={"path": "search.py", "grid": {"c": [0.5, 1], "depth": [2, 4]}}, deals=1)
    assert set(by_bot(club.run())) == {f"search:c={c},depth={depth}" for c in (0.5, 1) for depth in (2, 4)}
    assert "| 0.5 4" in club.ladder("logs", "out", "search:c=0.5,depth=4").stdout
