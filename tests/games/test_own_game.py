"""A game that is the organiser's own file or folder."""

import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
from club import GAMES, NO_SANDBOX, ROOT, SHELL_BOT, bot_source, by_bot, slowly

import ladder
from ladder.games.conformance import check_game, checked_steps
from ladder.games.own_game import code_hash

ROLLS = ["--game", "./rolls.py"]


def test_a_new_game_is_short_and_plays_at_once(club):
    assert "games --check ./cards.py" in club.ladder("new", "cards", "--kind", "game").stdout
    assert len((club.folder / "cards.py").read_text().splitlines()) < 45
    assert "already there" in club.ladder("new", "cards", "--kind", "game", status=2).stderr
    checked = club.ladder("games", "--check", "./cards.py").stdout
    assert "It has no sample" in checked
    assert "cards passed" in checked
    played = club.ladder("play", "coin", "--game", "./cards.py", input="bet\n").stdout
    assert re.search(r"Card +\d\n.*coin plays (call|fold)", played, re.DOTALL)
    club.ladder("new", "mine", "--game", "./cards.py")
    assert club.json("check", "mine.py", "--game", "./cards.py", "--matches", 2)["result"] == "payoffs"


def test_a_store_loads_no_game_that_nobody_named(club):
    club.game("rolls", "from random", "open(__file__ + '.ran', 'w').close()\nfrom random")
    club.coins(2)
    club.run()
    match, ran = club.records()[0]["id"], club.folder / "rolls.py.ran"
    ran.unlink()
    for command in (["standings"], ["logs", "coin0"], ["matches", "--bot", "coin0"], ["export"]):
        club.ladder(command[0], "out", *command[1:])
    needing_it = [["verify"], ["replay", match], ["report"], ["export", "--steps"]]
    for command, *more in needing_it:
        assert "add --game with its path" in club.ladder(command, "out", *more, status=2).stderr
    assert not ran.exists()
    for command, *more in needing_it:
        club.ladder(command, "out", *more, *ROLLS)
    assert "the same" in club.ladder("replay", "cup.yaml", match, "--bot", "coin0").stdout


@pytest.mark.slow
def test_a_suggested_replay_names_the_game(club):
    club.game("rolls")
    club.coins(2)
    club.run()
    assert "--game" not in club.ladder("matches", "cup.yaml").stderr
    assert "replay out --game GAME_FILE " in club.ladder("matches", "out").stderr
    club.write("judge.py", bot_source("return '0'", move_values="return {'0': 0, '1': 0.5, '2': 1}"))
    shown = club.ladder("review", "out", "--bot", "coin0", "--with", "judge.py", *ROLLS).stdout
    assert "coin0" in club.ladder(*shlex.split(shown.splitlines()[1].partition(" --bot")[0])[1:]).stdout


def test_its_hash_is_its_version(club):
    club.game("rolls")
    club.coins(2)
    assert club.run()["played"] == 4
    file = club.folder / "rolls.py"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert club.run()["played"] == 0
    club.game("rolls", "int(move) +", "9 * int(move) +")
    assert "played under the version" in club.ladder("verify", "cup.yaml", status=1).stderr
    assert club.run()["played"] == 4
    assert "another version of the rules: 4 matches" in club.ladder("verify", "cup.yaml").stdout


def test_every_byte_of_a_binary_file_is_in_its_version(tmp_path):
    versions = set()
    for content in (b"\0\n\0", b"\0\r\0"):
        (tmp_path / "table.npy").write_bytes(content)
        versions.add(code_hash(tmp_path))
    assert len(versions) == 2


def test_moves_made_at_once_are_hidden_until_all_are_made():
    game = ladder.game(str(GAMES / "bids.py"), 3)
    check_game(game, 0)
    one, other = game.start(0), game.start(0)
    for own, others in (("bid 0", "bid 2"), ("bid 1", "bid 0")):
        one.play(own)
        other.play(others)
        assert [one.view(seat) for seat in range(3)] == [other.view(seat) for seat in range(3)]
        assert one.key() != other.key()
    one.play("bid 2")
    for seat in range(3):
        assert [event.move for event in one.view(seat).events] == ["bid 0", "bid 1", "bid 2"]
        one.play("bid 0")
    assert [event.move for event in one.view(2).events] == ["bid 0"] * 3


