"""The large libraries that bots use. They are imported before the bot, and on Linux once for many bots.

That import is unconfined, so a bot's source only ever picks from the fixed list here.
"""

import importlib
import logging
import random
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple


class _Library(NamedTuple):
    modules: tuple[str, ...]  # to import ahead
    brings: tuple[str, ...] = ("numpy",)


_SKLEARN = ("ensemble", "linear_model", "neighbors", "neural_network", "pipeline", "preprocessing", "svm")
_LIBRARIES = {
    "numpy": _Library(("numpy", "numpy.random")),
    "scipy": _Library(("scipy.linalg", "scipy.optimize", "scipy.special", "scipy.stats")),
    "sklearn": _Library(("joblib", *(f"sklearn.{part}" for part in _SKLEARN)), brings=("numpy", "scipy")),
    "pandas": _Library(("pandas",)),
    "torch": _Library(("torch", "torch.utils.serialization")),
    "numba": _Library(("numba",)),
    "ladder.fast": _Library(("ladder.fast._ahead",), brings=("numpy", "numba")),
    # Its import opens a telemetry database and starts a thread, so each bot imports it, in the sandbox.
    "onnxruntime": _Library(()),
}
# A joblib file mostly holds a scikit-learn model.
_ALIASES = {"joblib": "sklearn", "ladder.learn": "numpy", "open_spiel": "numpy"}
_OURS = re.compile(rb"\bladder(\.\w+|[ \t]+import[ \t]*(?:\([^)]{1,1000}|[\w \t,]+))")
_IMPORT = re.compile(rb"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)

seed_numba: Callable[[int], None] | None = None  # once it is imported


def imported_names(source: bytes) -> set[str]:
    """The top-level modules, and our large ones, that a source seems to use. A stranger's is not parsed."""
    ours = {word.decode() for words in _OURS.findall(source) for word in re.findall(rb"\w+", words)}
    names = {f"ladder.{name}" for name in ours & {"fast", "learn"}}
    for package, modules in _IMPORT.findall(source.replace(b"\r", b"\n").removeprefix(b"\xef\xbb\xbf")):
        for module in (package or modules).decode().split(","):
            names.update(module.replace(".", " ").split()[:1])
    return names


def libraries_among(names: Iterable[str]) -> tuple[str, ...]:
    named = {_ALIASES.get(name, name) for name in names} & _LIBRARIES.keys()
    wanted = named.union(*(_LIBRARIES[name].brings for name in named))
    return tuple(name for name in _LIBRARIES if name in wanted)


def shareable(libraries: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in libraries if _LIBRARIES[name].modules)


def import_libraries(libraries: Iterable[str]) -> None:
    """One that is missing or broken is left for the bot's own import to report."""
    for name in libraries:
        logging.getLogger(name).setLevel(logging.WARNING)  # Numba's debug lines alone would slow it
        with suppress(Exception):
            for module in _LIBRARIES[name].modules:
                importlib.import_module(module)
            if name == "numba" and not seed_numba:
                _prepare_numba(sys.modules["numba"], sys.modules["numpy"])


def _prepare_numba(numba: Any, numpy: Any) -> None:
    """Compiling this also sets up the compiler, which would take a bot's whole first move."""
    global seed_numba

    def seed(number: int) -> None:
        random.seed(number)
        numpy.random.seed(number)

    seed_numba = numba.njit("void(uint32)")(seed)


def disable_caches() -> None:
    """For a bot's own process. Numba fails on a cache that it cannot read and write, as in the sandbox."""
    if numba := sys.modules.get("numba"):
        with suppress(AttributeError):
            numba.core.dispatcher.Dispatcher.enable_caching = lambda self: None
            kept_already = numba.core.caching.Cache  # ladder.fast's, which the bot may call with other types
            kept_already.load_overload = kept_already.save_overload = lambda *arguments: None
