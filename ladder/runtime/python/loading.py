"""Import a bot's file or folder, so that bots whose modules share names can live in one process."""

import inspect
import itertools
import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, ClassVar

from ladder.bot import Bot
from ladder.core.errors import suggest
from ladder.core.records import FaultKind
from ladder.games.registry import canonical
from ladder.runtime.connection import BotInfo
from ladder.runtime.python.bot_calls import fault_at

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
    if os.path.isdir(path):
        return any(inner.endswith(".py") for inner in os.listdir(path))
    return name.endswith(".py")


def load_class(root: str, main: str, folder: FolderModules | None) -> type[Bot]:
    """Run the file, and find the one Bot subclass that it defines. Its exceptions pass."""
    FolderModules.activate(folder)
    path = os.path.join(root, main)
    with open(path, "rb") as file:
        source = file.read()
    try:
        code = compile(source, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        if getattr(error, "lineno", None) is None:  # a null byte, as UTF-16 is full of
            line = source.partition(b"\0")[0].count(b"\n") + 1
            raise fault_at(FaultKind.LOAD, main, line, "is not UTF-8 text; save the file as UTF-8") from None
        raise
    # Never the file's own name: a bot may be called random.py.
    module = ModuleType("bot" if folder else f"ladder_bot_{next(_module_numbers)}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    exec(code, vars(module))
    classes = [value for value in vars(module).values() if isinstance(value, type) and issubclass(value, Bot)]
    own = list(dict.fromkeys(each for each in classes if each.__module__ == module.__name__))
    if not own:
        raise fault_at(FaultKind.LOAD, main, 1, "defines no Bot subclass; write class MyBot(Bot)")
    if len(own) > 1:
        raise fault_at(
            FaultKind.LOAD, main, _line_of(own[1], source), "defines a second Bot subclass; keep one"
        )
    return own[0]


def _line_of(defined: type, source: bytes) -> int:
    opening = f"class {defined.__name__}".encode()
    lines = enumerate(source.splitlines(), 1)
    return next((number for number, line in lines if line.partition(b"(")[0].strip() == opening), 1)


def inspect_bot(bot_class: type[Bot], params: dict[str, Any]) -> BotInfo:
    games: Any = bot_class.games
    if isinstance(games, str):  # the comma of a tuple is easily forgotten
        games = [games]
    return BotInfo(
        games=None if games is None else tuple(canonical(name) for name in games),
        wants_end=bot_class.end is not Bot.end,
        params_problem=" And ".join(_params_problems(bot_class, params)) or None,
    )


def _params_problems(bot_class: type[Bot], params: dict[str, Any]) -> Iterator[str]:
    parameters: list[inspect.Parameter] = []
    if bot_class.__init__ is not object.__init__:
        parameters = list(inspect.signature(bot_class.__init__).parameters.values())[1:]  # after self
    named = {
        each.name: each for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    for name in params:
        if name not in named and not takes_any:
            yield f"its __init__ takes no {name!r}; {suggest(name, named)}"
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in params:
            yield f"its __init__ needs {name!r}; give it in params, or a default"
