"""What is past a limit is refused quickly, and stops nobody else."""

import io
import os
import resource
import struct
import zipfile

import pytest
from club import bot_source, reasons, zipped

DEEP = "/".join(["d" * 200] * 20)
LITTLE_MEMORY = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))}


def listing(names):
    """A zip that lists its one file so many times, and claims to list it once."""
    whole = zipped({"a": ""})
    start, end = whole.index(b"PK\x01\x02"), whole.index(b"PK\x05\x06")
    members = whole[start:end] * names
    return (
        whole[:start] + members + whole[end : end + 12] + struct.pack("<I", len(members)) + whole[end + 16 :]
    )


@pytest.mark.slow
def test_a_path_that_is_too_long_refuses_only_its_entry(club, monkeypatch):
    club.coins(2)
    monkeypatch.chdir(club.write("bots/deep/bot.py", bot_source()).parent)
    for name in DEEP.split("/"):
        os.mkdir(name)
        monkeypatch.chdir(name)
    open("data", "w").close()
    assert "over the limit of 500 bytes" in reasons(club.run())["deep"]
    club.write("download.zip", zipped({"s1/bot.py": bot_source(), f"s1/{DEEP}/x": "", "s2.py": bot_source()}))
    for source, broken in (("download.zip", "s1"), ("bots", "deep")):
        rows = club.json("import", source, "--to", "cup.yaml", "--dry-run")["rows"]
        assert [row["id"] for row in rows if row["status"] == "broken"] == [broken]


@pytest.mark.slow
def test_a_zip_that_lists_millions_of_names_is_refused_before_they_are_read(club):
    assert len(zipfile.ZipFile(io.BytesIO(listing(5))).infolist()) == 5
    club.write("download.zip", zipped({"s1.zip": listing(2_000_000), "s2.py": bot_source()}))
    rows = club.json("import", "download.zip", "--to", "cup.yaml", "--dry-run", **LITTLE_MEMORY)["rows"]
    assert [row["status"] for row in rows] == ["broken", "new"]
    assert "limit of 200,000 files" in rows[0]["reason"]
    club.write("download.zip", listing(2_000_000))
    refusal = club.ladder("import", "download.zip", "--to", "cup.yaml", status=2, **LITTLE_MEMORY).stderr
    assert "limit of 500,000 files" in refusal


@pytest.mark.parametrize(
    "entry",
    [
        f"params: {{a: [&text TEXT{', *text' * 20_000}]}}",
        f"params: {{a: TEXT}}, grid: {{b: {[*range(5000)]}}}",
    ],
    ids=["aliases", "a grid"],
)
def test_a_config_that_multiplies_a_long_text_is_refused(club, entry):
    club.coins(1)
    club.write(
        "cup.yaml", f"game: thieves\nbots: {{path: bots/coin0.py, {entry}}}".replace("TEXT", "x" * 500_000)
    )
    assert "limit of 10,000,000 characters" in club.refusal(**LITTLE_MEMORY)
