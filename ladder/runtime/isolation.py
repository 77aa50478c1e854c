"""Choose the isolation: what the config asks for, if this machine can give it."""

from pathlib import Path

from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.limits import Isolation
from ladder.core.progress import ProgressListener
from ladder.games.registry import find_game
from ladder.runtime import machine
from ladder.runtime.settings import RuntimeSettings


def choose_runtime(config: Config, progress: ProgressListener) -> RuntimeSettings:
    settings = config.settings
    isolation = _isolation(config, progress)
    toolchains = tuple(str(folder.resolve()) for folder in config.toolchains)
    if isolation != "none":
        most_memory = max([settings.limits.memory, *(spec.limits.get("memory", 0) for spec in config.bots)])
        if shortfall := machine.memory_shortfall(most_memory):
            raise UsageError(f"{config.where('limits.memory')}: {shortfall}")
    if isolation == "sandbox":
        _check_out_of_reach(config, toolchains)
    elif settings.seed == "secret":
        progress.notify(f"Warning: with isolation: {isolation}, a bot can find the secret seed.")
    return RuntimeSettings(
        settings.game, settings.players, settings.rules, settings.limits, isolation, toolchains
    )


def _check_out_of_reach(config: Config, toolchains: tuple[str, ...]) -> None:
    output = config.output.resolve()
    for shared in (*machine.runnable_in_sandbox(find_game(config.settings.game).__module__), *toolchains):
        if output.is_relative_to(Path(shared).resolve()):
            raise UsageError(
                f"{config.output} is inside {shared}, which bots may read; choose another output"
            )
    private = [config.folder, Path.home(), *(config.folder / spec.path for spec in config.bots if spec.path)]
    for toolchain in toolchains:
        for path in private:
            if path.resolve().is_relative_to(toolchain):
                why = f"bots may read all of {toolchain}, which holds {path.resolve()}"
                raise UsageError(f"{config.where('toolchains')}: toolchains: {why}; name a narrower folder")


def _isolation(config: Config, progress: ProgressListener) -> Isolation:
    asked = config.settings.isolation
    if asked in ("process", "none"):
        return asked
    lacking = [finding.subject for finding in machine.sandbox_findings() if not finding.holds]
    if not lacking:
        return "sandbox"
    why = f"this machine has no sandbox (it lacks {' and '.join(lacking)}; see `ladder doctor`)"
    if asked == "sandbox" or config.settings.seed == "secret":
        need = "isolation: sandbox" if asked == "sandbox" else "seed: secret needs one"
        raise UsageError(f"{config.source}: {need}, but {why}; to trust the bots, set `isolation: process`")
    progress.notify(f"Using isolation: process, since {why}.")
    return "process"
