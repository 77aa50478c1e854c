"""`ladder review`, and the hints of `ladder play`."""

import shlex
from statistics import fmean

import pytest
from club import BOTS, COIN, THIEVES, bot_source, needs, needs_sandbox

SOLVER = BOTS / "thieves_solver"
BY_PLACE = "return {move: 1 - place / 100 for place, move in enumerate(view.legal)}"


def judge(club, body, **more):
    return club.write("judge.py", bot_source("raise SystemExit", move_values=body, **more))


@pytest.fixture(scope="module")
def played(new_club):
    club = new_club()
    club.house("coin", "thieves_greedy", "thieves_solver")
    club.config(deals=5)
    club.run()
    return club


def review(club, bot, judge, *more, where="out"):
    return club.json("review", where, "--bot", bot, "--with", judge, *more)


@pytest.mark.slow
def test_a_bot_that_has_not_blundered_yet_is_not_called_sure_to_be_perfect(club):
    club.coins(2)
    club.game("rolls", deals=10)
    club.run()
    judge(club, "return [1] * len(view.legal)")
    found = club.json("review", "cup.yaml", "--bot", "coin0", "--with", "judge.py")
    assert found["mean_loss"] == 0
    assert 0.13 < found["margin"] < 0.25, "one whole loss in 26% of deals is missed one time in twenty"


def test_every_loss_is_what_the_judge_said(played):
    found = review(played, "coin", judge(played, BY_PLACE))
    moves = [
        {
            "match": match["id"],
            "step": at,
            "seat": step["seat"],
            "played": step["move"],
            "best": step["legal"][0],
        }
        | {"loss": step["legal"].index(step["move"]) / 100, "value": 1}
        for match in played.records("--steps")
        for at, step in enumerate(match["steps"])
        if match["bots"][step["seat"]] == "coin" and len(step["legal"]) > 1
    ]
    assert (found["bot"], found["judge"], found["matches"], found["moves"]) == (
        "coin",
        "judge",
        20,
        len(moves),
    )
    assert found["mean_loss"] == pytest.approx(fmean(move["loss"] for move in moves))
    assert found["blunders"] == sorted(
        (move for move in moves if move["loss"]), key=lambda move: -move["loss"]
    )
    assert 0.01 < found["margin"] < 0.02


@pytest.mark.slow
def test_the_solver_finds_fault_with_all_but_itself(played):
    own, coin = (
        review(played, bot, "thieves_solver", where="cup.yaml") for bot in ("thieves_solver", "coin")
    )
    assert (own["mean_loss"], own["blunders"]) == (0, [])
    assert coin["mean_loss"] > 0.02
    worst = coin["blunders"][0]
    one = review(played, "coin", SOLVER, "--match", worst["match"][:6], "--top", 1)
    assert (one["matches"], one["margin"], one["blunders"]) == (1, None, [worst])


@pytest.mark.slow
def test_the_command_that_is_shown_opens_the_debugger_at_that_move(played):
    arguments = ["review", "cup.yaml", "--bot", "thieves_greedy", "--with", SOLVER, "--top", 1]
    (worst,) = played.json(*arguments)["blunders"]
    said, command, *_ = played.ladder(*arguments).stdout.splitlines()
    assert f"{worst['played']}, where {worst['best']} was better" in said
    session = played.ladder(
        *shlex.split(command)[1:], input="p len(view.events) > 0, view.seat\nr\nc\n"
    ).stdout
    assert f", {worst['seat']})" in session
    assert f"->'{worst['played']}'" in session
    arguments[1] = "out"
    assert "For PATH, give thieves_greedy's file" in " ".join(played.ladder(*arguments).stdout.split())


@pytest.mark.slow
def test_a_judge_gets_the_views_that_the_bot_got_and_none_after_a_forfeit(club):
    count = "self.events += len(view.events); self.asked += 1"
    club.bot(
        "quitter", f"{count}\nprint(self.events)\nassert self.asked < 9", init="self.events = self.asked = 0"
    )
    club.coins(2)
    club.config(game="sticky-fingers", players=3, deals=1, trials=0)
    club.run()
    values = f"{count}\nreturn [self.events / 1000] + [0] * (len(view.legal) - 1)"
    found = review(club, "quitter", judge(club, values, init="self.events = self.asked = 0"))
    assert found["moves"] == 3 * 8
    assert found["blunders"]
    for one in found["blunders"]:
        log = club.ladder("logs", "out", "quitter", "--match", one["match"]).stdout
        assert str(round(one["loss"] * 1000)) in log.split()


@pytest.mark.slow
def test_sticky_net_finds_that_greedy_loses_less_than_a_coin(club):
    club.house("coin", "sticky_greedy")
    club.config(game="sticky-fingers", players=2, rules={"max_rounds": 12})
    club.run()
    greedy, coin = (review(club, bot, BOTS / "sticky_net")["mean_loss"] for bot in ("sticky_greedy", "coin"))
    assert 0 < greedy < coin


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 1 / 0", "judge.py, line 6: ZeroDivisionError"),
        ("return dict(enumerate(view.legal))", "returned a dict that has no key '"),
        ("return ['0.5'] * len(view.legal)", "did not return a number for each legal move"),
        ("return None", "did not return a number for each legal move"),
        ("return dict.fromkeys(view.legal, -1)", "not from 0 to 1"),
        ("return dict.fromkeys(view.legal, float('nan'))", "not from 0 to 1"),
        ("print('so far', 'so good'); 1 / 0", "so far so good"),
        ("os._exit(3)", "exited with status 3"),
    ],
)
def test_a_judge_that_fails_is_told_where(played, body, cause):
    arguments = ["review", "out", "--bot", "coin", "--with", judge(played, body)]
    done = played.ladder(*arguments, status=1, allows_traceback=True)
    assert "judge's move_values failed at step" in done.stderr
    assert cause in done.stderr