def test_a_match_that_would_never_end_is_cut_short(club):
    endless = ("self.seat += 1", "self.seat, self.scores = 1 - self.seat, (1, 0)")
    club.game("rolls", *endless, 'result = "ranks"', 'result = "ranks"\n    max_steps = 30')
    club.coins(2)
    assert "4 matches reached the game's max_steps" in club.ladder("run", "cup.yaml").stderr
    assert club.run()["forfeits"] == {}
    steps = [(len(one["steps"]), one["ranks"]) for one in club.records("--steps", *ROLLS)]
    assert steps == [(30, [1, 2])] * 4
    club.ladder("verify", "cup.yaml")


@pytest.mark.slow
def test_a_match_that_ends_on_the_last_step_allowed_is_not_said_to_be_cut_short(club):
    club.game("rolls", 'result = "ranks"', 'result = "ranks"\n    max_steps = 2\n    seats = (2,)')
    club.coins(2)
    assert "max_steps" not in club.ladder("run", "cup.yaml").stderr
    assert "max_steps" not in club.ladder("games", "--check", "./rolls.py").stdout


@pytest.mark.slow
def test_a_game_that_never_finishes_fails_the_check(club):
    club.game("rolls", "self.seat += 1", "self.points.clear()", "seats = (2, 3)", "seats = (2,)")
    assert "call finish()" in club.ladder("games", "--check", "./rolls.py", status=1).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("super().__init__(players)", "pass"), "must first call `super().__init__(players)`"),
        (("of(self, seat)", "of(self, seat, card=1)"), "the fields that the View's class declares"),
        (('"ranks"', '"payoffs"\n    payoff_range = (-2, -1)'), "`payoff_range`, which is -2 to -1"),
    ],
)
def test_the_check_names_the_cure_for_a_common_slip(club, change, words):
    club.game("rolls", *change)
    assert words in club.ladder("games", "--check", "./rolls.py", status=1, allows_traceback=True).stderr


def test_with_all_revealed_a_seats_own_fields_say_whose_they_are(club):
    club.ladder("new", "cards", "--kind", "game")
    game = ladder.game(str(club.folder / "cards.py"))
    state = game.start(0)
    own, revealed = (
        [row.label for row in game.describe(state.view(1), one)] for one in (None, state.hidden())
    )
    assert (own, revealed) == (["Card", "Stake"], ["Card (seat 1)", "Stake (seat 1)", "Cards"])


@pytest.mark.slow
def test_a_games_fault_outside_play_is_put_down_to_it_too(club):
    club.game("rolls", "    def view(", "    def hidden(self):\n        return self.bord\n\n    def view(")
    club.coins(2)
    club.run()
    said = club.ladder("report", "cup.yaml", status=1, allows_traceback=True).stderr
    assert re.search(r"Error: the game in .*rolls.py failed. No bot is at fault", said)


@pytest.mark.slow
def test_check_gives_a_forfeit_the_worst_payoff(club):
    club.game("rolls", 'result = "ranks"', 'result, payoff_range = "payoffs", (-5, 7)')
    club.write("crasher.py", bot_source("1 / 0"))
    assert club.json("check", "crasher.py", *ROLLS, status=1)["score"] == -5


KEEPS_SEED = (
    *("    def view(", "    def chance(self):\n        return {'seed': self.seed}\n\n    def view("),
    *(
        "    def start(",
        "    def restore(self, chance):\n        return self.start(chance['seed'])\n\n    def start(",
    ),
)
ODD_GAMES = {
    "fractions": ("append(points)", "append(points / 4)"),
    "NumPy's numbers": ("self.finish(self.points)", "self.finish(__import__('numpy').array(self.points))"),
    "lists": ('("0", "1", "2")', '["0", "1", "2"]'),
    "moves with fields": ('("0", "1", "2")', "tuple(games.Move(str(n), at=(n, 0)) for n in range(3))"),
    "70,000 moves": ('("0", "1", "2")', "tuple(map(str, range(70_000)))"),
    "listed moves, with text for a secret one": (
        *("seats = (2, 3)", "seats, moves = (2, 3), {one: games.Move(one) for one in '012'}"),
        *("View.of(self, seat)", "View.of(self, seat, events=(games.Event(0, 'a secret'),))"),
    ),
    "a seed as its chance": KEEPS_SEED,
    "one player": ("seats = (2, 3)", "seats = (1,)", '"ranks"', '"payoffs"'),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ODD_GAMES)
