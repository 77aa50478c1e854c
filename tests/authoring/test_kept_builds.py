"""The builds that an author's commands keep from one to the next."""

import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from club import COIN, SHELL_BOT, THIEVES, needs_sandbox

# The bot prints its build's stamp, which no two builds share.
BUILD = "echo $$-$(date +%s%N) > stamp"
SOURCE = f'read -r stamp < stamp; echo "$stamp" >&2\n{SHELL_BOT}'
SHORT = [*THIEVES, "--set", "rules.max_turns=2"]


@pytest.fixture
def author(club):
    write_bot(club)
    return club


def write_bot(club, more=""):
    club.described("mine", {"bot.sh": SOURCE + more}, build=BUILD, run="sh bot.sh")


def stamp(club, *more, **options):
    printed = club.json("check", "bots/mine", *SHORT, "--matches", 1, *more, **options)["printed"]
    assert printed.strip()
    return printed.strip()


def kept(club):
    return {path.read_text().strip(): path.parent.parent for path in club.cache.rglob("stamp")}


def test_a_bot_is_built_again_only_when_its_files_change(author):
    first = stamp(author)
    assert stamp(author) == first
    assert (author.cache / "builds").stat().st_mode & 0o077 == 0
    write_bot(author, "# edited")
    assert stamp(author) != first


@pytest.mark.slow
def test_compare_keeps_the_build_that_check_then_plays(author):
    author.ladder("compare", "bots/mine", COIN, *SHORT, "--max-deals", 1, status=1)
    assert list(kept(author)) == [stamp(author)]


@pytest.mark.slow
@needs_sandbox
def test_a_build_is_played_only_under_the_conditions_that_it_was_made_under(author):
    unconfined = stamp(author, "--set", "isolation=process")
    assert len({unconfined, stamp(author), stamp(author, "--set", "limits.build=30")}) == 3
    assert stamp(author, "--set", "isolation=process") == unconfined


@pytest.mark.slow
def test_what_an_unconfined_bot_writes_is_not_kept(author):
    write_bot(author, "echo spoilt > stamp")
    assert stamp(author, "--set", "isolation=process") == stamp(author, "--set", "isolation=process")
    assert "spoilt" not in kept(author)


@pytest.mark.slow
def test_an_entrants_bot_is_not_kept(author):
    author.coins(1)
    author.ladder("check", "mine", "--config", "cup.yaml", "--matches", 1)
    author.ladder("similar", "cup.yaml")
    assert not author.cache.exists()


@pytest.mark.slow
def test_commands_at_once_keep_one_build(author):
    with ThreadPoolExecutor(3) as threads:
        stamps = set(threads.map(stamp, [author] * 3))
    assert list(kept(author)) == [stamp(author)]
    assert set(kept(author)) <= stamps


@pytest.mark.slow
def test_a_build_that_was_kept_only_in_part_is_made_again(author):
    check = ["check", "bots/mine", *SHORT]
    assert author.killed_at("ladder.runtime.build.cache._write_contents", 1, *check)
    for left in author.temporary.iterdir():
        shutil.rmtree(left)
    (unfinished,) = kept(author)
    whole = stamp(author)
    assert list(kept(author)) == [whole] != [unfinished]
    (kept(author)[whole] / "bot/bot.sh").write_text("")
    again = stamp(author)
    assert list(kept(author)) == [again] != [whole]


@pytest.mark.slow
@pytest.mark.parametrize("excess", ["age", "size", "number"])
def test_the_least_recently_used_builds_make_room(author, excess):
    stamp(author)
    (old,) = kept(author).values()
    contents = old / "contents.json"
    if excess == "size":
        contents.write_text(json.dumps({"printed": "", "sizes": {"large": 2**30}}))
    for number in range(50 * (excess == "number")):
        shutil.copytree(old, old.with_name(f"sandbox-{number:016x}"))
    os.utime(contents, (time.time() - 86400 * (31 if excess == "age" else 1),) * 2)
    bystander = author.write(old.with_name("notes.txt"), "mine")
    write_bot(author, "# edited")
    assert stamp(author) in kept(author)
    assert not old.exists()
    assert len(list(author.cache.rglob("stamp"))) == (50 if excess == "number" else 1)
    assert bystander.exists()


@pytest.mark.slow
def test_a_cache_that_is_unusable_or_not_private_is_left_alone(author):
    first = stamp(author)
    (author.cache / "builds").chmod(0o777)
    assert stamp(author) != first
    assert stamp(author, env={"LADDER_CACHE": str(author.folder / "cup.yaml")}) != first


@pytest.mark.slow
def test_the_cache_is_in_the_users_cache_folder(author):
    home = author.folder / "home"
    stamp(author, env={"LADDER_CACHE": "", "HOME": str(home), "XDG_CACHE_HOME": str(home / "caches")})
    assert len(list(home.glob("**/ladder/builds/*/bot/stamp"))) == 1