@pytest.mark.slow
def test_wrong_arguments_are_named(played):
    def refusal(*arguments):
        return played.ladder("review", "out", *arguments, status=2).stderr

    other = next(match["id"] for match in played.records() if "coin" not in match["bots"])
    assert "coin has no move_values(view)" in refusal("--bot", "coin", "--with", COIN)
    assert "did you mean coin?" in refusal("--bot", "coyn", "--with", SOLVER)
    assert "plays sticky-fingers, not thieves" in refusal("--bot", "coin", "--with", BOTS / "sticky_net")
    assert "coin did not play match" in refusal("--bot", "coin", "--with", SOLVER, "--match", other)


@needs_sandbox
def test_a_judge_is_sandboxed(played):
    spy = judge(played, f"open({str(played.store)!r}); {BY_PLACE}")
    done = played.ladder("review", "out", "--bot", "coin", "--with", spy, status=1, allows_traceback=True)
    assert "PermissionError" in done.stderr


@pytest.mark.slow
def test_a_ladders_tight_limits_do_not_bind_the_judge(club):
    club.coins(2)
    club.config(deals=1, limits={"move": "50ms", "match": "100ms"}, rules={"max_turns": 2})
    club.run()
    slow = f"began = time.process_time()\nwhile time.process_time() < began + 0.2: pass\n{BY_PLACE}"
    judge(club, slow)
    assert review(club, "coin0", "judge.py", where="cup.yaml")["moves"] == 2
    club.config(bots=["bots/*", {"path": "judge.py", "name": "odds", "limits": {"move": "50ms"}}])
    assert review(club, "coin0", "odds", where="cup.yaml")["moves"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["two words", "$(touch x); 'a\"", "-x"])
def test_a_name_stays_one_word_of_the_command(club, name):
    club.config(bots=[str(COIN), {"path": str(COIN), "name": name}], deals=1)
    club.run()
    shown = club.ladder("review", "cup.yaml", "--bot", name, "--with", judge(club, BY_PLACE)).stdout
    assert shlex.split(shown.splitlines()[1])[-3] == name


@pytest.mark.slow
def test_a_house_judge_is_found_by_its_name_from_anywhere(played):
    assert review(played, "coin", "thieves_solver") == review(played, "coin", SOLVER)


@pytest.mark.slow
def test_the_debugger_is_reached_though_the_bot_has_changed(club):
    club.bot("mine", "return view.legal[0]")
    club.coins(1)
    club.run()
    match = next(one for one in club.records("--steps") if one["bots"][0] == "mine")
    step = [at for at, one in enumerate(match["steps"]) if one["seat"] == 0][3]
    club.bot("mine", "return view.legal[-1]")
    arguments = ["replay", "cup.yaml", match["id"], "--bot", "mine", "--break", step]
    done = club.ladder(*arguments, input="c\n", status=1)
    assert "plays otherwise at step 0" in done.stderr
    assert "(Pdb)" in done.stdout
    assert f"At step {step}, mine plays" in done.stdout


@needs("node")
def test_a_programs_command_has_no_debugger(club):
    club.coins(1)
    club.ladder("new", "js", *THIEVES, "--language", "javascript", cwd=club.folder / "bots")
    club.run()
    for where in ("cup.yaml", "out"):
        shown = club.ladder("review", where, "--bot", "js", "--with", SOLVER).stdout
        assert "--break" not in shown
        club.ladder(*shlex.split(shown.splitlines()[1])[1:])


@pytest.mark.slow
def test_what_a_failed_judge_printed_is_quoted(played):
    arguments = ["review", "out", "--bot", "coin", "--with", judge(played, "print('\\tthinking'); return {}")]
    said = played.ladder(*arguments, status=1).stderr
    assert (said.count("Error: "), "  |     thinking" in said) == (1, True)


def test_play_gives_hints_and_remarks_on_a_blunder(club):
    arguments = ["play", COIN, *THIEVES, "--seed", 1, "--with", judge(club, BY_PLACE)]
    shown = club.ladder(*arguments, input="8\n2\nq\n").stdout
    assert "expect 100% from 1 (pass); 99% from 2 (place 0 left); 98% from 3" in " ".join(shown.split())
    assert shown.count("That lost") == 1
    assert "That lost 7% of the score; pass was better." in shown


@pytest.mark.slow
def test_a_match_goes_on_when_its_hints_fail(club):
    shown = club.ladder("play", COIN, *THIEVES, "--with", judge(club, "1 / 0"), input="1\n" * 400).stdout
    assert shown.count("No more hints") == 1
    assert "forfeit" not in shown
    assert "For this deal again" in shown


def test_the_worst_move_is_printed_with_the_command_that_shows_it(played):
    shown = played.ladder(
        "review", "cup.yaml", "--bot", "coin", "--with", judge(played, BY_PLACE), "--top", 1
    )
    assert shown.stdout.count("ladder replay cup.yaml ") == shown.stdout.count("--bot coin --break") == 1
