"""Choose the isolation: what the config asks for, if this machine can give it."""

import tempfile
from pathlib import Path

from ladder.config.model import Config
from ladder.core.errors import RunError, UsageError
from ladder.core.limits import Isolation
from ladder.games.registry import game_from
from ladder.runtime import machine
from ladder.runtime.settings import RuntimeSettings

CURES = (
    "A sandbox is to be had on Linux 5.13 or later: on a server, on GitHub, in WSL 2 on Windows, or in a"
    " virtual machine on a Mac. `ladder doctor` says more.",
    "Or, if you trust these bots with all that your user can do, set `isolation: process` in the config."
    " For bots of your own, set `isolation: best`.",
)


def choose_runtime(config: Config) -> RuntimeSettings:
    """Where this falls back on `process`, admission decides which bots may run so."""
    settings = config.settings
    isolation = _isolation(config)
    toolchains = tuple(str(folder.resolve()) for folder in config.toolchains)
    if isolation != "none":
        most_memory = max([settings.limits.memory, *(spec.limits.get("memory", 0) for spec in config.bots)])
        if shortfall := machine.memory_shortfall(most_memory):
            raise UsageError(f"{config.where('limits.memory')}: {shortfall}")
    if isolation == "sandbox":
        _check_out_of_reach(config, toolchains)
        _check_within_reach(config)
    origin = config.game if config.game.code else None
    return RuntimeSettings(
        settings.game, settings.players, settings.rules, settings.limits, isolation, toolchains, origin
    )


def _check_out_of_reach(config: Config, toolchains: tuple[str, ...]) -> None:
    output = config.output.resolve()
    has_output = bool(config.bots) or output.exists()  # a game that is given alone plays no ladder
    for shared in (*machine.runnable_in_sandbox(game_from(config.game).__module__), *toolchains):
        if has_output and output.is_relative_to(Path(shared).resolve()):
            raise UsageError(
                f"{config.output} is inside {shared}, which bots may read; choose another output"
            )
    private = [config.folder, Path.home(), *(config.folder / spec.path for spec in config.bots)]
    for toolchain in toolchains:
        for path in private:
            if path.resolve().is_relative_to(toolchain):
                why = f"bots may read all of {toolchain}, which holds {path.resolve()}"
                raise UsageError(f"{config.where('toolchains')}: toolchains: {why}; name a narrower folder")


def _check_within_reach(config: Config) -> None:
    """Or every bot would fail to load, and be blamed."""
    if folder := machine.unreadable_installation(game_from(config.game).__module__):
        raise RunError(f"{denied_by_file_system(folder)}; install Python and ladder on Linux's own disk")
    if not machine.sandbox_can_read(Path(folder := tempfile.gettempdir())):
        raise RunError(f"{denied_by_file_system(folder)}; set TMPDIR to a folder on Linux's own disk")


def denied_by_file_system(folder: str | Path) -> str:
    examples = "such as WSL's /mnt/c or a folder that Docker Desktop shares"
    return (
        f"the sandbox cannot read {folder}, which is on a file system that it does not work with, {examples}"
    )


def why_no_sandbox() -> str:
    lacking = [finding.subject for finding in machine.sandbox_findings() if not finding.holds]
    why = f"it lacks {' and '.join(lacking)}" if machine.IS_LINUX else "it is not Linux"
    return f"this machine has no sandbox ({why})"


def _isolation(config: Config) -> Isolation:
    asked = config.settings.isolation
    if asked in ("process", "none"):
        return asked
    if machine.has_sandbox():
        return "sandbox"
    if asked == "sandbox":
        raise UsageError(f"{config.source}: it asks for isolation: sandbox, but {why_no_sandbox()}", *CURES)
    return "process"
