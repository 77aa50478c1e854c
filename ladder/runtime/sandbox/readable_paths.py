"""The files that a sandboxed bot or build may read, beside its own."""

import glob
import os
import sys
from collections.abc import Iterable

_SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache")
_DEVICES = ("/dev/null", "/dev/urandom")
_PROCESSOR = ("/proc/cpuinfo", "/sys/devices/system/cpu")
_FOR_LIBRARIES = {"onnxruntime": _PROCESSOR, "torch": _PROCESSOR}  # to choose their vector instructions
# Not all of /usr/share or /usr/local/share, where pip may have put the house bots.
_SYSTEM_TOOLS = (
    *("/bin", "/usr/bin", "/usr/local/bin", "/usr/libexec", "/usr/include", "/usr/local/include"),
    *("/usr/share/cmake*", "/usr/share/java", "/usr/share/nodejs", "/usr/share/zoneinfo"),
    *("/etc/java*", "/etc/ld.so.conf*", "/etc/ssl/openssl.cnf", "/etc/crypto-policies"),
    *("/dev/zero", "/dev/random", "/proc/meminfo"),
)


def shared_paths(game_module: str) -> list[str]:
    """What every bot may read. Not all of `sys.path`: an editable install puts rival bots on it."""
    packages = [path for path in sys.path if os.path.basename(path) in ("site-packages", "dist-packages")]
    for name in ("ladder", game_module.partition(".")[0]):
        module = sys.modules[name]
        packages += getattr(module, "__path__", None) or [module.__file__ or ""]
    interpreter = [os.path.dirname(os.__file__), os.path.join(sys.base_exec_prefix, sys.platlibdir)]
    return [*interpreter, *packages, *_SYSTEM, *_DEVICES]


def library_paths(libraries: Iterable[str]) -> list[str]:
    """What only the Python bots that import these need."""
    return [path for library in libraries for path in _FOR_LIBRARIES.get(library, ())]


def program_paths(game_module: str) -> list[str]:
    """What a program or a build may read and run, beside the toolchains that live elsewhere."""
    tools = [path for pattern in _SYSTEM_TOOLS for path in glob.glob(pattern)]
    return [*shared_paths(game_module), *tools, *_PROCESSOR]
