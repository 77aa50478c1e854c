"""Who plays, who is excluded, and why."""

import os

import pytest
from club import SHELL_BOT, bot_source, by_bot, reasons


def test_a_bot_that_cannot_play_is_excluded_and_the_rest_play(club):
    club.coins(2)
    club.write("bots/typo.py", "from ladder import Bot\n\nclass Typo(Bot) oops:\n    pass")
    club.bot("needy", top="import no_such_package")
    club.write("bots/empty.py", "")
    club.bot("twins", top="class Other(Bot): pass")
    club.bot("spins", top="while True: pass")
    club.bot("naps", top="time.sleep(99)")
    club.bot("aborts", top="os._exit(1)")
    club.write("bots/wide.py", bot_source().encode("utf-16"))
    club.write("bots/fussy.py", bot_source(init="pass").replace("__init__(self)", "__init__(self, depth)"))
    os.truncate(club.bot("heavy"), 51 * 2**20)
    (club.folder / "bots/link.py").symlink_to("coin0.py")
    club.write("bots/peeks/bot.py", bot_source()).with_name("notes").symlink_to(club.folder / "cup.yaml")
    club.bot("same")
    club.write("bots/speller.py", bot_source() + "    games = ('theives',)")
    club.write("bots/same/bot.py", bot_source())
    club.bot("hangs", "while True: pass")
    club.bot("wrong", "return 0")
    club.config(limits={"load": 0.7, "move": 0.1}, workers=4)
    result = club.run()
    assert set(by_bot(result)) == {"coin0", "coin1"}
    found = {each["bot"]: f"{each['kind']}: {each['reason']}" for each in result["excluded"]}
    expected = {
        "typo": "load: typo.py, line 3: ",
        "needy": "load: needy.py, line 3: no module named 'no_such_package'",
        "empty": "load: empty.py, line 1: defines no Bot",
        "twins": "load: twins.py, line 4: defines a second",
        "spins": "load: spins.py: on import, it used more",
        "naps": "load: naps.py: on import, it slept",
        "aborts": "load: aborts.py: on import, it exited",
        "wide": "load: wide.py, line 1: is not UTF-8",
        "fussy": "load: fussy.py: its __init__ needs 'depth'",
        "heavy": "load: it is over the limit of 50 MB",
        "link": "load: it is a symbolic link",
        "peeks": "load: notes is a symbolic link",
        "same": "load: same.py shares its name",
        "speller": "load: speller.py: its `games` names an unknown game; did you mean thieves?",
        "hangs": "timeout: forfeited all 3 trials",
        "wrong": "illegal: forfeited all 3 trials",
    }
    assert {name: reason[: len(expected[name])] for name, reason in found.items()} == expected
    assert "typo is excluded (load): it does not load" in club.ladder("standings", "out").stdout
    assert "class Typo(Bot) oops" in club.ladder("logs", "out", "typo").stdout
    assert "trial 3, seat 0, step 0: illegal" in club.ladder("logs", "out", "wrong").stdout
    assert "50 MB" in club.ladder("logs", "out", "heavy").stdout


@pytest.mark.slow
def test_an_entry_that_is_no_bot_is_named_and_a_failed_trial_is_not_for_ever(club):
    club.coins(2)
    for name in ("notepad.py.txt", "folder/main.py", "README.md", "notes.txt"):
        club.write(f"bots/{name}", bot_source())
    bad_night = club.write("bad-night", "")
    club.bot("unlucky", f"while os.path.exists({str(bad_night)!r}): pass")
    club.config(limits={"move": 0.1}, trials=1)
    first = club.ladder("run", "cup.yaml")
    assert "they are no bots: notes.txt\n" in first.stderr
    assert "notepad is excluded" in first.stdout
    assert "unlucky is excluded (timeout)" in first.stdout
    bad_night.unlink()
    assert "unlucky" in by_bot(club.run())


@pytest.mark.slow
def test_too_few_left_is_a_config_error_that_deletes_nothing(club):
    club.coins(2)
    club.run()
    club.write("bots/coin1.py", "oops oops")
    assert "coin1.py, line 1: invalid syntax" in club.refusal("--fresh")
    assert club.stored() == 4


@pytest.mark.slow
def test_a_command_in_a_config_is_refused_with_the_description_to_write(club):
    club.coins(2)
    club.config(bots=["bots/*", {"name": "own", "command": ["sh", "my bot.sh"], "trusted": True}])
    refusal = club.refusal()
    assert "a ladder-bot.yaml that says `run: sh 'my bot.sh'`" in refusal
    club.write("bots/own/ladder-bot.yaml", refusal.split("`")[1])
    club.write("bots/own/my bot.sh", SHELL_BOT)
    club.config(deals=1)
    assert by_bot(club.run())["own"]["matches"] == 4


@pytest.mark.slow
@pytest.mark.parametrize("slow_in", ["top", "init"])
def test_an_old_failure_leaves_the_log_once_the_bot_plays(club, slow_in):
    club.coins(2)
    club.bot("heavy", **{slow_in: "bytearray(200 * 2**20)"})
    assert list(reasons(club.run("--set", "limits.memory=100MB"))) == ["heavy"]
    assert "MemoryError" in club.log("heavy")
    assert club.run()["excluded"] == []
    assert "had no faults" in club.log("heavy")


def test_what_is_published_quotes_nothing_from_inside_a_bot(club):
    club.coins(2)
    club.bot("importer", top="import private_module")
    club.bot("raiser", "raise PrivateError", top="class PrivateError(Exception): pass")
    club.write("bots/linker/bot.py", "").with_name("private_link").symlink_to("/")
    told = reasons(club.run())
    club.ladder("report", "out")
    published = [club.store, *(path for path in club.folder.glob("out/report/**/*") if path.is_file())]
    for bot, word in {
        "importer": "private_module",
        "raiser": "PrivateError",
        "linker": "private_link",
    }.items():
        assert word in told[bot]
        assert word in club.log(bot)
        assert not any(word.encode() in file.read_bytes() for file in published)


@pytest.mark.slow
def test_the_log_of_a_bot_that_never_ran_gives_the_reason(club):
    club.coins(2)
    club.write("bots/packed.zip", b"")
    club.run()
    assert "it is a zip" in club.log("packed")
