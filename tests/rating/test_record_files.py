"""What `rate` takes."""

import csv
import io

import pytest
from club import HOSTILE_NAMES

from ladder.analysis.record_file import rate_file
from ladder.config.model import Rating
from ladder.core.errors import UsageError


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


@pytest.fixture(scope="module")
def exported(new_club):
    club = new_club()
    club.bot("coin")
    club.bot("flaky", "assert self.rng.random() > 0.02")
    named = [{"path": "bots/coin.py", "name": name} for name in (HOSTILE_NAMES[4], "Zoë, 2nd")]
    club.config(game="sticky-fingers", players=3, bots=["bots/*", *named], trials=0, rules={"max_rounds": 4})
    return club.run(), list(csv.reader(club.ladder("export", "out", "--format", "csv").stdout.splitlines()))


@pytest.mark.parametrize(
    "save",
    [
        saved,
        lambda rows: b'5" cards\n' + saved(rows[:3]) + saved(rows[3:], "utf-8-sig"),
        lambda rows: saved(rows, "cp1252"),
        lambda rows: saved(rows, "utf-8-sig", delimiter=";"),
        lambda rows: saved(rows, "utf-16", delimiter="\t"),
        lambda rows: saved([["My results"], [], *rows, [""] * 11], quoting=csv.QUOTE_ALL),
        lambda rows: saved(
            [[name.title().replace("_", " ") for name in rows[0]], *sorted(rows[1:], key=lambda row: row[5])]
        ),
    ],
)
def test_the_csv_of_export_is_rated_as_its_store_was(tmp_path, exported, save):
    stored, rows = exported
    (tmp_path / "m.csv").write_bytes(save(rows))
    rated = rate_file(tmp_path / "m.csv", Rating())
    assert (rated.game, rated.forfeits, bool(rated.forfeits)) == ("sticky-fingers", stored["forfeits"], True)
    for row, expected in zip(rated.standings, stored["standings"], strict=True):
        assert {key: getattr(row, key) for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[Event "Blitz"]\n[White "a"]\n\n1. e4\n{ best } e5 1-0', "columns id, bot and rank; or JSON Lines"),
        ("white,black,result\na,b,1-0", "columns id, bot and rank; or JSON Lines"),
        ("id,bot,rank\n1,a,1\n1,b,first", "line 3: its rank must be a number;"),
        ("id,bot,rank\n1,a,1\n1,b,2\nTotal,,3", "line 4: it has no bot; .* remove any totals"),
        ('{"bots": ["a", "b"], "ranks": [1, "x"]}', "line 1: its ranks must be a list of numbers;"),
        ("id,game,bot,rank\n1,go,a,1\n1,go,b,2\n2,chess,a,1\n2,chess,b,2", r"2 games \(chess, go\)"),
        ("id,bot,rank\n1,Zoë,1\n".encode() + "1,José,2\n".encode("cp1252"), "partly in UTF-8"),
        ("id,_id,bot,rank\n1,x,a,1\n1,y,b,2", "two columns are `id`"),
        ("id,bot,rank\n1,a,1\n1,b,2\n2,a,1", "line 4: match 2: it has only one bot"),
        (b"id,bot,rank\n1,Zo\x81,1\n1,b,2", "is not text in UTF-8"),
        ("id,bot,rank\n" + "".join(f"1,{bot},1\n" for bot in range(51)), "over the limit of 50"),
    ],
)
def test_anything_else_is_told_what_it_takes(tmp_path, content, message):
    (tmp_path / "m").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(UsageError, match=message):
        rate_file(tmp_path / "m", Rating())
