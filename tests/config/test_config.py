"""Files as people write them give the clean result, or a message with file, line and cure."""

import json
import math
import resource

import pytest
from club import ROOT, bot_source, by_bot
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ladder.config.bot_description import read_description
from ladder.config.load import load_config
from ladder.core.errors import UsageError
from ladder.tournament.load import load_tournament

CARDS = json.loads((ROOT / "ladder/games/sticky_fingers/cards.json").read_text())
START = "game: thieves\nbots: bots/*\n"
CLEAN = """\
name: cup
game: sticky-fingers
bots:
  - my bots é/*
format: round-robin
matches: 10
seed: 10
rules: {max_rounds: 2, target: 1000}
limits: {move: 0.5, memory: 1073741824}
"""
HURRIED = """\
# Notepad wrote this\t
name: cup
game: Sticky Fingers
players:
bots: my bots é\\*
format: ROUND_ROBIN
matches: "10"
seed: 010
rules:
  max_rounds: 2.0
  target: 1e3
limits: {move: 500ms, memory: 1 GB}
"""


@pytest.mark.slow
def test_a_hurried_config_and_bots_from_windows_give_the_clean_matches(club):
    for name in "ab":
        club.write(f"my bots é/{name}.py", bot_source())
    club.write("cup.yaml", CLEAN)
    club.run("--output", "out")
    for name in "ab":
        club.write(f"my bots é/{name}.py", bot_source().replace("\n", "\r\n").encode("utf-8-sig"))
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        club.write("cup.yaml", HURRIED.replace("\n", "\r\n").encode(encoding))
        result = club.run("--output", "out")
        assert (result["matches"], result["played"]) == (10, 0), "they are the very same matches"


@pytest.mark.parametrize(
    ("key", "spellings", "value"),
    [
        ("matches", ["5_000", '"5000"', "5e3", "+5000"], 5000),
        ("limits.move", ["500ms", "0.5 s", "0.5", ".5sec"], 0.5),
        ("limits.memory", ["512MiB", "512 mb", "0.5G"], 2**29),
        ("game", ["sticky_fingers", "Langfinger"], "sticky-fingers"),
        ("format.kind", ["Self Play"], "self-play"),
    ],
)
def test_spellings_of_a_value(key, spellings, value):
    for spelling in spellings:
        found = load_config({"game": "thieves"}, [f"{key}={spelling}"]).settings
        for part in key.split("."):
            found = getattr(found, part)
        assert found == value


@pytest.mark.slow
def test_yaml_surprises_mean_what_the_writer_meant(club):
    source = bot_source(init="assert (rate, word, flag) == (0.001, '007', False)")
    club.write("P.PY", source.replace("__init__(self)", "__init__(self, rate, word, flag)"))
    params = "{rate: 1e-3, word: '007', flag: no}"
    entries = ", ".join(f"{{path: P.PY, name: {name}, params: {params}}}" for name in ("no", "on", "007"))
    club.write("cup.yaml", f"game: thieves\nmatches: 6\nbots: [{entries}]")
    assert set(by_bot(club.run())) == {"no", "on", "007"}
    assert (club.folder / "results/cup/ladder.db").exists()


