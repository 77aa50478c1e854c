"""What `ladder new` writes."""

import pytest


@pytest.mark.parametrize("game", ["thieves", "sticky-fingers"])
@pytest.mark.slow_after(1)
def test_a_new_bot_passes_its_check_and_beats_coin(club, game):
    club.ladder("new", "my-bot", "--game", game)
    found = club.json("check", "my-bot.py", "--game", game)
    assert (found["ok"], found["repeatable"], found["faults"]) == (True, True, [])
    assert found["score"] > 0.65
    assert 0 < found["slowest_move"] <= found["move_limit"] == 1
    assert 0 < found["peak_memory"] <= found["memory_limit"] == 2**29
    assert "already there" in club.ladder("new", "my-bot", "--game", game, status=2).stderr


def test_a_bot_in_another_language_is_a_folder_that_names_its_game(club):
    club.ladder("new", "mine", "--game", "langfinger", "--language", "rust")
    assert "games: [sticky-fingers]" in (club.folder / "mine/ladder-bot.yaml").read_text()
    assert (club.folder / "mine/main.rs").exists()
