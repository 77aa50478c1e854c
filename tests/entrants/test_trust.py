"""Other people's code never runs unconfined unless someone has said so."""

import zipfile

import pytest
from club import NO_SANDBOX, THIEVES, bot_source, needs_sandbox


@pytest.fixture
def snoop(club):
    """A file that is there once `bots/snoop.py` has run unconfined."""
    trace = club.folder / "trace"
    club.house("coin")
    club.bot("snoop", top=f"try: open({str(trace)!r}, 'w').close()\nexcept OSError: print('confined')")
    club.config(isolation=None, seed=None)
    return trace


@pytest.mark.parametrize(
    "command",
    [
        "run cup.yaml",
        "run cup.yaml --dry-run",
        "import bots/snoop.py --to cup.yaml --dry-run",
        "check snoop --config cup.yaml",
        "compare snoop coin --config cup.yaml",
        "play snoop --config cup.yaml",
        "similar cup.yaml",
    ],
)
@pytest.mark.slow_after(2)
def test_without_a_sandbox_a_strangers_bot_is_refused_with_both_cures(club, snoop, command):
    refusal = club.ladder(*command.split(), env=NO_SANDBOX, status=2).stderr
    assert all(words in refusal for words in (": snoop\n", "WSL 2", "`isolation: process`"))
    assert not snoop.exists()
    assert not club.store.exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "run cup.yaml --set isolation=best",
        "run cup.yaml --set isolation=process",
        "check bots/snoop.py --config cup.yaml --matches 1",
        "check bots/snoop.py --game thieves --matches 1",
    ],
)
def test_it_runs_once_someone_has_said_so(club, snoop, command):
    assert "isolation: process" in club.ladder(*command.split(), env=NO_SANDBOX).stdout
    assert snoop.exists()


@pytest.mark.slow
def test_house_bots_play_without_a_sandbox_only_while_they_are_unchanged(club):
    club.house("coin", "thieves_greedy", "ismcts")
    club.write("bots/junk.zip", "")
    club.bot("barred")
    club.config(isolation=None, seed=None, exclude=["barred", "ismcts"])
    assert club.run(env=NO_SANDBOX)["isolation"] == "process"
    club.write("bots/coin.py", (club.folder / "bots/coin.py").read_text() + "# edited")
    club.write("bots/ismcts/random.py", "")
    assert ": coin, ismcts\n" in club.refusal("--set", "exclude=barred", env=NO_SANDBOX)


@pytest.mark.slow
def test_the_kits_config_plays_without_a_sandbox_and_no_config_that_others_enter_does(club):
    club.ladder("init", "class", "--course")
    club.ladder("kit", "class/configs/practice.yaml", "--out", "kit.zip")
    zipfile.ZipFile(club.folder / "kit.zip").extractall(club.folder / "kit")
    club.ladder("init", "club")
    club.env |= NO_SANDBOX
    club.ladder("new", "mine", *THIEVES)
    club.ladder("submit", "mine.py", "--to", "kit/configs/thieves.yaml")
    assert club.json("run", "configs/thieves.yaml", cwd=club.folder / "kit")["matches"] == 40
    for entries in ("class/entries", "class/final", "club/bots"):
        club.write(f"{entries}/mine.py", bot_source())
    for config in ("class/practice", "class/marked", "club/thieves", "club/sticky-fingers"):
        path = config.replace("/", "/configs/") + ".yaml"
        assert "has no sandbox" in club.ladder("run", path, status=2).stderr
        assert "seed" not in (club.folder / path).read_text()


@pytest.mark.slow
@needs_sandbox
def test_replay_confines_a_bot_and_debugs_a_students_only_on_trust(club, snoop):
    club.config(roster="roster.csv", deals=1, trials=0)
    club.run()
    match = club.records()[0]["id"]
    assert "| confined" in club.ladder("replay", "cup.yaml", match, "--bot", "snoop").stderr
    club.write("bots/newer.py", (club.folder / "bots/snoop.py").read_bytes())
    for where, bot in (("cup.yaml", "snoop"), ("out", "bots/snoop.py"), ("out", "bots/newer.py")):
        debug = ["replay", where, match, "--bot", bot, "--seat", 0, "--break", 0]
        assert "--trust" in club.ladder(*debug, status=2).stderr
    assert not snoop.exists()
    assert "(Pdb)" in club.ladder(*debug, "--trust", input="quit\n", status=130).stdout
    assert snoop.exists()


@needs_sandbox
@pytest.mark.slow
def test_a_store_has_no_say_in_how_a_bot_is_confined(club, snoop):
    club.run("--set", "isolation=process")
    snoop.unlink()
    club.ladder("replay", "out", club.records()[0]["id"], "--bot", "bots/snoop.py")
    assert not snoop.exists()


@pytest.fixture
def unconfined(club):
    """A finished benchmark, whose entrant could tell that it had no sandbox, and then gave up."""
    club.house("coin")
    club.bot("entrant", "assert cannot_look()", top=CANNOT_LOOK)
    marks = [{"against": "coin", "score": 0, "points": 10}]
    club.config(format={"kind": "benchmark", "baselines": ["coin"]}, marks=marks, trials=0, deals=3)
    assert club.run("--set", "isolation=process")["forfeits"] == {"entrant": {"error": 6}}
    return club


CANNOT_LOOK = """
def cannot_look():
    try: os.listdir("/")
    except OSError: return True
"""


@needs_sandbox
def test_matches_that_had_no_sandbox_are_never_marked_and_are_played_again(unconfined):
    club = unconfined
    assert "6 matches had less isolation" in club.ladder("grade", "cup.yaml", status=1).stderr
    result = club.run()
    assert (result["played"], result["isolation"], result["forfeits"]) == (6, "sandbox", {})
    assert "AssertionError" not in club.log("entrant")
    assert club.json("grade", "cup.yaml")["rows"][0]["points"] == 10


@needs_sandbox
@pytest.mark.slow
def test_they_are_also_replaced_by_stages_and_by_shards(unconfined):
    club = unconfined
    club.ladder("feedback", "cup.yaml", "--out", "feedback")
    assert "10 of 10" not in (club.folder / "feedback/entrant/index.html").read_text()
    assert club.run("--dry-run")["reasons"] == {"they were played with no sandbox": 6}
    for shard in (1, 2):
        club.write(f"part{shard}/ladder.db", club.store.read_bytes())
        club.run("--shard", f"{shard}/2", "--output", f"part{shard}")
        club.ladder("verify", f"part{shard}")
    club.ladder("merge", "out", "part1", "part2")
    merged = club.json("standings", "out")
    assert (merged["matches"], merged["isolation"], merged["forfeits"]) == (6, "sandbox", {})
    club.ladder("verify", "out")
    assert club.run("--set", "isolation=process")["played"] == 0, "more isolation than was asked for will do"
    club.ladder("feedback", "cup.yaml", "--out", "feedback")
    assert "10 of 10" in (club.folder / "feedback/entrant/index.html").read_text()
