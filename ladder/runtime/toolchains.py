"""The compilers and runtimes that programs and builds may use.

What the sandbox opens to them comes from the fixed list here, and from the organiser's `toolchains`.
It never depends on a bot's own `build` or `run`.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ladder.core.limits import MB
from ladder.runtime import machine
from ladder.runtime.settings import RuntimeSettings

_SYSTEM_FOLDERS = ("/usr/local/bin", "/usr/bin", "/bin")
_ANSWER_SECONDS = 30
JAVA_NOTICE = re.compile(r"Picked up JAVA_TOOL_OPTIONS: .*\n")  # what Java prints on finding ours


class Toolchain(NamedTuple):
    program: Path
    paths: tuple[Path, ...]  # that it needs, outside the system's own folders


class Tools(NamedTuple):
    """What a program or a build is started with."""

    environment: dict[str, str]  # beside the scrubbed one
    sandbox: tuple[str, ...] | None  # what it may read and run beside its own folder; None without a sandbox


def _ask(*command: str | Path) -> str:
    """Away from any bot's folder, where a file could choose another toolchain."""
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", cwd=os.path.abspath(os.sep),
            stdin=subprocess.DEVNULL, timeout=_ANSWER_SECONDS, check=True,
        )  # fmt: skip
    except (OSError, subprocess.SubprocessError):
        return ""
    return (done.stdout or done.stderr).strip()


def _system(found: Path) -> Toolchain | None:
    return Toolchain(found, ())


def _rust(found: Path) -> Toolchain | None:
    """The compiler itself. The PATH often has a proxy in ~/.cargo, beside the user's credentials."""
    if not (answer := _ask(found, "--print", "sysroot")):
        return None
    root = Path(answer)
    return Toolchain(root / "bin" / found.name, (root / "bin", root / "lib", root / "libexec"))


def _java(found: Path) -> Toolchain | None:
    program = found.resolve()
    home = program.parent.parent
    return Toolchain(program, (home,) if (home / "release").is_file() else ())


def _node(found: Path) -> Toolchain | None:
    program = Path(_ask(found, "--print", "process.execPath") or found)  # past a version manager's shim
    return Toolchain(program, (program, *program.parent.parent.glob("lib/*.so*")))


# By language: the program to look for, and how to find the rest from it.
LANGUAGES: dict[str, tuple[str, Callable[[Path], Toolchain | None]]] = {
    "cpp": ("g++", _system),
    "rust": ("rustc", _rust),
    "java": ("javac", _java),
    "javascript": ("node", _node),
}


@cache
def find_toolchain(language: str) -> Toolchain | None:
    program, locate = LANGUAGES[language]
    found = shutil.which(program)
    return locate(Path(found)) if found else None


def toolchain_findings(added: Sequence[Path]) -> list[machine.Finding]:
    """`added` are a config's `toolchains`, which come first on a bot's PATH."""
    findings = []
    added_path = os.pathsep.join(str(one) for folder in added for one in (folder / "bin", folder))
    for language, (program, _) in LANGUAGES.items():
        own = shutil.which(program, path=added_path)
        toolchain = Toolchain(Path(own).absolute(), ()) if own else find_toolchain(language)
        version = _ask(toolchain.program, "--version").partition("\n")[0] if toolchain else ""
        detail = version or f"no {program} that works is on the PATH"
        if (
            language == "cpp"
            and toolchain
            and machine.IS_LINUX
            and not (own or _is_systems(toolchain.program))
        ):
            detail += "; the sandbox uses it only if the config's `toolchains` names its folder"
        findings.append(machine.Finding(language, bool(version), detail))
    return findings


def _is_systems(program: Path) -> bool:
    return str(program.resolve().parent) in _SYSTEM_FOLDERS


def _python() -> Toolchain:
    """Our own, for a build step in Python or an extension module."""
    program = Path(sys.executable)
    return Toolchain(
        program, (program.resolve(), Path(sys.prefix, "pyvenv.cfg"), Path(sysconfig.get_path("include")))
    )


def toolchain_stamps(runtime: RuntimeSettings) -> list[tuple[str, int]]:
    """Each toolchain's programs and when it was written, which an upgrade changes."""
    programs = [each.program for each in (_python(), *filter(None, map(find_toolchain, LANGUAGES)))]
    programs += sorted(one for folder in runtime.toolchains for one in Path(folder).glob("bin/*"))
    return [(str(program), program.stat().st_mtime_ns) for program in programs if program.exists()]


def tools_for(runtime: RuntimeSettings, memory: int) -> Tools:
    known = [_python(), *filter(None, map(find_toolchain, LANGUAGES))]
    added = [os.path.join(folder, "bin") for folder in runtime.toolchains] + list(runtime.toolchains)
    found = [str(each.program.parent) for each in known if str(each.program.parent) not in _SYSTEM_FOLDERS]
    environment = {
        "PATH": os.pathsep.join([*added, *found, os.environ.get("PATH", os.defpath)]),
        "JAVA_TOOL_OPTIONS": _java_options(memory),
    }
    if runtime.isolation != "sandbox":
        return Tools(environment, None)
    environment["PATH"] = os.pathsep.join([*added, *found, *_SYSTEM_FOLDERS])
    environment["OPENSSL_CONF"] = os.devnull  # Node.js stops if it may not read the one that it was built for
    system = machine.runnable_in_sandbox(runtime.game_type().__module__)
    return Tools(
        environment, (*system, *(str(path) for each in known for path in each.paths), *runtime.toolchains)
    )


def _java_options(memory: int) -> str:
    """Left alone, Java sizes itself by the whole machine, writes to /tmp, and warns on standard output."""
    sizes = f"-XX:MaxRAM={memory // MB}m -XX:MaxRAMPercentage=65 -XX:ActiveProcessorCount=1"
    return f"{sizes} -XX:-UsePerfData -Xlog:disable -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr"
