"""`check` and `submit` take a bot as it was handed in."""

import io
import stat
import tarfile
import zipfile

import pytest
from club import COIN, ENTRIES, GREEDY, ROOT, SHELL_BOT, THIEVES, bot_source, by_bot, notebook, zipped

from ladder.core.errors import UsageError
from ladder.entrants.bot_argument import find_bot
from ladder.submissions.unpack import unpack

BOT = bot_source()
WITH_DATA = bot_source("open('data/weights.txt')", top="import helper")
CELLS = notebook(
    "!pip install numpy\n%matplotlib inline",
    "%%bash\nls -l",
    "len?\n??len\nfiles = !ls",
    "if True:\n    !ls\nrest = (7\n% 4)",
    "text = '''\n%s'''\nassert text % 1 == '\\n1'",
    f"%%writefile bot.py\n{BOT}",
)


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            member = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def tar_link(name):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = tarfile.SYMTYPE, "../cup.yaml"
    return member


KIT = {
    "kit/ladder-1.4-py3-none-any.whl": "",
    "kit/docs/authors/tutorial.md": "",
    "kit/bots/coin.py": COIN.read_text().replace("\n", "\r\n"),
    "kit/bots/thieves_greedy.py": GREEDY.read_text(),
    "kit/bots/mine.py": BOT,
    "kit/mine.py": BOT,
}
HANDED_IN = {
    "packed.tar.gz": tarred({"./team/agent.py": BOT.encode(), "./team/._agent.py": b"\0"}),
    "as_text.py.txt": BOT,
    "kit.zip": KIT,
    "from_notepad.zip": (ENTRIES / "crlf.zip").read_bytes(),
    "own_statistics": {
        "bot.py": bot_source(
            "assert pick() == 0", top="from statistics import pick\nimport random, fractions"
        ),
        "statistics.py": "import statistics\ndef pick(): return statistics.mean([0])",
    },
    "flat.zip": {"bot.py": WITH_DATA, "helper.py": "", "data/weights.txt": ""},
    "from_a_mac.zip": {"team/bot.py": BOT, "__MACOSX/team/._bot.py": "\0", "team/.DS_Store": ""},
    "from_windows.ZIP": {"t\\t\\agent.py": WITH_DATA, "t\\t\\helper.py": "", "t\\t\\data\\weights.txt": ""},
    "with_venv.zip": {"agent.py": BOT, "venv/pyvenv.cfg": "", "venv/lib/bot.py": BOT},
    "zipped_cells.zip": {"My bot.ipynb": CELLS},
    "script.zip": {"x/ladder-bot.yaml": "run: ./go.sh", "x/go.sh": f"#!/bin/sh\n{SHELL_BOT}"},
    "cells.ipynb": CELLS,
    "wrapped": {"wrapped/bot.py": BOT, "report.pdf": ""},
    "src_and_data.zip": {"k/src/agent.py": WITH_DATA, "k/src/helper.py": "", "k/data/weights.txt": ""},
    "renamed": {
        "base.py": "import ladder\nclass Base(ladder.Bot):\n    def act(self, view): return view.legal[0]",
        "my-agent.py": "from base import Base\nclass Agent(Base): pass",
        "train.py": "raise SystemExit",
        "test_agent.py": BOT,
        "explore.ipynb": CELLS,
    },
}


def hand_in(club, name, content):
    if name.lower().endswith(".zip") and isinstance(content, dict):
        content = zipped(content)
    for file, data in (content if isinstance(content, dict) else {"": content}).items():
        club.write(f"in/{name}/{file}", data)
    return club.folder / "in" / name


@pytest.mark.slow
def test_what_is_submitted_plays_under_its_own_name(club):
    club.coins(1)
    club.config(deals=1, rules={"max_turns": 4})
    for name, content in HANDED_IN.items():
        club.ladder("submit", hand_in(club, name, content), "--to", "cup.yaml")
    result = club.run()
    assert set(by_bot(result)) == {"coin0", *(name.partition(".")[0] for name in HANDED_IN)}
    assert (result["excluded"], result["forfeits"]) == ([], {})
    assert sorted(path.name for path in (club.folder / "bots/with_venv").iterdir()) == [
        "agent.py",
        "ladder-bot.yaml",
    ]


@pytest.mark.slow
def test_check_takes_a_zip_that_a_glob_would_exclude(club):
    club.coins(1)
    club.write("bots/team.zip", zipped({"team/agent.py": bot_source("1 / 0")}))
    fault = club.json("check", "bots/team.zip", "--config", "cup.yaml", status=1)["faults"][0]
    assert (fault["file"], fault["line"]) == ("agent.py", 6)
    club.write("two.zip", zipped({"a.py": BOT, "b.py": BOT}))
    assert "several bots (a.py, b.py)" in club.ladder("check", "two.zip", *THIEVES, status=2).stderr


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def understated(archive):
    """Its directory claims that the last file is small."""
    size_at = archive.rindex(b"PK\1\2") + 24
    return archive[:size_at] + (10).to_bytes(4, "little") + archive[size_at + 4 :]


