"""Bots that a ladder-bot.yaml builds and runs."""

import json
import os
import signal
import subprocess

import psutil
import pytest
from club import (
    COIN,
    LADDER,
    SHELL_BOT,
    THIEVES,
    after_mounting,
    by_bot,
    needs,
    needs_mounts,
    needs_sandbox,
    reasons,
    wait_until,
)

import ladder

LANGUAGES = [
    pytest.param(language, marks=needs(program))
    for language, program in {"cpp": "g++", "rust": "rustc", "java": "javac", "javascript": "node"}.items()
]
SHELL = {"bot.sh": SHELL_BOT}
CRATE = {"Cargo.toml": '[package]\nname = "go"\nversion = "0.1.0"', "src/main.rs": "fn main() {}"}
MAKEFILE = """
player: main.o; cc -o player main.o
folder: main.c; mkdir -p folder; cc -o folder/player main.c
stamp: main.c; cc -o player main.c && touch stamp
"""
FUTURE = """
    #include <future>
    #include <unistd.h>
    int main() {
      std::promise<int> promise;
      std::thread other([&] { usleep(50000); promise.set_value(0); });
      promise.get_future().get();
      other.join();
    }
"""
# What a build does, and why it is refused.
FAILURES = {
    "fails": ("echo 'main.c:3: no semicolon' >&2; exit 3", "failed with status 3"),
    "stops_early": ("false\ntrue", "failed with status 1"),
    "missing": ("no-such-compiler", "failed with status 127"),
    "naps": ("sleep 99", "longer than limits.build"),
    "spins": ("while :; do :; done", "longer than limits.build"),
    "floods": ("yes", "printed more than"),
    "swarms": ("for n in $(seq 300); do sleep 99 & done; wait", "256 processes"),
    "fills": ("for n in 1 2 3; do truncate -s 200M $n; done", "more than the limit of 500 MB"),
    "nests": ("mkdir -p $(printf 'd/%.0s' $(seq 1500))", "nested past"),
    "hoards": ("python3 -c 'bytearray(3 * 2**30)'", "failed with status 1"),
    "vanishes": ("cd .. && rm -r bot && ln -s .. bot", "removed the bot's folder"),
}


def running(word):
    return [each for each in psutil.process_iter(["cmdline"]) if word in (each.info["cmdline"] or ())]


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_bot_in_each_language_plays_both_games_in_the_sandbox(club, language):
    club.coins(1)
    club.ladder("new", "mine", *THIEVES, "--language", language)
    assert "isolation: sandbox" in club.ladder("submit", "mine", "--to", "cup.yaml").stdout
    result = club.run()
    assert (result["isolation"], result["forfeits"], by_bot(result)["mine"]["matches"]) == ("sandbox", {}, 4)
    assert "printed nothing" in club.log("mine")
    assert "the same" in club.ladder("replay", "out", club.records()[0]["id"], "--bot", "bots/mine").stdout
    club.ladder("new", "other", "--game", "sticky-fingers", "--language", language)
    report = club.json("check", "other", "--game", "sticky-fingers", "--set", "players=5", "--matches", 2)
    assert (report["ok"], report["repeatable"]) == (True, True)


@needs_sandbox
@needs("javac")
def test_java_reads_its_own_files(club):
    club.ladder("new", "mine", *THIEVES, "--language", "java")
    main = club.folder / "mine/Main.java"
    read = 'System.err.print(java.nio.file.Files.readString(java.nio.file.Path.of("data.txt")));'
    main.write_text(main.read_text().replace("Bot bot = null;", f"Bot bot = null; {read}"))
    club.write("mine/data.txt", "weights")
    assert club.json("check", "mine", *THIEVES, "--matches", 1)["printed"] == "weights"


@needs_sandbox
@pytest.mark.parametrize(
    ("build", "files"),
    [
        pytest.param(
            "make -j2", {"Makefile": "go: go.c\n", "go.c": "int main() {}"}, marks=needs("make", "cc")
        ),
        pytest.param(
            "cargo build --release && cp -p target/release/go .",
            CRATE | {"build.rs": "fn main() {}"},
            marks=needs("cargo"),
        ),
        pytest.param(
            "cmake -B out . && cmake --build out && mv out/go .",
            {"CMakeLists.txt": "project(go C)\nadd_executable(go go.c)", "go.c": "int main() {}"},
            marks=needs("cmake", "make", "cc"),
        ),
    ],
)
def test_the_usual_build_tools_work_in_the_sandbox(club, build, files):
    club.described("mine", files | SHELL, build=f"{build}\n./go", run="sh bot.sh")
    assert club.json("check", "bots/mine", *THIEVES, "--matches", 1)["isolation"] == "sandbox"


