"""The files that a sandboxed bot may read, beside its own."""

import os
import sys

_SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache")
_DEVICES = ("/dev/null", "/dev/urandom")


def shared_paths(game_module: str) -> list[str]:
    """What every bot may read. Not all of `sys.path`: an editable install puts rival bots on it."""
    packages = [path for path in sys.path if os.path.basename(path) in ("site-packages", "dist-packages")]
    for name in ("ladder", game_module.partition(".")[0]):
        module = sys.modules[name]
        packages += getattr(module, "__path__", None) or [module.__file__ or ""]
    interpreter = [os.path.dirname(os.__file__), os.path.join(sys.base_exec_prefix, sys.platlibdir)]
    return [*interpreter, *packages, *_SYSTEM, *_DEVICES]
