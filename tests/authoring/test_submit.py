"""`ladder submit`."""

from club import bot_source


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
