"""No bot can know a deal: not from the config, and not from what has been published."""

import json
import re
import shutil
import stat
from random import Random

import pytest
from club import ENTRIES, STORES, bot_source, by_bot, needs_sandbox

from ladder.core.ids import seat_seed

SECRET = {"LADDER_SEED": "sixteen or more characters"}
OTHER_SECRET = {"LADDER_SEED": "another secret, as long as that"}
BENCHMARK = {"kind": "benchmark", "baselines": ["coin"]}


def deals_known(club, name, where="out"):
    """In how many of its matches the bot printed the true cards, and how many it played."""
    log = club.ladder("logs", where, name).stdout
    claims = dict(re.findall(r"match (\w+), seat \d: printed\n  \| KNOWN(.*)", log))
    records = map(json.loads, club.ladder("export", where, "--steps", "--bot", name).stdout.splitlines())
    hits = [claims[record["id"]].split() == record["chance"]["cards"] for record in records]
    return sum(hits), len(hits)


def deals_by_bot(club, where="out"):
    found = {}
    for record in map(json.loads, club.ladder("export", where).stdout.splitlines()):
        (entrant,) = set(record["bots"]) - {"coin"}
        found.setdefault(entrant, set()).add(record["deal_id"])
    return found


@pytest.fixture
def benchmark(club):
    club.house("coin")
    club.bot("early")
    club.bot("twin")
    club.config(format=BENCHMARK, seed=None, trials=0)
    return club


@needs_sandbox
@pytest.mark.parametrize("course", [False, True])
@pytest.mark.slow
def test_a_bot_that_peeks_knows_every_deal_under_seed_0_and_none_as_init_sets_it_up(club, course):
    club.ladder("init", ".", *["--course"] * course)
    config, entry = ("practice", "entries") if course else ("thieves", "bots")
    run = ["run", f"configs/{config}.yaml", "--set", "deals=3", "--set", "trials=0"]
    rivals = []
    if not course:
        run += ["--set", "bots=../bots/[cpt][oew]*.py"]
        shutil.copy(club.folder / "bots/coin.py", club.folder / "bots/twin.py")
        club.ladder(*run, "--output", "out")
        rivals = club.records()[0]["versions"]
    club.write(f"{entry}/peek.py", (ENTRIES / "peek.py").read_text().replace('["@@"]', repr(rivals)))
    club.ladder(*run, "--output", "out")
    assert deals_known(club, "peek") == (0, 12)
    club.ladder(*run, "--output", "public", "--set", "seed=0")
    assert deals_known(club, "peek", "public") == (12, 12)


@pytest.mark.parametrize(("seed", "known"), [(None, 0), pytest.param(0, 4, marks=pytest.mark.slow)])
def test_a_late_entrant_learns_nothing_from_a_published_store(benchmark, seed, known):
    benchmark.config(format=BENCHMARK, seed=seed, trials=0)
    rows = by_bot(benchmark.run())
    assert rows["early"] | {"bot": "twin"} == pytest.approx(rows["twin"], abs=2), "equal files"
    seen = {
        Random(seat_seed(record["deal_id"], seat)).random(): record["chance"]["cards"]
        for record in benchmark.records("--steps")
        for seat in range(2)
    }
    benchmark.bot("late", top=f"SEEN = {seen}", init="print('KNOWN', *SEEN.get(self.rng.random(), ()))")
    assert benchmark.run()["played"] == 4
    assert deals_known(benchmark, "late") == (known, 4)


@pytest.mark.slow
def test_cohorts_last_through_all_that_a_ladder_may_go_through(benchmark):
    assert benchmark.run("--stop-after", "0s")["matches"] == 0
    benchmark.bot("late")
    assert benchmark.killed_at("ladder.store.store.Store.write_plan", 1, "run", "cup.yaml")
    benchmark.bot("later")
    benchmark.run()
    deals, export = deals_by_bot(benchmark), benchmark.export()
    assert deals["early"] == deals["twin"]
    assert len(deals["early"] | deals["late"] | deals["later"]) == 6
    benchmark.ladder("prune", "out", "--yes")
    assert benchmark.run("--fresh")["played"] == 16
    assert benchmark.export() == export
    for call in (1, 2, 5, 9):
        assert benchmark.killed_at("shutil.move", call, "run", "cup.yaml", "--fresh")
        benchmark.run()
        assert benchmark.export() == export

    given = {"LADDER_SEED": (benchmark.folder / "out/private/secret").read_text()}
    benchmark.bot("last")
    benchmark.config(format=BENCHMARK, seed=None, trials=0, deals=3)
    benchmark.run("--output", "from-scratch", env=given)
    assert "start each shard from a copy" in benchmark.ladder("merge", "out", "from-scratch", status=2).stderr
    for shard in (1, 2):
        benchmark.write(f"part{shard}/ladder.db", benchmark.store.read_bytes())
        benchmark.run("--shard", f"{shard}/2", "--output", f"part{shard}", env=given)
    benchmark.ladder("merge", "out", "part1", "part2")
    benchmark.bot("very_last")
    assert benchmark.run()["played"] == 6
    more = deals_by_bot(benchmark)
    assert more["early"] == more["twin"] > deals["early"]

    benchmark.run("--new-secret")
    anew = deals_by_bot(benchmark)
    assert anew["early"] == anew["very_last"]
    assert anew["early"].isdisjoint(more["early"])


