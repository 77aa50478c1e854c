"""What `ladder new` writes."""

import pytest
from club import needs

LANGUAGES = [
    pytest.param(language, marks=needs(program))
    for language, program in {"cpp": "g++", "rust": "rustc", "java": "javac", "javascript": "node"}.items()
]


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
    assert "Sell {" in (club.folder / "mine/game.rs").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("game", ["thieves", "sticky-fingers"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_bot_in_another_language_beats_coin(club, language, game):
    club.ladder("new", "mine", "--game", game, "--language", language)
    found = club.json("check", "mine", "--game", game, "--matches", 40)
    assert (found["ok"], found["repeatable"], found["printed"]) == (True, True, "")
    assert found["score"] > 0.8
    if game == "sticky-fingers":
        boxed = ["--set", "rules.preset=boxed", "--set", "players=4", "--matches", 4]
        assert club.json("check", "mine", "--game", game, *boxed)["ok"]


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_bot_in_another_language_plays_any_other_game(club, language):
    club.game("leduc")
    club.ladder("new", "mine", "--game", "./leduc.py", "--language", language)
    found = club.json("check", "mine", "--config", "cup.yaml", "--matches", 4)
    assert (found["ok"], found["repeatable"]) == (True, True)
