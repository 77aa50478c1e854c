"""Reduce source code to runs of tokens that stay the same whatever its names, comments and layout."""

import ast
import builtins
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from zlib import crc32

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, String

from ladder.core.errors import UsageError
from ladder.core.text_files import decode

_RUN = 9  # tokens; shorter runs are idioms that everyone has
_MOST_BYTES = 300_000  # of one bot; what is larger is mostly data
_LEXERS = {
    ".py": "python", ".c": "cpp", ".cc": "cpp", ".cpp": "cpp", ".h": "cpp", ".hpp": "cpp", ".rs": "rust",
    ".java": "java", ".js": "javascript", ".mjs": "javascript", ".ts": "typescript", ".go": "go",
    ".cs": "csharp",
}  # fmt: skip
_MOST_TRIES = 10
_LONGEST_LINE = 2000  # a lexer's patterns can take minutes over a longer one
_BUILT_IN = frozenset(dir(builtins))
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_NO_CODE = (ast.Import, ast.ImportFrom, ast.Pass, ast.expr_context)
_NO_CODE_FIELDS = ("annotation", "returns", "type_comment", "type_params", "bases")


def fingerprints(files: Mapping[str, bytes]) -> set[int]:
    """A hash for each run. No run crosses from one function to the next, so their order does not matter."""
    trees, streams = [], []
    for language, source in _sources(files):
        if language == "python" and (tree := _parsed(source)):
            trees.append(tree)
        else:
            streams.append(list(_lexed(language, source)))
    own = {name for tree in trees for name in _own_names(tree)}
    for tree in trees:
        functions = [node for node in ast.walk(tree) if isinstance(node, _FUNCTIONS)]
        streams += [list(_tokens(unit, own)) for unit in (tree, *functions)]
    return {
        crc32("\0".join(tokens[at : at + _RUN]).encode(errors="replace"))
        for tokens in streams
        for at in range(len(tokens) - _RUN + 1)
    }


def _sources(files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    room = _MOST_BYTES
    for name, content in sorted(files.items(), key=lambda item: len(item[1])):
        if (language := _LEXERS.get(PurePosixPath(name).suffix.lower())) and room:
            yield language, _as_utf_8(content)[:room]
            room = max(0, room - len(content))


def _as_utf_8(content: bytes) -> bytes:
    """Saving a copy in another encoding must not hide it."""
    with suppress(UsageError):
        return decode(content, "").text.encode()
    return content


def _parsed(source: bytes) -> ast.Module | None:
    """Up to its first syntax error."""
    lines = source.splitlines(keepends=True)
    for _ in range(_MOST_TRIES):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(b"".join(lines))
        except SyntaxError as error:
            lines = lines[: min(error.lineno or 1, len(lines)) - 1]
        except (ValueError, RecursionError, MemoryError):
            break
    return None


def _own_names(tree: ast.Module) -> Iterator[str]:
    """Those that its author chose, and a copier could change."""
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.Attribute(attr=name, ctx=ast.Store()):
                yield name
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.arg(arg=name):
                yield name


def _tokens(unit: ast.AST, own: set[str]) -> Iterator[str]:
    """Its tree from the top down, without the functions in it."""
    waiting = list(_children(unit))[::-1]
    while waiting:
        node = waiting.pop()
        match node:
            case ast.Name(id=name):
                yield name if name in _BUILT_IN and name not in own else "name"
            case ast.Attribute(attr=name):
                yield "." if name in own else f".{name}"
            case ast.Constant(value=value):
                yield hex(value)[:40] if isinstance(value, int) else repr(value)[:40]
            case ast.AnnAssign():
                yield "Assign"
            case _:
                yield type(node).__name__
        waiting += list(_children(node))[::-1]


def _children(node: ast.AST) -> Iterable[ast.AST]:
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            is_docstring = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
            is_code = not (
                is_docstring or field in _NO_CODE_FIELDS or isinstance(child, _NO_CODE + _FUNCTIONS)
            )
            if isinstance(child, ast.AST) and is_code:
                yield child


def _lexed(language: str, source: bytes) -> Iterator[str]:
    text = "\n".join(line[:_LONGEST_LINE] for line in source.decode(errors="replace").splitlines())
    for kind, word in get_lexer_by_name(language).get_tokens(text):
        if kind in Name:
            yield "name"
        elif word.strip() and kind not in Comment and kind not in String.Doc:
            yield word.strip()