REFUSED = {
    "climbs.tar.gz": (lambda: tarred({"bot.py": b"", "../escaped": b""}), "leads out of its folder"),
    "link.tgz": (lambda: tarred({"bot.py": b"", tar_link("notes"): b""}), "notes is a link"),
    "bomb.tar.gz": (lambda: tarred({"bot.py": bytes(51 * 2**20)}), "limit of 50 MB"),
    "cut.tar.gz": (lambda: tarred({"bot.py": BOT.encode()})[:-60], "not a whole tar"),
    "climbs.zip": (lambda: {"bot.py": BOT, "../escaped": ""}, "leads out of its folder"),
    "climbs_on_windows.zip": (lambda: {"bot.py": BOT, "a\\..\\..\\escaped": ""}, "leads out"),
    "absolute.zip": (lambda: {"bot.py": BOT, "/escaped": ""}, "leads out"),
    "drive.zip": (lambda: {"bot.py": BOT, "C:/escaped": ""}, "leads out"),
    "link.zip": (lambda: {"bot.py": BOT, link("notes"): "../cup.yaml"}, "notes is a symbolic link"),
    "bomb.zip": (lambda: {"bot.py": BOT, "zeros": bytes(51 * 2**20)}, "limit of 50 MB"),
    "liar.zip": (lambda: understated(zipped({"bot.py": BOT, "zeros": bytes(2**20)})), "not a whole zip"),
    "crowd.zip": (lambda: {f"{number}": "" for number in range(10_001)}, "limit of 10,000 files"),
    "deep.zip": (lambda: {"a/" * 40 + "bot.py": BOT}, "nested past"),
    "clash.zip": (lambda: {"bot.py": BOT, "a": "", "a/b": ""}, "holds a twice"),
    "cut.zip": (lambda: zipped({"bot.py": BOT})[:-30], "not a whole zip"),
    "empty.zip": (dict, "no other file defines a Bot"),
    "two_folders.zip": (lambda: {"old/bot.py": BOT, "new/bot.py": BOT}, "several bots"),
    "beside_an_old_one": (lambda: {"agent.py": BOT, "old/bot.py": BOT}, "several bots"),
    "only_cpp": (lambda: {"main.cpp": ""}, "add a ladder-bot.yaml with `run`"),
    "page.ipynb": (lambda: "<html>", "not a whole notebook"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_unsafe_or_unclear_is_refused_with_its_cause(club, name):
    make, cause = REFUSED[name]
    with pytest.raises(UsageError, match=cause):
        find_bot(str(hand_in(club, name, make())))
    assert not list(club.folder.rglob("escaped"))


def test_files_that_are_left_out_are_named(club):
    path = hand_in(club, "wrapped", HANDED_IN["wrapped"])
    (warning,) = club.json("check", path, *THIEVES, "--matches", 1)["warnings"]
    assert warning.endswith("no part of it:\nreport.pdf")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "cure"),
    [
        ({"bot.py": "from team.util import f", "util.py": "f = 1"}, "`import x` for `import team.x`"),
        ({"bot.py": "import pickle\npickle.loads(b'c__main__\\nQ\\n.')"}, "Define that in a module"),
        ({"bot.py": f"{BOT}\nBot().rng"}, "use ladder.play_match"),
        ({"ladder-bot.yaml": "build: echo"}, "or a program as `run`"),
        ({"ladder-bot.yaml": "run: bot.js", "bot.js": ""}, "node bot.js"),
        ({"ladder-bot.yaml": "run: sh go", "go": "printf 'a\\nb\\n'; read x; read x"}, "to standard error"),
    ],
)
def test_a_common_slip_gets_its_cure(club, files, cure):
    assert cure in club.ladder("check", hand_in(club, "team", files), *THIEVES, status=1).stdout


@pytest.mark.parametrize(
    "cells",
    [
        ["!pip install x\nA = 7", "%%bash\nls", "A = (A\n% 4) + 4"],
        ["A = 0", "%time A = 7"],
        ["A = %time 3 + 4"],
        ["%%time\nA = 7"],
        ["import math", "from __future__ import annotations\nA: Unknown = 7"],
        ["from IPython.display import HTML\nA = 7\ndisplay(HTML(A))\nget_ipython().system('ls')"],
        ["!pip install a \\\n    b's\nA = 7"],
        ["cd /content", "cd ..", "ls", "pwd", "A = 7"],
        ["  if True:\n      A = 7"],
        ["cd = 14", "A = cd / 2", "cd /2"],
    ],
    ids=lambda cells: cells[-1][:20],
)
def test_a_notebook_does_what_it_would_in_ipython(tmp_path, cells):
    (tmp_path / "n.ipynb").write_text(notebook(*cells))
    names = {}
    exec(unpack(tmp_path / "n.ipynb").files["n.py"].content, names)
    assert names["A"] == 7


def test_a_notebook_that_writes_files_is_those_files():
    assert list(unpack(ROOT / "tests/data/notebooks/writefile.ipynb").files) == ["helper.py", "bot.py"]


def test_of_a_kit_only_the_students_own_files_are_taken(club):
    assert set(unpack(hand_in(club, "kit.zip", KIT)).files) == {"mine.py", "ladder-bot.yaml"}


@pytest.mark.parametrize("name", ["packed.tar.gz", "as_text.py.txt"])
def test_a_name_loses_both_of_its_endings(club, name):
    entry = find_bot(str(hand_in(club, name, HANDED_IN[name])))
    assert (entry.name, BOT.encode() in [one.content for one in entry.unpacked.files.values()]) == (
        name.partition(".")[0],
        True,
    )
