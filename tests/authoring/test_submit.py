"""`ladder submit`."""

import pytest
from club import bot_source, by_bot


def test_submit_checks_a_bot_and_replaces_one_only_when_told(club):
    club.coins(1)
    club.config(limits={"move": "100ms"})
    entered, submit = club.folder / "bots/mine.py", ["submit", "mine.py", "--to", "cup.yaml"]
    club.write("mine.py", bot_source("while True: pass"))
    assert "timeout" in club.ladder(*submit, status=1).stdout
    assert not entered.exists()
    club.write("mine.py", bot_source())
    club.ladder(*submit)
    club.write("mine.py", bot_source("pass"))
    assert "--replace" in club.ladder(*submit, status=1).stderr
    assert entered.read_text() == bot_source()
    club.write("mine/bot.py", bot_source())
    assert "submit its folder" in club.ladder("submit", "mine/bot.py", "--to", "cup.yaml", status=2).stderr
    club.ladder("submit", "mine", "--to", "cup.yaml", "--replace")
    assert sorted(path.name for path in entered.parent.iterdir()) == ["coin0.py", "mine"]
    history = club.json("entries", "history", "cup.yaml", "mine")["rows"]
    assert [(row["status"], row["playing"]) for row in history] == [
        ("broken", False),
        ("plays", False),
        ("plays", True),
    ]


def for_game(game):
    return bot_source() + f"    games = ('{game}',)\n"


def test_no_submission_replaces_a_house_bot_or_another_games(club):
    club.house("thieves_greedy")
    club.write("bots/member.py", for_game("sticky-fingers"))
    before = {path: path.read_bytes() for path in (club.folder / "bots").iterdir()}
    for name, why in (("thieves_greedy", "config's own bots"), ("member", "a bot for sticky-fingers")):
        submit = ["submit", club.write(f"in/{name}.py", bot_source()), "--to", "cup.yaml", "--replace"]
        assert why in club.ladder(*submit, status=2).stderr
    assert [row["status"] for row in club.json("import", "in", "--to", "cup.yaml")["rows"]] == [
        "unmatched"
    ] * 2
    assert {path: path.read_bytes() for path in (club.folder / "bots").iterdir()} == before


@pytest.mark.slow
def test_inits_club_has_entries_for_each_game_and_a_final(club):
    club.ladder("init", ".")
    for game in ("thieves", "sticky-fingers"):
        club.ladder("submit", club.write("member.py", for_game(game)), "--to", f"configs/{game}.yaml")
        for config in (f"configs/{game}.yaml", f"configs/{game}-final.yaml"):
            slow = "exclude=[ismcts, sticky_planner, thieves_memory]"
            assert "member" in by_bot(club.json("run", config, "--set", "deals=1", "--set", slow))
    assert (club.folder / "entrants/thieves/member.py").read_text() == for_game("thieves")
    club.config(game="sticky-fingers", bots="entrants/thieves/*")
    assert (
        "holds the entries for thieves"
        in club.ladder("submit", "member.py", "--to", "cup.yaml", status=2).stderr
    )


@pytest.mark.slow
def test_an_excluded_bot_is_not_told_that_it_plays(club):
    club.config(exclude=["mine"])
    assert (
        "does not play"
        in club.ladder("submit", club.write("mine.py", bot_source()), "--to", "cup.yaml").stdout
    )