@needs("cmake", "cc")
@pytest.mark.parametrize(
    "generator",
    [pytest.param("'Unix Makefiles'", marks=needs("make")), pytest.param("Ninja", marks=needs("ninja"))],
)
def test_cmake_builds_anew_where_its_author_has_built_before(club, generator):
    build = f"cmake -B out -G {generator} . && cmake --build out"
    files = {"CMakeLists.txt": "project(go C)\nadd_executable(go go.c)", "go.c": "int main() { return 1; }"}
    club.described("mine", files | SHELL, build=f"{build}\nout/go", run="sh bot.sh")
    subprocess.run(build, shell=True, cwd=club.folder / "bots/mine", check=True, capture_output=True)
    club.write("bots/mine/go.c", "int main() { return 0; }")
    assert club.json("check", "bots/mine", *THIEVES, "--matches", 1)["ok"]


@pytest.mark.parametrize(
    ("build", "source"),
    [
        pytest.param("make player", "main.c", marks=needs("make", "cc")),
        pytest.param("make folder", "main.c", marks=needs("make", "cc")),
        pytest.param("make stamp", "main.c", marks=needs("make", "cc")),
        pytest.param("javac Bot.java", "Zone.java", marks=needs("javac")),
    ],
)
def test_what_was_compiled_from_an_earlier_source_is_compiled_again(club, build, source):
    files = {
        "Makefile": MAKEFILE,
        "main.c": "int main() {}",
        "Bot.java": "class Bot { Zone zone; }",
        "Zone.java": "class Zone {}",
    }
    club.described("mine", files | SHELL, build=build, run="sh bot.sh")
    folder = club.folder / "bots/mine"
    subprocess.run(build.split(), cwd=folder, check=True, capture_output=True)
    assert club.json("check", folder, *THIEVES, "--matches", 1)["ok"]
    (folder / source).write_text("this does not compile")
    assert "its build failed" in club.ladder("check", folder, *THIEVES, status=1).stdout


@needs("make")
def test_data_that_comes_with_a_bot_is_not_made_again(club):
    files = {"Makefile": "model.bin: train.py\n\tfalse", "model.bin": "weights", "train.py": "pass"}
    club.described("mine", files | SHELL, build="make", run="sh bot.sh")
    assert club.json("check", "bots/mine", *THIEVES, "--matches", 1)["ok"]


@needs_sandbox
@needs("cargo")
def test_a_failed_cargo_build_shows_no_warning_that_the_sandbox_causes(club):
    club.described("mine", CRATE | {"src/main.rs": "fn main() { typo }"}, build="cargo build", run="./go")
    shown = club.ladder("check", "bots/mine", *THIEVES, status=1).stdout
    assert ("`typo`" in shown, "denied" in shown) == (True, False)


@pytest.mark.slow
@needs("cargo", "node")
@pytest.mark.parametrize("isolation", ["auto", "process"])
def test_tools_take_no_settings_from_the_folders_around_the_results(club, isolation):
    club.write("home/.cargo/config.toml", '[build]\ntarget-dir = "elsewhere"')
    club.write("home/Cargo.toml", "[workspace]")
    club.write("home/package.json", '{"type": "module"}')
    club.described("crate", CRATE | SHELL, build="cargo build\ntarget/debug/go", run="sh bot.sh")
    club.ladder("new", "script", *THIEVES, "--language", "javascript", cwd=club.folder / "bots")
    club.coins(2)
    result = club.run("--output", "home/out", "--set", f"isolation={isolation}")
    assert (reasons(result), result["forfeits"]) == ({}, {})
    assert {"crate", "script"} < set(by_bot(result))


@pytest.mark.slow
@needs("node")
def test_node_takes_no_settings_from_the_temporary_folder(club):
    (club.temporary / "package.json").write_text('{"type": "module"}')
    club.ladder("new", "script", *THIEVES, "--language", "javascript")
    club.write("script/ladder-bot.yaml", "build: node generate.js\nrun: node main.js")
    club.write("script/generate.js", "require('fs')")
    result = club.json("check", "script", *THIEVES, "--matches", 2, "--set", "isolation=process")
    assert result["ok"]
    (club.temporary / "package.json").unlink()


def run_with_disk(club, folder, options, *arguments):
    """Run the config with a disk of its own at that folder."""
    (club.folder / folder).mkdir(exist_ok=True)
    command = after_mounting([f"mount -t tmpfs -o {options} none {folder}"], LADDER)
    with club.start("--json", *arguments, ladder=command) as runner:
        return runner.communicate()


