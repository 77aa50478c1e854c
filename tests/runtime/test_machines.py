"""Machines that differ from the usual one: for real where that can be had, and otherwise imitated."""

import os
import re
import subprocess

import pytest
from club import LADDER, NO_SANDBOX, ROOT, THIEVES, needs, needs_sandbox, reasons

from ladder.runtime.linux import kernel
from ladder.runtime.linux.kernel import this_architecture
from ladder.runtime.sandbox import seccomp

C_BOT = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    static char line[1 << 20];
    while (fgets(line, sizeof line, stdin)) {
        char *legal = strstr(line, "\"legal\":[\"");
        if (strstr(line, "\"type\":\"start\"")) puts("{\"ready\": true}");
        else if (legal) printf("{\"move\": \"%s\"}\n", strtok(legal + 10, "\""));
        fflush(stdout);
    }
}
"""
NODES = sorted(ROOT.glob(".cache/node-*/bin"))  # which .ci/run installs


def languages(doctor):
    return dict(re.findall(r"^(python|cpp|rust|java|javascript) +(yes|NO)", doctor, re.MULTILINE))


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize("folder", NODES, ids=lambda folder: folder.parent.name)
def test_the_javascript_starter_plays_on_condas_newest_nodes(club, folder):
    club.env["PATH"] = f"{folder}{os.pathsep}{club.env['PATH']}"
    club.ladder("new", "mine", *THIEVES, "--language", "javascript")
    assert club.json("check", "mine", *THIEVES)["peak_memory"] < 200 * 2**20
    club.write("mine/bot.js", "const kept = []; for (;;) kept.push(Buffer.alloc(2 ** 24, 1));")
    assert "limits.memory" in club.ladder("check", "mine", *THIEVES, status=1).stdout


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize("folder", NODES, ids=lambda folder: folder.parent.name)
def test_the_newest_nodes_play_a_run_under_a_package_json_that_they_may_not_read(club, folder):
    club.env["PATH"] = f"{folder}{os.pathsep}{club.env['PATH']}"
    for above in (club.folder, club.temporary):
        (above / "package.json").write_text('{"type": "module"}')
    club.coins(1)
    for name in ("plain", "built"):
        club.ladder("new", name, *THIEVES, "--language", "javascript", cwd=club.folder / "bots")
    club.write("bots/built/ladder-bot.yaml", "build: node --check main.js\nrun: node main.js")
    result = club.run()
    assert (result["excluded"], result["isolation"], result["forfeits"]) == ([], "sandbox", {})
    (club.temporary / "package.json").unlink()


@needs("runsc", "cc")
def test_process_works_under_gvisor(club):
    inside = ["runsc", "--network=none", *(["--rootless"] if os.geteuid() else []), "do"]
    if subprocess.run([*inside, "true"], capture_output=True).returncode:
        pytest.skip("gVisor cannot start here")
    club.coins(1)
    club.bot("hog", "bytearray(2**30)")
    club.described("compiled", {"bot.c": C_BOT}, build="cc -o bot bot.c", run="./bot")
    club.config(isolation="process")
    command = [*inside, "env", f"PATH={os.defpath}", *LADDER, "run", "cup.yaml"]
    done = subprocess.run(command, cwd=club.folder, capture_output=True, text=True)
    assert "thieves, 4 matches, TrueSkill, isolation: process" in done.stdout, done.stderr
    assert "hog is excluded (memory)" in done.stdout


def hold_a_listener():
    """As WSL 2's init does with mirrored networking, on a call that nothing here makes."""
    kernel.prctl(38, 1)
    seccomp.SUPERVISED = {"acct": (163, 89)}
    os.dup2(seccomp.install_supervision(this_architecture()), 0)  # its input stays open in the command


@needs_sandbox
@needs("cc")
def test_bots_build_where_a_parent_holds_the_seccomp_listener(club):
    club.coins(1)
    outside = club.write("outside", "")
    club.described("compiled", {"bot.c": C_BOT}, build=["cc -o bot bot.c", f"chmod 0 {outside}"], run="./bot")
    club.described("runs_its_own", {"bot.c": C_BOT}, build=["cc -o bot bot.c", "./bot"], run="./bot")
    result = club.run(preexec_fn=hold_a_listener)
    assert (result["matches"], result["isolation"], result["forfeits"]) == (4, "sandbox", {})
    assert "mirrored networking" in reasons(result)["runs_its_own"]
    assert outside.stat().st_mode & 0o600


@pytest.mark.slow
@needs_sandbox
def test_a_file_system_that_the_sandbox_cannot_read_is_got_around_or_named(club):
    ignoring = "if '/mounted/' in os.path.abspath(path) + '/': continue\n        "
    club.patch_ladder({"runtime/sandbox/landlock.py": ("rights &= handled", f"{ignoring}rights &= handled")})
    club.coins(2)
    done = club.ladder("run", "cup.yaml", "--output", "mounted/out")
    assert "4 matches, TrueSkill, isolation: sandbox" in done.stdout
    assert "play from a temporary folder" in done.stderr
    there = {"TMPDIR": str(club.folder / "mounted")}
    assert "set TMPDIR to a folder on Linux's own disk" in club.refusal(env=there, status=1)
    doctor = club.ladder("doctor", env=there).stdout
    assert (languages(doctor)["python"], "gives sandbox" in doctor) == ("NO", False)
    (club.folder / "patched").rename(club.folder / "mounted/patched")
    installed_there = {"PYTHONPATH": str(club.folder / "mounted/patched")}
    assert "install Python and ladder on Linux's own disk" in club.refusal(env=installed_there, status=1)


@needs_sandbox
@needs("cargo")
def test_landlocks_first_version_is_named_where_cargo_cannot_build_under_it(club):
    club.patch_ladder(
        {"runtime/sandbox/landlock.py": ("syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)", "1")}
    )
    package = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
    files = {
        "Cargo.toml": package.format("bot") + '[dependencies]\nhelper = { path = "helper" }',
        "src/main.rs": "fn main() {}",
        "helper/Cargo.toml": package.format("helper"),
        "helper/src/lib.rs": "",
    }
    club.described("crab", files, build="cargo build", run="target/debug/bot")
    (fault,) = club.json("check", "bots/crab", *THIEVES, status=1)["faults"]
    assert "before Linux 5.19" in fault["summary"]


@pytest.mark.slow
def test_doctor_says_no_for_a_toolchain_that_is_there_but_cannot_play(club):
    fake = '#!/bin/sh\ncase $1 in --version) echo v99 ;; --print) echo "$0" ;; *) exit 3 ;; esac\n'
    club.write("tools/node", fake).chmod(0o755)
    doctor = club.ladder("doctor", env={"PATH": str(club.folder / "tools")}).stdout
    assert (languages(doctor)["python"], languages(doctor)["javascript"]) == ("yes", "NO")
    assert "v99, but its bot did not play" in doctor
    assert sorted(path.name for path in club.folder.iterdir()) == ["cup.yaml", "tmp", "tools"]


def test_doctor_gives_the_ways_to_a_sandbox(club):
    doctor = " ".join(club.ladder("doctor", "cup.yaml", env=NO_SANDBOX | {"PATH": ""}).stdout.split())
    assert all(words in doctor for words in ("python yes", "WSL 2", "virtual machine", "has been run only"))


@needs_sandbox
@needs("g++", "rustc", "javac", "node")
def test_doctor_plays_every_language(club):
    doctor = club.ladder("doctor").stdout
    assert list(languages(doctor).values()) == ["yes"] * 5
    assert "auto gives sandbox" in doctor
