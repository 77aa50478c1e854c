"""`ladder --help`, and the way to each command."""

import re
import subprocess
import sys

import pytest
from club import ROOT

from ladder.cli import main


def test_help_lists_every_command_under_who_uses_it(club):
    sections = re.findall(r"^(For .*):\n((?:  .*\n)+)", club.ladder("--help").stdout, re.MULTILINE)
    listed = {heading: re.findall(r"^  (\w+)", rows, re.MULTILINE) for heading, rows in sections}
    assert "run" in listed["For organisers"]
    assert "check" in listed["For bot authors"]
    sources = "".join(path.read_text() for path in (ROOT / "ladder/cli").glob("[!_]*.py"))
    defined = re.findall(r"^@click.(?:command|group).*?^def ([a-z]+)", sources, re.MULTILINE | re.DOTALL)
    assert sorted(name for names in listed.values() for name in names) == sorted(defined)
    assert "Test a bot under the limits of a real ladder." in club.ladder("check", "--help").stdout


def test_every_option_is_explained():
    commands = [main.get_command(None, name) for name in main.list_commands(None)]
    commands += main.get_command(None, "github").commands.values()
    options = [(command.name, one) for command in commands for one in command.params if one.opts[0][0] == "-"]
    assert len(options) > len(commands)
    assert [(name, one.opts) for name, one in options if len((one.help or "").split()) < 4] == []


def test_a_misspelt_command_is_corrected(club):
    assert "Did you mean 'standings'?" in club.ladder("standigns", status=2).stderr
    assert "No such command" in club.ladder("../os", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "loaded"), [(["--help"], ""), (["standings", "--help"], "options results")]
)
def test_only_the_command_that_is_used_is_loaded(arguments, loaded):
    code = f"""
import sys
from ladder.cli import main
main({arguments}, standalone_mode=False)
commands = [name.rpartition(".")[2] for name in sys.modules if name.startswith("ladder.cli.")]
print("Loaded:", *sorted(commands), *{{"numpy", "flask", "jinja2"}} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.splitlines()[-1] == f"Loaded: {loaded}".strip()
