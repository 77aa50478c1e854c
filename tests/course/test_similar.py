"""`ladder similar`."""

import re

import pytest
from classroom import INDEPENDENT
from club import GREEDY, SHELL_BOT, bot_source, needs_sandbox
from disguises import packed, renamed, with_other_dice

from ladder.course.fingerprints import fingerprints


def pairs_of(course, *options):
    return {frozenset(pair["bots"]): pair for pair in course.json("similar", "cup.yaml", *options)["pairs"]}


@pytest.mark.slow
def test_copies_are_found_by_source_or_by_moves_and_templates_do_not_count(course):
    first, second, third = (path.read_text() for path in sorted(INDEPENDENT.glob("*.py"))[3:6])
    sources = {"badger": first, "otter": with_other_dice(first), "stoat": second, "heron": packed(second)}
    sources |= {"gecko": third, "lynx": renamed(GREEDY.read_text()), "yak": f"{third}\ndef ("}
    for name, source in sources.items():
        course.write(f"entries/{name}.py", source.encode())
    for name in ("new1", "new2"):
        course.ladder("new", name, "--game", "thieves", cwd=course.folder / "entries")
    pairs = pairs_of(course)

    def pair(*bots):
        return pairs.pop(frozenset(bots))

    assert next(iter(pairs)) == {"lynx", "thieves_greedy"}
    assert pair("lynx", "thieves_greedy")["source"] > 0.9
    assert pair("gecko", "yak")["positions"] == 0
    copy, hidden, untouched = pair("badger", "otter"), pair("stoat", "heron"), pair("new1", "new2")
    assert (copy["source"] > 0.9, copy["ids"]) == (True, [["s001"], ["s002"]])
    assert [(one["source"], one["moves"]) for one in (hidden, untouched)] == [(0, 1), (0, 1)]
    assert not pairs


@pytest.mark.slow
def test_a_courses_own_starter_code_is_left_out_and_it_says_that_these_are_leads(course):
    for name in ("badger", "otter"):
        course.write(f"entries/{name}.py", (INDEPENDENT / "student04.py").read_bytes())
    assert all(part in course.ladder("similar", "cup.yaml").stdout for part in ("badger (s001)", "leads"))
    (pair,) = pairs_of(course, "--template", INDEPENDENT / "student04.py").values()
    assert pair["source"] == 0


@needs_sandbox
@pytest.mark.slow
def test_bots_and_programs_run_in_the_sandbox(course):
    course.write("entries/spy.py", bot_source(f"open({str(course.folder / 'spied')!r}, 'w')"))
    course.write("entries/first.py", bot_source("return view.legal[0]"))
    course.write("entries/shell/ladder-bot.yaml", "run: sh bot.sh")
    course.write("entries/shell/bot.sh", SHELL_BOT)
    assert [(*bots, pair["moves"]) for pair in pairs_of(course).values() for bots in [pair["bots"]]] == [
        ("first", "shell", 1)
    ]
    assert not (course.folder / "spied").exists()


def test_other_languages_are_read_without_names_comments_or_layout():
    one = b"int best(int a[], int n) { int top = 0; for (int i = 0; i < n; i++) if (a[i] > a[top]) top = i; }"
    other = one.replace(b"top", b"winner").replace(b"; ", b"; // mine\n")
    assert fingerprints({"a.cpp": one}) == fingerprints({"b.cpp": other}) != set()
    assert fingerprints({"a.cpp": one.replace(b">", b"<")}) != fingerprints({"a.cpp": one})


def test_a_name_in_exclude_covers_its_whole_grid(club):
    club.coins(2)
    club.write("tuned.py", bot_source().replace("def act", "def __init__(self, n): pass\n    def act"))
    club.config(
        bots=["bots/*", {"path": "tuned.py", "grid": {"n": [1, 2]}}],
        exclude=["tuned"],
        rules={"max_turns": 2},
    )
    table = club.ladder("similar", "cup.yaml").stdout
    asked = re.findall(
        r"^ *\d+% +\d+% +(\S+) +(\S+)", table, re.MULTILINE
    )  # the others have no share of moves
    assert ("coin0", "coin1") in asked
    assert "tuned" not in str(asked)


def test_a_copy_in_another_encoding_has_the_same_fingerprints():
    source = f"# é\n{GREEDY.read_text()}"
    saved = [fingerprints({"bot.py": source.encode(encoding)}) for encoding in ("utf-8", "utf-16", "cp1252")]
    assert (len(saved[0]) > 50, saved[0] == saved[1] == saved[2]) == (True, True)