def test_a_bot_runs_from_exactly_the_bytes_that_were_hashed(club):
    club.coins(1)
    tell = "print(repr(open('notes.py', 'rb').read()), os.stat('notes.py').st_mode & 0o111)"
    club.write("bots/smuggler/bot.py", bot_source(top=tell))
    club.write("bots/smuggler/notes.py", b"\xef\xbb\xbf#\r\n#\r#\n").chmod(0o755)
    club.run()
    assert r"| b'#\n#\n#\n' 0" in club.log("smuggler")


def test_a_drawn_secret_is_kept_in_private_and_nowhere_else(club):
    club.coins(2)
    club.config(seed=None)
    assert "out/private/secret" in club.ladder("run", "cup.yaml").stderr
    file = club.folder / "out/private/secret"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert file.read_bytes().strip() not in club.store.read_bytes()
    assert (file.parent / ".gitignore").read_text() == "*\n"
    again = club.ladder("run", "cup.yaml", "--json", env=SECRET)
    assert (json.loads(again.stdout)["played"], "LADDER_SEED is not used" in again.stderr) == (0, True)
    shutil.rmtree(file.parent)
    for fresh in ([], ["--fresh"]):
        assert "the same command with --new-secret" in club.refusal(*fresh)


@pytest.mark.slow
def test_a_dry_run_keeps_no_secret_and_a_new_one_plays_anew(club):
    club.coins(2)
    club.config(seed=None)
    assert club.run("--dry-run")["to_play"] == 4
    assert not (club.folder / "out").exists()
    club.run()
    assert club.run("--dry-run")["to_play"] == 0
    assert club.run("--dry-run", "--new-secret")["to_play"] == 4
    assert club.run()["played"] == 0
    assert club.run("--new-secret")["played"] == 4
    assert (club.run()["played"], club.stored()) == (0, 8)
    assert "remove one of the two" in club.refusal("--new-secret", "--set", "seed=1")
    assert len(list(club.folder.glob("out/private/set-aside/*/private/secret"))) == 1
    assert [club.run("--set", f"seed={seed}")["played"] for seed in (0, 1, "secret")] == [4, 4, 0]


@pytest.mark.slow
def test_a_given_secret_must_be_long_and_the_stores_own_and_is_never_written_down(club):
    club.coins(2)
    club.config(seed="secret")
    assert "only 5 characters" in club.refusal(env={"LADDER_SEED": "short"})
    assert "export LADDER_SEED=" in club.refusal("--shard", "1/2")
    club.run(env=SECRET)
    assert "LADDER_SEED is not set" in club.refusal()
    assert "remove `seed`" in club.refusal("--set", "seed=0", env=SECRET)
    assert "LADDER_SEED is not the secret" in club.refusal(env=OTHER_SECRET)
    assert club.run("--new-secret", env=OTHER_SECRET)["played"] == 4
    assert club.run(env=OTHER_SECRET)["played"] == 0
    club.run("--fresh", env=SECRET)
    written = b"".join(file.read_bytes() for file in (club.folder / "out").rglob("*") if file.is_file())
    assert not any(secret["LADDER_SEED"].encode() in written for secret in (SECRET, OTHER_SECRET))


@pytest.mark.slow
def test_authors_commands_keep_their_own_seeds(club):
    club.coins(2)
    club.config(seed=None)
    club.run()
    compare = ["compare", "coin0", "coin1", "--config", "cup.yaml", "--max-deals", 3, "--output"]
    club.ladder(*compare, "one", status=1, env=SECRET)
    club.ladder(*compare, "other", "--set", "seed=0", status=1)
    assert club.export("one") == club.export("other")


@pytest.mark.slow
def test_a_store_from_under_the_old_default_keeps_its_matches_and_can_go_back_to_them(club):
    shutil.copytree(STORES / "format-2-logs-3", club.folder, dirs_exist_ok=True)
    export = club.export()
    done = club.ladder("run", "cup.yaml", "--json", env=SECRET)
    assert "To keep the old deals, add `seed: 0`" in done.stderr
    assert (json.loads(done.stdout)["played"], club.stored()) == (12, 24)
    assert club.run("--set", "seed=0")["played"] == 0
    assert club.export() == export


@pytest.mark.slow
def test_a_released_secret_benchmark_is_one_cohort_on_its_old_deals(club):
    shutil.copytree(STORES / "format-2-secret", club.folder, dirs_exist_ok=True)
    old = deals_by_bot(club)
    club.bot("newcomer")
    assert club.run(env=SECRET)["played"] == 4
    club.run("--fresh", env=SECRET)
    deals = deals_by_bot(club)
    assert deals.pop("newcomer").isdisjoint(old["one"])
    assert deals == old


@pytest.mark.slow
def test_grade_names_whom_an_earlier_release_let_play_deals_that_were_out(club):
    shutil.copytree(STORES / "format-2-secret", club.folder, dirs_exist_ok=True)
    club.bot("newcomer")
    club.run(env=SECRET)
    assert "could have seen: two." in club.json("grade", "cup.yaml")["warnings"][-1]
    club.run("--new-secret", env=OTHER_SECRET)
    assert club.json("grade", "cup.yaml")["warnings"] == []


def test_a_new_secret_gives_new_deals(club):
    club.coins(2)
    club.config(seed=None, deals=1, trials=0)
    club.run()
    old = (club.folder / "out/private/secret").read_text()
    assert club.run("--new-secret")["played"] == 2
    assert (club.folder / "out/private/secret").read_text() != old
