"""The cures for the mistakes that bots most often make."""

import traceback
from collections.abc import Iterable
from pathlib import PurePath

from ladder.runtime.settings import BotSnapshot

_BY_EXCEPTION = {
    "PermissionError": "In the sandbox, a bot reads only its own files, and writes none; `print` is its log.",
    "BdbQuit": "A debugger cannot open here; use `ladder replay --bot --break`.",
}
_BY_MESSAGE = {
    "no locator available": "In the sandbox, Numba can write no cache; remove cache=True.",
    "No usable temporary directory": _BY_EXCEPTION["PermissionError"],
    "on <module '__main__'": "A script saved its own class. Define that in a module, and save it again.",
    "has no attribute 'rng'": "Only a match sets a bot up. Remove this call, or use ladder.play_match.",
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
        if snapshot.is_folder and error.name == snapshot.name:
            return f"Its own folder is the top, so write `import x` for `import {error.name}.x`."
        return _missing_module(error.name, snapshot.is_folder)
    message = traceback.format_exception_only(error)[-1]
    if hint := next((hint for words, hint in _BY_MESSAGE.items() if words in message), None):
        return hint
    if isinstance(error, FileNotFoundError) and not snapshot.is_folder:
        return "A bot that is one file has no other. Put it in a folder with its data, as bot.py."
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
