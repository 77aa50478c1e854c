"""A store from any release opens whole."""

import hashlib
import json
import shutil

import pytest
from club import STORES

from ladder.store.schema import SCHEMA


def rounded(text):
    return json.loads(text, parse_float=lambda number: round(float(number), 6))


@pytest.mark.parametrize("version", range(1, len(SCHEMA.migrations) + 1))
def test_a_store_of_each_format_opens_whole_and_is_reused(club, version):
    shutil.copytree(STORES / f"format-{version}", club.folder, dirs_exist_ok=True)
    before, expected = club.store.read_bytes(), rounded((club.folder / "expected.json").read_text())
    assert rounded(club.ladder("standings", "out", "--json").stdout).items() >= expected["standings"].items()
    assert hashlib.sha256(club.export().encode()).hexdigest() == expected["export"]
    assert "ZeroDivisionError" in club.ladder("logs", "out", "flaky").stdout
    club.ladder("verify", "out")
    club.ladder("report", "out")
    assert club.store.read_bytes() == before
    assert club.run()["played"] == 0, "seeds, versions and ids are as they were"
    club.ladder("verify", "out")
