"""The docs' examples, each page in a new ladder of its own.

A block with `title="x"` is saved as x. In a `console` block each command is run, and must print what is
shown, where `...` stands for any text. It must exit with 0, unless `$ echo $?` follows and shows its status.
A `pycon` block is a doctest. The `sh` blocks need a network, a person or minutes, so only their
`ladder` commands' options are checked.
"""

import os
import re
import shlex
import subprocess
import sys

import click
import pytest
from classroom import write_downloads
from club import HAS_SANDBOX, NO_SANDBOX, ROOT

import ladder
from ladder.cli import main
from ladder.config.model import Format, Host, Rating, Settings, Stop
from ladder.core.limits import Limits
from ladder.games import sticky_fingers, thieves
from ladder.scaffold.new_ladder import make_ladder

PAGES = {path.name: path for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]}
PAGES = dict(sorted(PAGES.items()))
COMMANDS = {name: main.get_command(None, name) for name in main.list_commands(None)}
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)(?:\$ echo \$\?\n(\d+)\n)?", re.MULTILINE)


def run_page(club, text):
    """Gives each command, with what the page shows and what it printed."""
    env = club.env | {"PATH": os.pathsep.join([os.path.dirname(sys.executable), club.env["PATH"]])}
    options = {"cwd": club.folder, "env": env, "input": "", "capture_output": True, "text": True}
    for language, title, body in BLOCK.findall(text):
        if title:
            club.write(title, body)
        elif language == "pycon":
            done = subprocess.run([sys.executable, "-m", "doctest", club.write("doc.txt", body)], **options)
            assert done.returncode == 0, done.stdout
        for command, shown, status in COMMAND.findall(body) if language == "console" else ():
            done = subprocess.run(command, shell=True, **options)
            assert done.returncode == int(status or 0), f"$ {command}\n{done.stdout}{done.stderr}"
            assert "Traceback" not in done.stderr
            yield command, shown, done.stdout


WITH_EXAMPLES = [name for name in PAGES if re.search("```(console|pycon)", PAGES[name].read_text())]


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_examples_print_what_is_shown(club, name):
    if name in ("search.md", "learning.md"):
        pytest.importorskip("numba" if name == "search.md" else "sb3_contrib")
        # The stock trainer would leave these in the temporary folder, which must end up empty.
        club.env |= dict.fromkeys(("SB3_LOGDIR", "TORCHINDUCTOR_CACHE_DIR"), str(club.folder / "trainer"))
    if name == "course.md":
        write_downloads(club)
    else:
        make_ladder(club.folder, with_github=False)
    for command, shown, printed in run_page(club, PAGES[name].read_text()):
        shown = shown if HAS_SANDBOX else shown.replace("isolation: sandbox", "isolation: process")
        pattern = ".*".join(map(re.escape, shown.strip().split("...")))
        assert not shown or re.fullmatch(pattern, printed.strip(), re.DOTALL), f"$ {command}\n{printed}"


@pytest.mark.slow
def test_the_tutorial_needs_no_sandbox(club):
    make_ladder(club.folder, with_github=False)
    club.env |= NO_SANDBOX
    printed = "".join(output for _, _, output in run_page(club, PAGES["tutorial.md"].read_text()))
    assert "mine: thieves, 60 matches, TrueSkill, isolation: process" in printed


def test_an_example_that_fails_is_caught_even_where_its_output_is_shown(club):
    failing = "```console\n$ echo fine; exit 3\nfine\n"
    assert list(run_page(club, failing + "$ echo $?\n3\n```")) == [("echo fine; exit 3", "fine\n", "fine\n")]
    with pytest.raises(AssertionError):
        list(run_page(club, failing + "```"))


@pytest.mark.parametrize("name", PAGES)
def test_other_commands_parse_and_links_lead_somewhere(name):
    text = PAGES[name].read_text()
    for body in (body for language, _, body in BLOCK.findall(text) if language == "sh"):
        for line in re.findall(r"\bladder ([a-z]+ [^#&|>\n]*)", body):
            command, *arguments = shlex.split(line)
            command = COMMANDS[command]
            if isinstance(command, click.Group):
                command = command.commands[arguments.pop(0)]
            assert command.make_context(command.name, arguments)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        path = PAGES[name].parent / (target or name)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings], anchor


def unmentioned(page, words):
    text = PAGES[page].read_text()
    return [word for word in words if not re.search(rf"`([^`\n]*[ .])?{re.escape(word)}\b", text)]


def test_every_command_option_key_and_field_is_documented():
    options = [flag for command in COMMANDS.values() for one in command.params for flag in one.opts]
    assert unmentioned("commands.md", [*COMMANDS, *(flag for flag in options if flag[0] == "-")]) == []
    keys = [key for kind in (Settings, Format, Limits, Rating) for key in kind.__struct_fields__]
    assert unmentioned("config.md", [*keys, *Stop.__struct_fields__]) == []
    assert unmentioned("hosting.md", Host.__struct_fields__) == []
    for name, module in (("thieves", thieves), ("sticky-fingers", sticky_fingers)):
        kinds = [
            ladder.game(name).rules_type,
            *(getattr(module, each) for each in module.__all__ if each not in ("Game", "State")),
        ]
        assert unmentioned(f"{name}.md", [field for kind in kinds for field in kind.__annotations__]) == []
    readme = PAGES["README.md"].read_text()
    assert [name for name, path in PAGES.items() if f"({path.relative_to(ROOT)})" not in readme] == [
        "README.md"
    ]


def test_pages_that_the_code_names_exist():
    named = {
        page for path in ROOT.glob("ladder/**/*.py") for page in re.findall(r"docs/\S+\.md", path.read_text())
    }
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


def test_nothing_leads_to_installing_the_package_that_has_our_name_on_pypi():
    command = r"""(install|upgrade|uvx|pipx run|add)( -[-\w]+)* ['"`]?ladder(?![-/.'\w]| \{)"""
    dependency = r"""^\s*(dependencies = \[)?"ladder[>=\["]"""
    by_name = f"{command}|{dependency}"
    files = [
        *PAGES.values(),
        *ROOT.glob("ladder/**/*.txt"),
        *ROOT.glob(".github/**/*.*"),
        *ROOT.glob("examples/*/*.toml"),
    ]
    files += ROOT.glob("ladder/**/*.py")
    assert re.search(by_name, "pip install -U 'ladder[dask]'")
    assert [path for path in files if re.search(by_name, path.read_text(), re.MULTILINE)] == []
