"""Turn a Jupyter notebook into a Python file."""

import ast
import re
import warnings

import msgspec

from ladder.core.errors import UsageError
from ladder.core.limits import MB
from ladder.core.text_files import decode
from ladder.runtime.bot_files import UnusableFiles

# Other cell magics hold no Python of the bot's.
_RUN_AS_PYTHON = ("%%writefile", "%%file", "%%time", "%%capture")
_COMMAND = re.compile(
    r"""^([ \t]*)(
        (?:\w+\ *=\ *)?(?:!(?!=)|%[A-Za-z]).*  # !ls or %time, perhaps assigned
        | (?:pip|conda)\ install\ .*
        | [\w.]+\?\??\ * | \?\??[\w.]+\ *     # asking for help
    )$""",
    re.MULTILINE | re.VERBOSE,
)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def notebook_source(data: bytes) -> bytes:
    """Its code cells in order, without IPython's own commands. Raises UnusableFiles."""
    try:
        notebook = msgspec.json.decode(decode(data, "").text, type=_Notebook)
    except (UsageError, msgspec.DecodeError, RecursionError):
        raise UnusableFiles("it is not a whole notebook; save it again from Jupyter, as .ipynb") from None
    cells = [_python("".join(cell.source)) for cell in notebook.cells if cell.cell_type == "code"]
    return "\n\n".join(f"# Code cell {number}\n{cell}\n" for number, cell in enumerate(cells, 1)).encode()


def _python(cell: str) -> str:
    if cell.lstrip().startswith("%%"):
        magic, _, cell = cell.lstrip().partition("\n")
        if magic.split()[0] not in _RUN_AS_PYTHON:
            return ""
    if _is_python(cell):  # then a line that starts with % or ! goes on from the one before
        return cell.rstrip()
    return _COMMAND.sub(lambda found: f"{found[1]}{'pass  ' if found[1] else ''}# {found[2]}", cell).rstrip()


def _is_python(cell: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return len(cell) < MB and bool(ast.parse(cell))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
