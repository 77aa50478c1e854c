"""Turn a Jupyter notebook into Python that does what its cells would do in IPython.

IPython's own parser does not serve: it only turns each command into a call on a running IPython.
"""

import ast
import re
import warnings
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec

from ladder.core.errors import UsageError
from ladder.core.limits import MB
from ladder.core.text_files import decode
from ladder.runtime.bot_files import BotFile, Files, UnusableFiles
from ladder.submissions.archive import Member, read_members

_RUN_AS_PYTHON = ("%%time", "%%capture", "%%prun")  # other cell magics leave nothing of the bot's behind
_WRITE_FILE = re.compile(r"%%(?:write)?file\s+(?P<append>(?:-a|--append)\s+)?[\"']?(?P<name>.+?)[\"']?\s*")
_SHELL_WORDS = "cat|cd|conda|cp|ls|mkdir|mv|pip|pwd|rm|rmdir"  # which IPython takes without a %
_COMMAND = re.compile(
    rf"""(?P<indent>[ \t]*)(?P<all>
        (?P<target>[\w.,\ ]+=\ *)?(?P<command>!(?!=).*|%[A-Za-z].*)
        | (?:{_SHELL_WORDS})(?:\ (?!\ *=).*)?
        | [\w.]+\?\??\ * | \?\??[\w.]+\ *     # asking for help
    )""",
    re.VERBOSE | re.DOTALL,
)
_IN_PLACE_OF_IPYTHON = """\
class _NoIPython:
    def __call__(self, *arguments, **options):
        return self

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return self


display = get_ipython = _NoIPython()
"""
_MOST_PARSED = 10 * MB  # a cell is parsed again for each command in it


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


class Notebook(NamedTuple):
    code: bytes
    written: Files  # by its %%writefile cells


def read_notebook(data: bytes) -> Notebook:
    """Raises UnusableFiles."""
    try:
        notebook = msgspec.json.decode(decode(data, "").text, type=_Notebook)
    except (UsageError, msgspec.DecodeError, RecursionError):
        raise UnusableFiles("it is not a whole notebook; save it again from Jupyter, as .ipynb") from None
    reader = _CellReader()
    cells = [reader.python("".join(cell.source)) for cell in notebook.cells if cell.cell_type == "code"]
    parts = [f"# Code cell {number}\n{cell}\n" for number, cell in enumerate(cells, 1)]
    if reader.uses_ipython:
        parts.insert(0, _IN_PLACE_OF_IPYTHON)
    if reader.futures:  # which Python takes only at the top of a file
        parts.insert(0, f"from __future__ import {', '.join(sorted(reader.futures))}\n")
    members = [_member(name, text.encode()) for name, text in reader.written.items()]
    return Notebook("\n\n".join(parts).encode(), read_members(members))


def _member(name: str, content: bytes) -> Member:
    return Member(name, len(content), lambda _: BotFile(content, is_executable=False))


class _CellReader:
    def __init__(self) -> None:
        self.written: dict[str, str] = {}
        self.futures: set[str] = set()
        self.uses_ipython = False
        self._variables: set[str] = set()
        self._parsed = 0

    def python(self, cell: str) -> str:
        if cell.lstrip().startswith("%%"):
            magic, _, cell = cell.lstrip().partition("\n")
            if file := _WRITE_FILE.fullmatch(magic[:1000]):
                path = PurePosixPath(file["name"])
                name = path.name if path.is_absolute() else str(path)  # as in Colab's /content/bot.py
                before = self.written.get(name, "") if file["append"] else ""
                self.written[name] = before + cell.removesuffix("\n") + "\n"
            if magic.split()[0] not in _RUN_AS_PYTHON:
                return ""
        lines = _without_first_indent(re.split(r"\r\n|\r|\n", cell.rstrip()))
        if tree := self._without_commands(lines):
            self._mend_statements(tree, lines)
        return "\n".join(lines)

    def _without_commands(self, lines: list[str]) -> ast.Module | None:
        """Python's parser finds them, so a line within a string or a bracket is never taken for one."""
        while True:
            source = "\n".join(lines)
            self._parsed += len(source)
            if self._parsed > _MOST_PARSED:
                raise UnusableFiles("its cells are too long; export the notebook as a .py file")
            try:
                with warnings.catch_warnings(action="ignore"):
                    return ast.parse(source)
            except SyntaxError as error:
                if not self._replace_command(lines, min(error.lineno or 1, len(lines)) - 1):
                    return None  # the student's own mistake, which loading will report
            except (ValueError, RecursionError, MemoryError):
                return None

    def _replace_command(self, lines: list[str], first: int) -> bool:
        while first and lines[first - 1].endswith("\\"):
            first -= 1
        last = first
        while lines[last].endswith("\\") and last + 1 < len(lines):
            last += 1
        whole = " ".join(line.removesuffix("\\") for line in lines[first : last + 1])
        if not (found := _COMMAND.fullmatch(whole)):
            return False
        magic, _, argument = (found["command"] or "").partition(" ")
        if magic == "%time" and argument.strip():
            python = (found["target"] or "") + argument.strip()
        elif magic == "%run" and argument.strip() in self.written:
            python = f"from {argument.strip().removesuffix('.py').replace('/', '.')} import *"
        elif found["target"]:
            python = f"{found['target']}[]  # {found['command']}"
        else:
            python = f"{'pass  ' if found['indent'] else ''}# {found['all']}"
        lines[first : last + 1] = [found["indent"] + python, *[""] * (last - first)]
        return True

    def _mend_statements(self, tree: ast.Module, lines: list[str]) -> None:
        """Those that Python can parse, but that work only in IPython."""
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        self._variables |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
        self.uses_ipython |= any(name.id in ("display", "get_ipython") for name in names)
        for node in tree.body:
            first, last = node.lineno - 1, node.end_lineno or node.lineno
            if node.col_offset or ";" in lines[first]:
                continue
            if isinstance(node, ast.Expr) and lines[first].partition(" ")[0] not in self._variables:
                self._replace_command(lines, first)  # such as `cd /content`, which is also a division
            elif isinstance(node, ast.ImportFrom) and node.module == "__future__":
                self.futures |= {one.name for one in node.names}
                lines[first:last] = [f"# {line}" for line in lines[first:last]]
            elif isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "IPython":
                self.uses_ipython = True
                targets = [one.asname or one.name.replace("*", "display") for one in node.names]
                lines[first:last] = [" = ".join([*targets, "_NoIPython()"]), *[""] * (last - first - 1)]


def _without_first_indent(lines: list[str]) -> list[str]:
    first = next((line for line in lines if line.strip() and not line.lstrip().startswith("#")), "")
    indent = first[: len(first) - len(first.lstrip())]
    return [line.removeprefix(indent) for line in lines]