@pytest.mark.slow
@needs_mounts
@pytest.mark.parametrize("options", ["size=3m", "size=4g,noexec", "size=4g"])
def test_a_run_builds_whatever_its_temporary_folder_is_like(club, options):
    club.coins(1)
    build = "head -c 4000000 /dev/zero > table; cp /bin/true tool; ./tool; cp source bot.sh"
    club.described("mine", {"source": SHELL_BOT}, build=build, run="sh bot.sh")
    result = json.loads(run_with_disk(club, "tmp", options)[0])
    assert (result["matches"], result["forfeits"]) == (4, {})


@pytest.mark.slow
@needs_mounts
def test_a_full_disk_is_not_blamed_on_a_build(club):
    club.coins(2)
    club.described("mine", SHELL, build="head -c 30000000 /dev/zero > table", run="sh bot.sh")
    printed, said = run_with_disk(club, "out", "size=20m")
    assert (printed, "Traceback" in said) == ("", False)
    assert "make room on the output folder's disk" in said


@pytest.mark.slow
@needs_mounts
def test_a_build_that_cannot_be_copied_costs_only_its_bot(club):
    """Its longest path is just within Linux's limit where it is built, and past that in the output folder."""
    club.coins(2)
    dig = 'while [ ${#PWD} -lt 3900 ]; do name=$(printf "%0150d" 0); mkdir $name; cd $name; done'
    club.described("deep", SHELL, build=dig, run="sh bot.sh")
    printed, _ = run_with_disk(club, "tmp", "size=4g", "--output", "/".join(["long" * 50] * 2))
    assert reasons(json.loads(printed)) == {"deep": "its build left files that cannot be moved"}
    assert not list(club.folder.glob("long*/long*/private/builds/*/*"))


@pytest.mark.slow
def test_the_next_run_clears_up_a_build_that_was_killed_at_its_end(club):
    club.coins(1)
    club.described("mine", SHELL, build="true", run="sh bot.sh")
    club.patch_ladder({"runtime/build/builder.py": ("_move(folder, draft)\n", "os.killpg(0, 9)\n")})
    with club.start() as runner:
        runner.communicate()
    assert list(club.temporary.glob("*/bot/bot.sh"))
    del club.env["PYTHONPATH"]
    assert club.run()["matches"] == 4
    assert not list(club.temporary.glob("ladder-*"))


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["auto", "process"])
def test_a_build_that_fails_or_runs_wild_costs_only_its_bot(club, isolation):
    club.coins(2)
    for name, (build, _) in FAILURES.items():
        club.described(name, SHELL, build=build, run="sh bot.sh")
    club.described("lingers", SHELL, build="(setsid sleep 987 || sleep 987) & sleep 0.3", run="sh bot.sh")
    impatient = [{"path": f"bots/{name}", "limits": {"build": 1}} for name in ("naps", "spins")]
    club.config(bots=["bots/*", *impatient], isolation=isolation, workers=2)
    result = club.run()
    assert set(by_bot(result)) == {"coin0", "coin1", "lingers"}
    assert {name: why for name, why in reasons(result).items() if FAILURES[name][1] not in why} == {}
    assert "main.c:3: no semicolon" in club.log("fails")
    assert b"semicolon" not in club.store.read_bytes()
    assert "ladder doctor" in club.log("missing")
    assert not running("987")
    assert len(list(club.folder.glob("out/private/builds/*/*"))) == 1


@pytest.mark.slow
def test_links_that_a_build_writes_are_never_followed(club):
    secret = club.write("secret.txt", "the-answers")
    club.coins(2)
    build = f"ln -s {secret} stolen; ln -s {club.folder} everything; chmod 0 stolen || :"
    club.described("linker", SHELL, build=build, run="sh stolen")
    mode = secret.stat().st_mode
    assert set(reasons(club.run())) == {"linker"}
    assert "'stolen' is a link, so it was left out" in club.log("linker")
    assert not [path for path in (club.folder / "out").rglob("*") if path.is_symlink()]
    assert "the-answers" not in club.log("linker")
    assert secret.stat().st_mode == mode


@pytest.mark.slow
@needs_sandbox
def test_a_build_is_kept_by_its_sources_and_its_isolation(club):
    club.coins(1)
    build = "echo $$ $(date +%N) > stamp; cp source bot.sh"
    club.described("mine", {"source": SHELL_BOT}, build=build, run="sh bot.sh")

    def stamps():
        return {
            path.parent.name.partition("-")[0]: path.read_text() for path in club.folder.glob("out/**/stamp")
        }

    club.run("--set", "isolation=process")
    unconfined = stamps()
    club.run("--set", "deals=3")
    assert club.stored() == 6, "what is built is no part of its version"
    both = stamps()
    assert both.keys() == {"process", "sandbox"}
    assert both["process"] == unconfined["process"] != both["sandbox"]
    club.run("--set", "deals=4")
    assert stamps() == both
    club.write("bots/mine/source", f"{SHELL_BOT}# edited")
    assert club.run()["played"] == 4
    assert stamps().keys() == {"sandbox"}
    assert stamps()["sandbox"] != both["sandbox"]
    assert not (club.folder / "bots/mine/stamp").exists()


