"""Import a bot's file or folder, and find its class."""

import inspect
import itertools
import json
import os
import sys
from collections.abc import Iterator
from types import ModuleType, NoneType
from typing import Any

from ladder.bot import Bot
from ladder.core.errors import suggest
from ladder.core.records import FaultKind
from ladder.games.registry import canonical
from ladder.runtime.connection import BotFault, BotInfo
from ladder.runtime.python.bot_calls import fault_at
from ladder.runtime.python.folder_modules import FolderModules
from ladder.runtime.settings import BotSnapshot

_LONGEST_DEFAULTS = 4000  # characters in all, so that they fit in a reply

_module_numbers = itertools.count()


def load_class(snapshot: BotSnapshot, folder: FolderModules | None) -> type[Bot]:
    """Run the main file, and find the bot in it. Its exceptions pass."""
    FolderModules.activate(folder)
    path = os.path.normpath(os.path.join(snapshot.root, snapshot.main))
    if not os.path.exists(path):  # it has a build, which might have made it
        keys = "give its Python file as `main`, or a program as `run`"
        raise BotFault(FaultKind.LOAD, f"after its build, the folder has no {snapshot.main}; {keys}")
    with open(path, "rb") as file:
        source = file.read()
    try:
        code = compile(source, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        if getattr(error, "lineno", None) is None:  # a null byte, as UTF-16 is full of
            line = source.partition(b"\0")[0].count(b"\n") + 1
            cause = "is not UTF-8 text; save the file as UTF-8"
            raise fault_at(FaultKind.LOAD, snapshot.main, line, cause) from None
        raise
    if folder:
        module = folder.main_module()
    else:
        module = ModuleType(f"ladder_bot_{next(_module_numbers)}")  # not its file's name, such as random
        sys.modules[module.__name__] = module
    module.__file__ = path
    exec(code, vars(module))
    return _find_class(module, snapshot, folder, source)


def _find_class(
    module: ModuleType, snapshot: BotSnapshot, folder: FolderModules | None, source: bytes
) -> type[Bot]:
    def refusal(cause: str, line: int = 1) -> BotFault:
        return fault_at(FaultKind.LOAD, snapshot.main, line, cause)

    classes = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    }
    if wanted := snapshot.class_name:
        if wanted not in classes:
            raise refusal(f"has no Bot subclass {wanted}, which `class` names; {suggest(wanted, classes)}")
        return classes[wanted]
    distinct = list(dict.fromkeys(classes.values()))
    defined = [each for each in distinct if each.__module__ == module.__name__]
    imported = [each for each in distinct if folder and folder.owns(each.__module__)]
    candidates = defined or imported
    leaves = [each for each in candidates if not any(each in other.__mro__[1:] for other in candidates)]
    if not leaves:
        raise refusal("defines no Bot subclass; write class MyBot(Bot)")
    if len(leaves) > 1:
        names = ", ".join(each.__name__ for each in leaves)[:70]
        cure = "keep one, or name it as `class` in a folder's ladder-bot.yaml"
        verb = "defines" if defined else "imports"
        raise refusal(f"{verb} a second Bot subclass ({names}); {cure}", _line_of(leaves[1], source))
    return leaves[0]


def _line_of(defined: type, source: bytes) -> int:
    opening = f"class {defined.__name__}".encode()
    lines = enumerate(source.splitlines(), 1)
    return next((number for number, line in lines if line.partition(b"(")[0].strip() == opening), 1)


def inspect_bot(bot_class: type[Bot], snapshot: BotSnapshot) -> BotInfo:
    params = json.loads(snapshot.params)
    games: Any = snapshot.games or bot_class.games
    if isinstance(games, str):  # the comma of a tuple is easily forgotten
        games = [games]
    return BotInfo(
        games=None if games is None else tuple(canonical(name) for name in games),
        wants_end=bot_class.end is not Bot.end,
        params_problem=" And ".join(_params_problems(bot_class, params)) or None,
        gives_values=callable(getattr(bot_class, "move_values", None)),
        default_params=_default_params(bot_class),
    )


def _default_params(bot_class: type[Bot]) -> dict[str, str]:
    init = bot_class.__init__
    if hasattr(init, "__wrapped__") or hasattr(init, "__signature__"):
        return {}  # a decorator may pass other values than its signature shows
    plain = (bool, int, float, str, NoneType)
    try:
        parameters = inspect.signature(init).parameters.values()
        defaults = {each.name: json.dumps(each.default) for each in parameters if type(each.default) in plain}
    except ValueError:  # a number too long to write
        return {}
    return defaults if len(str(defaults)) <= _LONGEST_DEFAULTS else {}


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