def test_an_odd_game_plays_and_replays_as_it_was_played(club, kind):
    club.game("rolls", *ODD_GAMES[kind])
    club.bot("one", "{getattr(move, 'at', 0) for move in view.legal[:3]}", end="pass")
    club.coins(1)
    if kind == "fractions":
        club.described("program", {"bot.sh": SHELL_BOT}, run="sh bot.sh")
    assert club.run()["forfeits"] == {}
    matches = club.records("--steps", *ROLLS)
    assert [one["steps"][-1]["scores"] for one in matches] == [one["scores"] for one in matches] != []
    club.ladder("verify", "cup.yaml")
    club.ladder("report", "cup.yaml")


@pytest.mark.parametrize("isolation", ["best", *slowly("none")])
def test_a_games_own_fault_stops_the_run_and_shows_its_match(club, isolation):
    # Random moves at its start never get there.
    rare = (
        "points = 0 // (self.points != [2] * 9)\n        self.legal = tuple('012')[: 3 - (move != '2') * 2]"
    )
    rare += "\n        points, self.seat = int(move), self.seat - (len(self.points) < 9) * 1"
    club.game("rolls", "points = int(move) + self.rolls[self.seat]", rare, isolation=isolation)
    club.bot("one", "return view.legal[-1]")
    club.bot("other", "return view.legal[-1]")
    said = club.ladder("run", "cup.yaml", status=1, allows_traceback=True).stderr
    assert re.search(
        r"the game rolls failed in the match trial 1 of o\w+, stand-in. No bot is at fault", said
    )
    assert re.search(r'rolls.py", line 19, in apply\n.*ZeroDivisionError', said, re.DOTALL)
    seed, moves = re.search(r"game.start\((\d+)\), and play these moves: (.*)", said).groups()
    state = ladder.game(str(club.folder / "rolls.py")).start(int(seed))
    with pytest.raises(ZeroDivisionError):
        list(map(state.play, eval(moves)))
    assert club.stored() == 0


BROKEN_GAMES = {
    "plays differently from the same seed": ("Random(seed)", "Random()"),
    "sort whatever comes from a set": ('("0", "1", "2")', "tuple({str(n) for n in range(30)})"),
    "a move is not text": ('("0", "1", "2")', "(0, 1, 2)"),
    "cannot be sent to a bot": ("games.View.of(self, seat)", "games.View(seat, self.legal, ('a', 'b'), ())"),
    "call ask() or finish()": ("self.finish(self.points)", "self.legal = ()"),
    "not all numbers": ("append(points)", "append(float('nan'))"),
    "keep its data with it in a folder": (
        "from random",
        "open(__file__[:-8] + 'cup.yaml').close()\nfrom random",
    ),
    "views of two classes": (
        "return games.View.of(",
        "return (type('Later', (games.View,), {}) if self.points else games.View).of(",
    ),
    "the state's own": (
        "games.View.of(self, seat)",
        "games.View(seat, self.legal[::-1] * (seat == self.seat), self.scores, ())",
    ),
    "give the state `self.players`": ("super().__init__(players)", "super().__init__(5)"),
}


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("words", BROKEN_GAMES)
def test_a_game_that_could_not_be_replayed_is_stopped_before_it_is_stored(club, words):
    club.game("rolls", *BROKEN_GAMES[words])
    club.coins(2)
    assert words in club.ladder("run", "cup.yaml", status=1, allows_traceback=True).stderr
    assert club.stored() == 0
    assert words in club.ladder("games", "--check", "./rolls.py", status=1, allows_traceback=True).stderr


@pytest.mark.slow
@pytest.mark.parametrize("command", [["compare", "one.py", "coin"], ["tune", "one.py", "--param", "a=1..2"]])
def test_comparing_and_tuning_refuse_such_a_game_too(club, command):
    club.game("rolls", "Random(seed)", "Random()")
    club.write("one.py", bot_source(init="pass").replace("__init__(self", "__init__(self, a=1"))
    assert "plays differently from the same seed" in club.ladder(*command, *ROLLS, status=1).stderr


def test_a_sound_sample_passes_the_check_in_a_match_that_is_cut_short():
    game = ladder.game("thieves")
    game.max_steps = 6
    assert checked_steps(game, seed=0, every=1) == (6, True)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (('    result = "ranks"\n', ""), 'must say `result = "ranks"`'),
        (("seats = (2, 3)", "seats = 2"), "as in `seats = [2]`"),
        (("seats = (2, 3)", "seats = (1, 2)"), "nobody to be ranked against"),
        (("def apply", "def _apply"), "if it has _apply, see the changelog"),
        (("    seats =", "    class rules_type: ...\n    seats ="), "subclass of ladder.games.Rules"),
        (("    seats =", "    class rules_type(games.Rules): fine = 2\n    seats ="), "`fine: int = 2`"),
        (("def start", "def begin"), "must define start"),
        (("(games.Game)", ""), "defines no subclass of ladder.games.Game"),
        (("seats =", 'name = "Thieves"\n    seats ='), "cannot be called 'thieves'"),
        (("from ladder import games", "from ladder import game s"), 'rolls.py", line 5'),
        (('"ranks"', '"payoffs"\n    payoff_range = (3, 1)'), "must be the worst payoff and then the best"),
    ],
)
def test_a_file_that_is_no_game_is_refused_with_the_cure(club, change, words):
    club.game("rolls", *change)
    with pytest.raises(ladder.UsageError, match=re.escape(words)):
        ladder.game(str(club.folder / "rolls.py"))


