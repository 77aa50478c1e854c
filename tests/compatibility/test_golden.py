"""Ids, versions, checksums and exports are what earlier releases gave, for the first one's configs and bots.

A failure here means that stored matches would be orphaned. Mend the code: golden.json only ever gains cases.
The adaptive cases alone may change with the batch fit, by which that format chooses its tables.
"""

import hashlib
import json
import shutil
import sys

import pytest
from club import RELEASED, ROOT, SHELL_BOT, slowly

GOLDEN = json.loads((ROOT / "tests/data/golden.json").read_text())
SECRET = {"LADDER_SEED": "the secret of the golden cases"}
GAMES = {
    "thieves": {"game": "thieves", "rules": {"target": 3}},
    "sticky-fingers": {"game": "sticky-fingers", "players": 3, "rules": {"max_rounds": 4}},
}
FORMATS = {
    "round-robin": {"kind": "round-robin", "tables_per_bot": 2},
    "gauntlet": {"kind": "gauntlet", "challengers": ["coin1"]},
    "swiss": {"kind": "swiss", "rounds": 3},
    "adaptive": {"kind": "adaptive"},
    "self-play": {"kind": "self-play"},
}
FIELD = [{"path": "bots/coin.py", "name": f"coin{number}"} for number in range(5)]
CARDS = {
    "tools": {"saw": 6, "rope": 6},
    "trades": [[1, 2]],
    "loot": [{"id": 0, "kind": "chest", "cost": ["saw"]}, {"id": 1, "kind": "vase", "cost": ["rope"]}],
    "loot_values": [{"ids": [0, 1], "values": [2, 4]}],
    "fences": [{"id": 0, "buys": ["vase"], "bonus": 1}],
}
CASES = {
    f"{game}, {kind}": {**setup, "format": format, "bots": FIELD, "matches": 30}
    for game, setup in GAMES.items()
    for kind, format in FORMATS.items()
} | {
    "a knockout, by lot": {**GAMES["sticky-fingers"], "format": "knockout", "bots": FIELD, "deals": 2},
    "a benchmark": {
        **GAMES["sticky-fingers"],
        "format": {"kind": "benchmark", "baselines": ["coin0", "coin1"]},
        "bots": FIELD,
    },
    "every limit, and a secret seed": {
        "bots": FIELD[:2],
        "limits": {"move": 2, "match": 30, "load": 5, "memory": "1GB", "fresh_process": True},
        "seed": "secret",
        "rating": {"method": "batch", "mu": 0},
    },
    "no isolation, a preset and other cards": {
        "game": "sticky-fingers",
        "rules": {"preset": "boxed", "cards": CARDS, "max_rounds": 4},
        "bots": FIELD[:2],
        "isolation": "none",
    },
    "a folder, a grid, a program and a forfeit": {
        "rules": {"max_turns": 12},
        "bots": [
            {"path": "bots/ismcts", "params": {"iterations": 1}, "grid": {"c": [0.5, 1]}},
            "bots/shell",
            "faulty.py",
        ],
        "trials": 0,
    },
}


def short_hash(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def stored_facts(club):
    first = club.records()[0]
    ((history,),) = club.sql("SELECT value FROM history")
    return {
        "first id": first["id"],
        "first versions": first["versions"],
        "ids and checksums": short_hash(club.sql("SELECT id, checksum FROM matches ORDER BY id")),
        "passed trials": short_hash(club.sql("SELECT key FROM passed_trials ORDER BY key")),
        "history fingerprint": json.loads(history)["fingerprint"],
        "export": short_hash(club.export()),
        "csv": short_hash(club.ladder("export", "out", "--format", "csv").stdout),
    }


@pytest.fixture
def released(club):
    shutil.copytree(RELEASED, club.folder, dirs_exist_ok=True)
    return club


QUICK_CASES = ["thieves, gauntlet"]


@pytest.mark.parametrize(
    "name", [*QUICK_CASES, *slowly(*(name for name in CASES if name not in QUICK_CASES))]
)
def test_each_game_and_format(released, name):
    released.described("shell", {"bot.sh": SHELL_BOT}, run="sh bot.sh")
    released.write("faulty.py", "import ladder\nclass Faulty(ladder.Bot): pass\n")
    method = "batch" if name == "a benchmark" else "trueskill"  # which were the defaults
    released.config(**{"isolation": "process", "rating": method} | CASES[name])
    released.run(env=SECRET)
    assert stored_facts(released) == GOLDEN[name]


@pytest.mark.parametrize("name", ["quick", *slowly("quick-sticky", *GAMES)])
def test_each_released_config(released, name):
    if name in GAMES and sys.version_info >= (3, 12):
        pytest.skip("its search bots add floats, which `sum` rounds otherwise from Python 3.12 on")
    size = "matches=24" if name.startswith("quick") else "deals=1"
    options = ["--output", "out", "--set", size, "--set", "isolation=process", "--set", "seed=0"]
    released.ladder("run", f"configs/{name}.yaml", *options)
    assert stored_facts(released) == GOLDEN[f"configs/{name}.yaml"]
