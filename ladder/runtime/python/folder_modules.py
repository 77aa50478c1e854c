"""Let bots whose modules share names live in one process, each in its own working folder."""

import builtins
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, all_suffixes
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any, ClassVar

_PACKAGE = "ladder_bot"  # the folder as a package, for relative imports
_SUFFIXES = tuple(suffix for suffix in all_suffixes() if suffix != ".pyc")


class FolderModules:
    """A folder bot's own modules, which are in `sys.modules` only while it is the active one."""

    active: ClassVar["FolderModules | None"] = None
    _callers_folder: ClassVar[str]

    def __init__(self, root: str, main: str) -> None:
        self._root, self._main = root, PurePosixPath(main)
        self._folders = list(dict.fromkeys([os.path.normpath(os.path.join(root, self._main.parent)), root]))
        names = {name for folder in self._folders for name in _modules_in(folder)}
        self._names = names - sys.stdlib_module_names - {"ladder"} | {_PACKAGE}
        self._standard_names = {
            name: ".".join(
                [_PACKAGE, *PurePosixPath(os.path.relpath(folder, root).replace(os.sep, "/")).parts, name]
            )
            for folder in reversed(self._folders)
            for name in _modules_in(folder)
            if name in sys.stdlib_module_names and name not in (self._main.stem, "sys")
        }
        package = ModuleType(_PACKAGE)
        package.__path__ = [root]
        self._set_aside = {_PACKAGE: package}
        self._usual_import = builtins.__import__

    @classmethod
    def activate(cls, folder: "FolderModules | None") -> None:
        if cls.active:
            cls.active._swap_modules()
            sys.meta_path.remove(cls.active)
            if cls.active._standard_names:
                builtins.__import__ = cls.active._usual_import
            if not folder:
                os.chdir(cls._callers_folder)
        elif folder:
            cls._callers_folder = os.getcwd()
        if folder:
            folder._swap_modules()
            sys.meta_path.insert(0, folder)
            if folder._standard_names:
                folder._usual_import, builtins.__import__ = builtins.__import__, folder._import
            os.chdir(folder._root)
        cls.active = folder

    def main_module(self) -> ModuleType:
        """Still empty, and known under each name by which the bot's other modules may import it."""
        stem = self._main.stem
        module = ModuleType(stem if stem in self._names else f"{_PACKAGE}_main")
        module.__package__ = ".".join([_PACKAGE, *self._main.parent.parts])
        for name in (module.__name__, f"{module.__package__}.{stem}"):
            self._names.add(name)
            sys.modules[name] = module
        return module

    def owns(self, module_name: str) -> bool:
        return module_name in self._names

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """A module that has a standard one's name hides that from its own bot, but not from libraries."""
        top = name.partition(".")[0]
        own, importer = self._standard_names.get(top), (globals or {}).get("__name__", "")
        if level or not own or not self.owns(importer) or f"{importer}.".startswith(f"{own}."):
            return self._usual_import(name, globals, locals, fromlist, level)
        module = self._usual_import(own + name.removeprefix(top), globals, locals, fromlist)
        return module if fromlist else sys.modules[own]

    def _swap_modules(self) -> None:
        leaving = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self._set_aside)
        self._set_aside = leaving

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in self._names:
            return None
        self._names.add(name)
        spec = PathFinder.find_spec(name, path or self._folders)
        if spec and spec.origin:
            # `import helper` and `from . import helper` must give one module.
            for loaded in filter(None, map(sys.modules.get, self._names - {name})):
                if getattr(loaded, "__file__", None) == spec.origin:
                    return ModuleSpec(name, _Alias(loaded))  # type: ignore[arg-type]
        return spec


class _Alias:
    """A loader. Importing their base class would slow the start of every bot's interpreter."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = self._module


def _modules_in(folder: str) -> list[str]:
    names = []
    for entry in os.scandir(folder):
        if not entry.is_dir():
            names += [entry.name.removesuffix(end) for end in _SUFFIXES if entry.name.endswith(end)]
        elif entry.name in sys.stdlib_module_names and not os.path.exists(os.path.join(entry, "__init__.py")):
            continue  # as in Python itself, a mere folder such as test/ hides no standard module
        elif any(file.endswith(_SUFFIXES) for file in os.listdir(entry)):
            names.append(entry.name)
    return [name for name in names if "." not in name]