def test_a_path_that_leads_to_no_game_is_explained(club, monkeypatch):
    club.game("rolls")
    monkeypatch.chdir(club.folder)
    for text, words in {
        "rolls": "write ./rolls.py",
        "./role.py": "no role.py",
        "./tmp": "no tmp/game.py",
    }.items():
        with pytest.raises(ladder.UsageError, match=words):
            ladder.game(text)
    shutil.copy("rolls.py", "game.py")
    with pytest.raises(ladder.UsageError, match="bots may read every file in it"):
        ladder.run({"game": ".", "bots": []})


def test_whatever_needs_a_missing_part_says_so(club):
    club.game("rolls")
    club.house("ismcts")
    said = club.ladder("check", "bots/ismcts", *ROLLS, "--matches", 1, status=1).stdout
    assert "rolls gives no sample(view, rng)" in said
    with pytest.raises(ValueError, match="rolls has no fixed list of moves"):
        _ = ladder.game(str(club.folder / "rolls.py")).actions


def test_a_program_in_a_games_folder_stays_executable_in_its_copies(club):
    club.game_with_a_program()
    club.coins(2)
    assert club.run()["forfeits"] == {}
    club.ladder("kit", "cup.yaml", "--out", "kit.zip")
    assert zipfile.ZipFile(club.folder / "kit.zip").getinfo("games/rolls/engine").external_attr >> 16 & 0o100


@pytest.mark.slow
def test_the_kit_and_a_backup_carry_the_game(club):
    club.game("rolls")
    club.coins(2)
    club.run()
    club.ladder("backup", "cup.yaml", "--out", "all.zip")
    assert "rolls.py" in zipfile.ZipFile(club.folder / "all.zip").namelist()
    club.ladder("kit", "cup.yaml", "--out", "kit.zip")
    zipfile.ZipFile(club.folder / "kit.zip").extractall(kit := club.folder / "kit")
    assert "ladder new mine --game ./games/rolls.py" in (kit / "README.md").read_text()
    club.ladder("check", "bots/coin.py", "--config", "configs/rolls.yaml", cwd=kit, env=NO_SANDBOX)


@pytest.mark.tool
def test_a_copy_of_thieves_in_a_folder_has_all_that_thieves_has(club):
    folder = club.folder / "robbers"
    shutil.copytree(ROOT / "ladder/games/thieves", folder, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "game.py").write_text((folder / "__init__.py").read_text())
    for file in folder.glob("*.py"):
        file.write_text(file.read_text().replace("from ladder.games.thieves import", "from .game import"))
        file.write_text(
            file.read_text().replace("ladder.games.thieves.", ".").replace('"thieves"', '"robbers"')
        )
    club.config(game="./robbers")
    club.coins(1)
    search = (
        "ladder.fast.playouts(self.game.sample(view, self.rng), 2); ladder.learn.Observer(self.game)(view)"
    )
    club.bot("fast", search, top="import ladder.fast, ladder.learn")
    result = club.run("--set", "limits.move=60s")
    assert (set(by_bot(result)), result["forfeits"]) == ({"coin0", "fast"}, {})
    match = club.records()[0]["id"]
    club.write("robbers/art.css", "/* restyled */")
    club.ladder("report", "cup.yaml", "--match", match)
    assert "ladder/games/robbers/art.js" in (club.folder / f"out/report/matches/{match}.html").read_text()
    assert (club.folder / "out/report/assets/robbers-art.css").read_text() == "/* restyled */"
    script = "import ladder, ladder.learn; print(ladder.learn.batch('./robbers', size=2).mask.sum())"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=club.folder).strip() == b"26"
    moved = shutil.copytree(folder, club.folder / "moved/robbers")  # Numba has cached it under its old path
    assert subprocess.check_output([sys.executable, "-c", script], cwd=moved.parent).strip() == b"26"
