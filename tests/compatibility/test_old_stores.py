"""A store from any release opens whole."""

import hashlib
import json
import shutil

import pytest
from club import STORES, slowly

from ladder.store import logs
from ladder.store.schema import SCHEMA

SAMPLES = sorted(path.name for path in STORES.iterdir())


def rounded(text):
    return json.loads(text, parse_float=lambda number: round(float(number), 6))


def test_every_format_has_a_sample():
    for file, schema in (("ladder.db", SCHEMA), ("logs.db", logs.SCHEMA)):
        # A SQLite file keeps its user_version at byte 60.
        kept = {int.from_bytes(path.read_bytes()[60:64]) for path in STORES.rglob(file)}
        assert kept == set(range(1, len(schema.migrations) + 1))


@pytest.mark.parametrize("sample", [SAMPLES[0], *slowly(*SAMPLES[1:])])
def test_a_store_of_each_format_opens_whole_and_is_reused(club, sample):
    shutil.copytree(STORES / sample, club.folder, dirs_exist_ok=True)
    before, expected = club.store.read_bytes(), rounded((club.folder / "expected.json").read_text())
    shown = rounded(club.ladder("standings", "out", "--json").stdout)
    for row in (*shown["standings"], *expected["standings"]["standings"]):
        del row["rank_low"], row["rank_high"]  # which each release works out anew
        if shown["method"] == "batch":
            del row["sigma"], row["score"]  # likewise
    for now, then in zip(shown["seats"], expected["standings"]["seats"], strict=True):
        assert now.pop("low") <= then.pop("low") and now.pop("high") >= then.pop("high"), (
            "they may only widen"
        )
    assert shown.items() >= expected["standings"].items()
    assert hashlib.sha256(club.export().encode()).hexdigest() == expected["export"]
    log = club.log("flaky")
    assert "ZeroDivisionError" in log
    assert expected.get("move times", "") in log
    club.ladder("verify", "out")
    club.ladder("report", "out")
    assert club.store.read_bytes() == before
    seed = [] if "seed:" in (club.folder / "cup.yaml").read_text() else ["--set", "seed=0"]  # the old default
    assert club.run(*seed, env={"LADDER_SEED": "sixteen or more characters"})["played"] == 0, (
        "seeds, versions and ids are as they were"
    )
    assert club.log("flaky") == log
    club.ladder("verify", "out")


def test_an_earlier_releases_standings_are_worked_out_anew(copied):
    narrowed = """replace(value, '"rank_high":', '"rank_high":-')"""
    assert copied.sql(f"UPDATE meta SET value = {narrowed} WHERE key LIKE 'standings 1.0%' RETURNING key")
    assert all(row["rank_high"] > 0 for row in copied.json("standings", "out")["standings"])
