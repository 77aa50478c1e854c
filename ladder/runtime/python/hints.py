"""The cures for the mistakes that bots most often make."""

import traceback
from collections.abc import Iterable
from pathlib import PurePath

from ladder.runtime.bot_snapshot import BotSnapshot

_BY_EXCEPTION = {
    "PermissionError": "In the sandbox, a bot reads only its own files, and writes none; `print` is its log.",
    "BdbQuit": "A debugger cannot open here; use `ladder replay --bot --break`.",
}
_PACKAGES = {
    "sklearn": "scikit-learn",
    "cv2": "opencv-python",
    "PIL": "Pillow",
    "yaml": "PyYAML",
    **{name: name for name in ("torch", "numba", "onnxruntime", "joblib", "pandas", "tensorflow", "jax")},
}


def hint_for(error: BaseException, snapshot: BotSnapshot) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name:
        return _missing_module(error.name, snapshot.is_folder)
    if isinstance(error, FileNotFoundError) and not snapshot.is_folder:
        return "A bot that is one file has no other. Put it in a folder with its data, as bot.py."
    if (
        isinstance(error, RuntimeError)
        and "no locator available" in traceback.format_exception_only(error)[-1]
    ):
        return "In the sandbox, Numba can write no cache; remove cache=True."
    return _BY_EXCEPTION.get(type(error).__name__, "")


def _missing_module(name: str, is_folder: bool) -> str:
    if "." in name:  # its package is there
        return ""
    package = _PACKAGES.get(name, name)
    missing = (
        f"The package {package} is not installed where ladder runs. Install it, or ask the organiser to."
    )
    if name in _PACKAGES:
        return missing
    if is_folder:
        return f"{missing}\nIf it is a module of your own, put {name}.py in the bot's folder."
    return f"{missing}\nIf it is your own, note that a bot with modules is a folder with a bot.py."


def hint_for_timeout(files: Iterable[str]) -> str:
    """`files` are those on the bot's stack."""
    if any("numba" in PurePath(file).parts for file in files):
        return "Numba was compiling. Call each function once at the top of the file, where limits.load holds."
    return ""