@pytest.mark.slow
@needs_sandbox
def test_every_command_builds_and_runs_it_under_the_configs_isolation(club):
    escape = f"true > {club.folder / 'escaped'} || :\n"
    club.coins(1)
    club.described("mine", {"source": escape + SHELL_BOT}, build=f"{escape}cp source bot.sh", run="sh bot.sh")
    club.described("python", {"source": COIN.read_text()}, build=f"{escape}cp source bot.py")
    club.run()
    for name in ("mine", "python"):
        bot, match = f"bots/{name}", club.records("--bot", name)[0]["id"]
        club.ladder("check", bot, "--config", "cup.yaml", "--matches", 1)
        club.ladder("compare", bot, bot, "--config", "cup.yaml", "--max-deals", 1, status=1)
        club.ladder("play", bot, "--config", "cup.yaml", "--seat", 1, input="q\n")
        assert "the same" in club.ladder("replay", "cup.yaml", match, "--bot", bot).stdout
        assert ladder.play_match("thieves", [club.folder / bot, COIN]).faults == ()
    assert not (club.folder / "escaped").exists()
    club.ladder("check", "bots/mine", *THIEVES, "--matches", 1, "--set", "isolation=process")
    assert (club.folder / "escaped").exists()


@needs_sandbox
def test_only_the_organiser_can_add_a_toolchain(club, tmp_path_factory):
    toolchain = tmp_path_factory.mktemp("toolchain")
    (toolchain / "bin").mkdir()
    (toolchain / "bin/novel").write_text(f"#!/bin/sh\n{SHELL_BOT}")
    (toolchain / "bin/novel").chmod(0o755)
    club.coins(2)
    club.described("by_name", run="novel")
    club.described("by_path", run=str(toolchain / "bin/novel"))
    club.described("in_build", build=f"cp {toolchain}/bin/novel .", run="./novel")
    assert set(reasons(club.run())) == {"by_name", "by_path", "in_build"}
    assert reasons(club.run("--set", f"toolchains=[{toolchain}]")) == {}
    assert "name a narrower folder" in club.refusal("--set", "toolchains=[bots]")


@needs_sandbox
@needs("g++")
def test_a_future_that_never_wakes_is_explained(club):
    club.described("mine", {"main.cpp": FUTURE}, build="g++ -pthread -o bot main.cpp", run="./bot")
    shown = club.ladder("check", "bots/mine", *THIEVES, "--set", "limits.load=0.3", status=1).stdout
    assert "In the sandbox, C++'s std::promise never wakes its std::future" in shown


@needs_sandbox
@needs("g++")
def test_a_build_tools_threads_wake_each_other(club):
    """The threads of rustc's LLVM wait for a static variable in the way that this waits for its future."""
    build = "g++ -pthread -o tool main.cpp && ./tool"
    club.described("mine", {"main.cpp": FUTURE} | SHELL, build=build, run="sh bot.sh")
    assert club.json("check", "bots/mine", *THIEVES, "--matches", 1)["ok"]


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_build_ends_with_the_run(club, number):
    club.coins(1)
    club.described("mine", SHELL, build=f"sleep {number}86 & wait", run="sh bot.sh")
    with club.start() as runner:
        wait_until(lambda: running(f"{number}86"))
        os.kill(runner.pid, number)
        assert "Traceback" not in runner.communicate()[1]
    wait_until(lambda: not running(f"{number}86"), 10)


@pytest.mark.slow
def test_an_answer_without_its_line_break_is_shown(club):
    club.described("unended", {"bot.sh": SHELL_BOT.replace('echo "{', 'printf "{')}, run="sh bot.sh")
    limit = ["--set", "limits.move=100ms", "--matches", 1]
    said = club.ladder("check", "bots/unended", "--game", "thieves", *limit, status=1).stdout
    assert 'It sent b\'{"move"' in said
    assert "end each answer with a line break" in said


@pytest.mark.slow
def test_an_answer_to_the_end_is_logged_and_costs_no_match(club):
    club.coins(1)
    script = SHELL_BOT.replace("  esac", "    *) echo game over ;;\n  esac")
    club.described("chatty", {"bot.sh": script}, run="sh bot.sh")
    club.config(deals=3, trials=0, workers=1)
    assert club.run()["forfeits"] == {}
    assert "game over" in club.log("chatty")
