"""What `ladder new` writes."""

import re

import pytest
from club import ROOT, needs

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


# For each language: its row in the docs, the bot's file, a line of it, and that line with a value logged.
LOGGING = {
    "cpp": ("C++", "bot.hpp", "number)) {}", 'number)) { std::cerr << "depth " << VALUE << std::endl; }'),
    "rust": ("Rust", "bot.rs", "Bot { random }", 'eprintln!("depth {}", VALUE); Bot { random }'),
    "java": ("Java", "Bot.java", "rng = new", 'System.err.println("depth " + VALUE); rng = new'),
    "javascript": (
        "JavaScript",
        "bot.js",
        "this.random =",
        'console.error("depth " + (VALUE)); this.random =',
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_parameter_is_read_as_the_docs_say(club, language):
    row, file, old, new = LOGGING[language]
    value = re.search(
        rf"\| {re.escape(row)} \| `(.*depth.*)` \|", (ROOT / "docs/authors/protocol.md").read_text()
    )
    club.game("rolls")
    club.ladder("new", "mine", "--game", "./rolls.py", "--language", language)
    source = club.folder / "mine" / file
    source.write_text(source.read_text().replace(old, new.replace("VALUE", value[1])))
    for bot, depth in (("mine", 3), ("mine:depth=5", 5)):
        assert (
            f"depth {depth}\n" in club.json("check", bot, "--config", "cup.yaml", "--matches", 1)["printed"]
        )
