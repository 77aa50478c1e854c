"""Import a bot's file or folder, so that bots whose modules share names can live in one process."""

import codecs
import inspect
import itertools
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, ClassVar

from ladder.bot import Bot
from ladder.core.errors import suggest
from ladder.core.records import FaultKind
from ladder.games.registry import canonical
from ladder.runtime.connection import BotFault, BotInfo

_module_numbers = itertools.count()


class FolderModules:
    """A folder bot's own modules, which are in `sys.modules` only while it is the active one."""

    active: ClassVar["FolderModules | None"] = None

    def __init__(self, root: str) -> None:
        self._root = root
        names = {name.removesuffix(".py") for name in os.listdir(root) if _is_module(root, name)}
        self._names = names - sys.stdlib_module_names - {"ladder"}
        self._set_aside: dict[str, ModuleType] = {}

    @classmethod
    def activate(cls, folder: "FolderModules | None") -> None:
        if cls.active:
            cls.active._swap_modules()
            sys.meta_path.remove(cls.active)
        if folder:
            folder._swap_modules()
            sys.meta_path.insert(0, folder)
        cls.active = folder

    def _swap_modules(self) -> None:
        leaving = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self._set_aside)
        self._set_aside = leaving

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in self._names:
            return None
        self._names.add(name)
        return PathFinder.find_spec(name, path or [self._root])


def _is_module(root: str, name: str) -> bool:
    path = os.path.join(root, name)
    return any(inner.endswith(".py") for inner in (os.listdir(path) if os.path.isdir(path) else [name]))


def load_class(root: str, main: str, folder: FolderModules | None) -> type[Bot]:
    """Run the file, and find the one Bot subclass that it defines. Its exceptions pass."""
    FolderModules.activate(folder)
    path = os.path.join(root, main)
    with open(path, "rb") as file:
        source = file.read()
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in source:
        line = source.partition(b"\0")[0].count(b"\n") + 1
        raise BotFault(FaultKind.LOAD, f"{main}, line {line}: is not UTF-8 text; save the file as UTF-8")
    # Never the file's own name: a bot may be called random.py.
    module = ModuleType("bot" if folder else f"ladder_bot_{next(_module_numbers)}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    classes = [value for value in vars(module).values() if isinstance(value, type) and issubclass(value, Bot)]
    own = list(dict.fromkeys(each for each in classes if each.__module__ == module.__name__))
    if not own:
        raise BotFault(FaultKind.LOAD, f"{main}, line 1: defines no Bot subclass; write class MyBot(Bot)")
    if len(own) > 1:
        where = f"{main}, line {_line_of(own[1], source)}"
        raise BotFault(FaultKind.LOAD, f"{where}: defines a second Bot subclass; keep one")
    return own[0]


def _line_of(defined: type, source: bytes) -> int:
    opening = f"class {defined.__name__}".encode()
    lines = enumerate(source.splitlines(), 1)
    return next((number for number, line in lines if line.partition(b"(")[0].strip() == opening), 1)


def inspect_bot(bot_class: type[Bot], params: dict[str, Any]) -> BotInfo:
    declared: Any = bot_class.games
    listed = [declared] if isinstance(declared, str) else declared
    games = None if listed is None else tuple(canonical(name) for name in listed)
    return BotInfo(games, bot_class.end is not Bot.end, _params_problem(bot_class, params))


def _params_problem(bot_class: type[Bot], params: dict[str, Any]) -> str | None:
    has_own = bot_class.__init__ is not object.__init__
    taken = list(inspect.signature(bot_class.__init__).parameters.values())[1:] if has_own else []
    named = [each for each in taken if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
    names = [each.name for each in named]
    problems = [
        f"its __init__ needs {each.name!r}; give it in params, or a default"
        for each in named
        if each.default is each.empty and each.name not in params
    ]
    if not any(each.kind is each.VAR_KEYWORD for each in taken):
        problems[:0] = [
            f"its __init__ takes no {key!r}; {suggest(key, names)}" for key in params if key not in names
        ]
    return " And ".join(problems) or None