MISTAKES = {
    "twice": (START + "seed: 1\nseed: 2", "line 4: seed: is given twice"),
    "tabs": (START + "limits:\n\tmove: 1", "line 4: ", "spaces, not tabs"),
    "empty": ("", "line 1: is empty", "game: thieves"),
    "no_space": (START + "limits: {move:1s}", "line 3: ", "space after"),
    "no_match": ("game: thieves\nbots: bot/*", "line 2: bots: bot/* matches no bot"),
    "no_file": ("game: thieves\nbots: [bots/coin0.py, bots/con1.py]", "line 2: ", "did you mean coin1.py"),
    "one_name": (
        "game: thieves\nbots:\n- bots/coin0.py\n- {path: bots/coin1.py, name: coin0}",
        "line 4: bots: two bots are named 'coin0'",
    ),
    "few": ("game: sticky-fingers\nplayers: 3\nbots: bots/*", "line 3: bots: 2 cannot fill 3 seats"),
    "params": (
        "game: thieves\nbots:\n- bots/*\n- {path: greedy.py, params: {guess: 1}}",
        "line 4: bots.params: greedy: its __init__ takes no 'guess'; did you mean guesses?",
    ),
    "other_game": ("game: sticky-fingers\nbots: [bots/*, greedy.py]", "line 2: bots: greedy plays thieves"),
    "misplaced": (
        START + "tolerance: 1\nanchor: {coin0: 0}",
        "line 3: tolerance: unknown key; write stop: {when: ..., tolerance: ...}",
        "line 4: anchor: unknown key; write rating: {method: ..., anchor: ...}",
    ),
    "all_at_once": (
        START + "matchs: 9\nplayers: 3\ntrials: many\nlimits: {memory: 512}\nisolation: sandbx\n"
        "rules: {targt: 5}\nformat: {kind: swiss, challengers: [coin0]}",
        "line 3: matchs: unknown key; did you mean matches?",
        "line 4: players: thieves is for 2 players",
        "line 5: trials: 'many' is not a whole number",
        "line 6: limits.memory: is too small; it must be at least 32MB, with its unit",
        "line 7: isolation: 'sandbx' is not a choice; did you mean sandbox?",
        "line 8: rules.targt: unknown key; did you mean target?",
        "line 9: format.challengers: belongs to gauntlet",
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
@pytest.mark.slow_after(3)
def test_a_mistake_is_named_with_its_line_and_cure(club, name):
    text, *parts = MISTAKES[name]
    club.coins(2)
    club.write("greedy.py", (ROOT / "bots/thieves_greedy.py").read_bytes())
    club.write("cup.yaml", text)
    message = club.refusal()
    assert f"cup.yaml, {parts[0]}" in message
    assert [part for part in parts if part not in message] == []
    assert not list(club.folder.glob("results/*/ladder.db"))


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20))
GRID = "game: thieves\nbots: {{path: bots/coin0.py, grid: {{a: {0}, b: {0}}}}}\n"
PAST_A_LIMIT = {
    "1 MB": START + "#" * 2**20,
    "30 levels": START + "name: " + "[" * 100_000,
    "300,000 values": LAUGHS,
    "10,000 bots": GRID.format(list(range(101))),
    "at most 10,000,000": START + "matches: 1e8",
    "limit of 10,000,000": GRID.format(list(range(100))) + "deals: 1",
}


@pytest.mark.slow
@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_limit_refuses_under_a_cap_on_memory(club, limit):
    club.coins(2)
    club.write("cup.yaml", PAST_A_LIMIT[limit])
    assert limit in club.refusal(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28)))


def test_a_card_set_plays_from_a_file_and_is_exported_inline(club):
    club.coins(2)
    cards = CARDS | {"trades": [[1, 4]]}
    club.write("my.json", json.dumps(cards, indent="\t").replace("\n", "\r\n").encode("utf-8-sig"))
    club.config(game="sticky-fingers", rules={"cards": "my.json", "max_rounds": 5})
    club.run()
    (club.folder / "my.json").unlink()
    records = club.records("--steps")
    assert records[0]["rules"]["cards"] == cards
    offered = {move for record in records for step in record["steps"] for move in step["legal"]}
    assert {move for move in offered if move.startswith("trade")} == {"trade 1:4"}


def test_a_mistake_in_a_card_set_is_named_by_its_line(club):
    club.coins(2)
    lines = (ROOT / "ladder/games/sticky_fingers/cards.json").read_text().splitlines()
    at = next(at for at, line in enumerate(lines) if '"torch", "map"]' in line)
    lines[at] = lines[at].replace("torch", "tourch")
    club.write("my.json", "\n".join(lines))
    club.config(game="sticky-fingers", rules={"cards": "my.json"})
    message = club.refusal()
    assert f"my.json, line {at + 1}: rules.cards.loot.cost" in message
    assert "did you mean torch?" in message


