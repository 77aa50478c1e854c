"""What people and programs read, in which users' text stays text."""

import csv
import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest
from club import HOSTILE_NAMES, LADDER, by_bot


@pytest.fixture(scope="module")
def hostile(new_club):
    club = new_club()
    club.bot("loud", f"print({chr(10).join(HOSTILE_NAMES)!r}); raise ValueError({HOSTILE_NAMES!r})")
    club.bot("coin")
    club.write("bots/::error::=broken.py", "oops oops")
    named = [{"path": "bots/coin.py", "name": name} for name in HOSTILE_NAMES]
    club.config(name="../<b>cup", output=None, bots=["bots/*", *named], deals=1, trials=0)
    club.result = club.run()
    return club


def test_json_keeps_names_exact_and_a_name_is_no_path(hostile):
    assert set(by_bot(hostile.result)) == {"coin", "loud", *HOSTILE_NAMES}
    assert [path.name for path in (hostile.folder / "results").iterdir()] == ["__b_cup"]


@pytest.mark.parametrize(
    "command",
    [
        "run cup.yaml",
        "run cup.yaml --dry-run",
        "logs cup.yaml loud",
        "check bots/loud.py --game thieves",
        "standings cup.yaml --format markdown",
        "standings cup.yaml --format csv",
        "standings cup.yaml --json",
        "standings cup.yaml --by opponent",
        "combine cup.yaml",
        "combine cup.yaml --format csv",
        "run cup.yaml --set format=knockout --output final",
        "export cup.yaml --format csv",
    ],
)
@pytest.mark.slow_after(3)
def test_no_escape_code_or_log_command_gets_out(hostile, command):
    done = hostile.ladder(*command.split(), status=command.startswith("check"))
    assert not re.search(r"\x1b|^\s*::|##\[", done.stdout + done.stderr, re.MULTILINE)


def test_markup_and_formulas_stay_text(hostile):
    assert "[bold]loud[/]" in hostile.ladder("standings", "cup.yaml").stdout
    markdown = hostile.ladder("standings", "cup.yaml", "--format", "markdown").stdout
    assert "<" not in markdown
    assert {len(re.findall(r"(?<!\\)\|", row)) for row in markdown.splitlines() if row[:1] == "|"} == {10}
    rows = list(
        csv.DictReader(hostile.ladder("standings", "cup.yaml", "--format", "csv").stdout.splitlines())
    )
    assert len(rows) == len(HOSTILE_NAMES) + 3
    assert "'=SUM(1)" in [row["bot"] for row in rows]
    assert rows[-1]["excluded"].startswith("load: ")


def on_a_terminal(club, *arguments, typed=""):
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = {name: value for name, value in club.env.items() if name != "NO_COLOR"}
    env |= {"TERM": "xterm-256color", "COLUMNS": "80"}
    shown = b""
    with subprocess.Popen([*LADDER, *arguments], cwd=club.folder, env=env, **streams) as process:
        os.close(theirs)
        os.write(ours, typed.encode())
        with suppress(OSError):  # which is how a terminal ends
            while data := os.read(ours, 4096):
                shown += data
    os.close(ours)
    assert process.returncode == 0, shown
    return shown.decode()


def test_a_terminal_gets_a_progress_bar_and_a_table_within_80_columns(club):
    for name in ("a" * 70, "b"):
        club.bot(name, init="time.sleep(0.02)")
    club.config(deals=20)
    shown = on_a_terminal(club, "run", "cup.yaml")
    assert re.search(r"━.* of 40 matches, [\d.,]+/s, [\d.]+ m?s left", shown)
    table = re.sub(r"\x1b\[[\d;?]*\w", "", shown).partition("TrueSkill")[2]
    assert 70 < max(map(len, table.splitlines())) <= 80


def test_a_terminal_gets_a_coloured_replay_one_step_at_a_time(club, old_store):
    club.write("out/ladder.db", old_store.read_bytes())
    shown = on_a_terminal(club, "replay", "out", club.records()[0]["id"], typed="\n9\nb\nq\n")
    assert re.findall(r"Step (\d+):", shown) == ["0", "1", "9", "8"]
    assert "\x1b[" in shown


@pytest.mark.slow
def test_progress_says_that_a_ceiling_may_not_be_reached(club):
    for name in "ab":
        club.bot(name, init="time.sleep(0.1)")
    club.config(deals=500, stop="sure")
    with club.start() as runner:
        runner.stderr.readline()
        line = runner.stderr.readline()
        runner.terminate()
    assert re.fullmatch(r"\d+ of at most 1,000 matches, [\d.]+/s, at most .* left\n", line)


@pytest.mark.slow
def test_a_log_gets_a_progress_line_now_and_then(club):
    for name in "ab":
        club.bot(name, init="time.sleep(0.1)")
    club.config(deals=500, workers=1)
    with club.start() as runner:
        assert runner.stderr.readline().startswith("Running cup: 2 bots, 1,000 matches")
        assert re.fullmatch(r"\d+ of 1,000 matches, [\d.]+/s, .* left\n", runner.stderr.readline())