WORDS = [
    *("game", "thieves", "sticky-fingers", "bots", "rules", "cards", "format", "limits", "rating", "players"),
    *("path", "name", "params", "grid", "command", "files", "seed", "output", "workers", "kind", "deals"),
    *("preset", "tool_display", "challengers", "move", "<<", "coin.py", "*.py", "~x", "", "\0", ".", "5e999"),
]
VALUES = st.recursive(
    st.sampled_from(WORDS) | st.integers(-2, 6) | st.none() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3),
    max_leaves=8,
)
ALMOST_CONFIGS = st.builds(
    lambda game, keys: json.dumps({"game": game, "bots": "*.py"} | keys).encode(),
    st.sampled_from(["thieves", "sticky-fingers"]),
    st.dictionaries(st.sampled_from(WORDS), VALUES, max_size=3),
)
ALMOST_YAML = st.lists(st.sampled_from([*WORDS, *"[]{},&*!|>?#'\"\n\t", ": ", "- ", "  ", "---"]))


@pytest.fixture(scope="module")
def config_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("any")
    for name in ("coin", "other"):
        (folder / f"{name}.py").write_text(bot_source())
    return folder / "any.yaml"


@settings(max_examples=400)
@given(st.binary() | ALMOST_CONFIGS | ALMOST_YAML.map(lambda words: "".join(words).encode()))
@example(b'{"game": "thieves", "bots": "*.py"}')
def test_any_bytes_give_a_config_or_our_own_error(config_file, data):
    config_file.write_bytes(data)
    try:
        assert load_tournament(config_file).config.settings.game in ("thieves", "sticky-fingers")
    except UsageError as error:
        assert str(config_file.parent) in str(error)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        (r"sh my\ bot.sh", ["sh", "my bot.sh"]),
        (r"sh bot\(2\).sh it\'s", ["sh", "bot(2).sh", "it's"]),
        (r"[node, 'data\new']", ["node", r"data\new"]),
    ],
)
def test_a_run_line_is_split_as_a_shell_would_split_it(written, words):
    assert list(read_description(f"run: {written}".encode()).run) == words


def test_a_backslash_that_would_be_lost_is_refused(tmp_path):
    with pytest.raises(UsageError, match="write paths with /"):
        read_description(rb"run: .\bin\bot.exe")
    (tmp_path / "cup.yaml").write_text('game: thieves\noutput: "results\\new"')
    with pytest.raises(UsageError, match=r"line 2: output: .* write the path with /"):
        load_config(tmp_path / "cup.yaml")


def test_params_reach_the_bot_as_they_were_meant(club):
    check = "assert math.isnan(a) and math.isnan(b) and (c, d, e, f) == (-math.inf, '0xFF', 10, '.nan')"
    source = bot_source(top="import math", init=check)
    club.write("my bot.py", source.replace("__init__(self)", "__init__(self, a, b, c, d, e, f)"))
    club.coins(1)
    club.write(
        "cup.yaml",
        r"""
        game: thieves
        deals: 1
        bots:
          - {path: my bot.py, params: {a: .nan, b: .NaN, c: -.inf, d: 0xFF, e: 010, f: ".nan"}}
          - bots/coin0.py
        """,
    )
    result = club.run()
    assert (result["matches"], result["forfeits"]) == (2, {})
    assert club.run()["played"] == 0
    (bot,) = load_config({"game": "thieves", "bots": {"path": "a.py", "params": {"a": math.nan}}}).bots
    assert math.isnan(bot.params["a"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_config_in_any_form_of_unicode(tmp_path, encoding):
    (tmp_path / "cup.yaml").write_bytes("name: Pokál 杯\ngame: thieves".encode(encoding))
    assert load_config(tmp_path / "cup.yaml").settings.name == "Pokál 杯"


def test_too_many_bots_are_refused_before_any_is_loaded(club):
    club.coins(1)
    club.config(bots=[{"path": "bots/coin0.py", "grid": {"a": list(range(101)), "b": list(range(100))}}])
    assert "10,000" in club.refusal()
