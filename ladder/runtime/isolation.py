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
    if isolation == "sandbox":
        output = config.output.resolve()
        for shared in machine.readable_in_sandbox(find_game(settings.game).__module__):
            if output.is_relative_to(Path(shared).resolve()):
                raise UsageError(
                    f"{config.output} is inside {shared}, which bots may read; choose another output"
                )
    elif settings.seed == "secret":
        progress.notify(f"Warning: with isolation: {isolation}, a bot can find the secret seed.")
    return RuntimeSettings(settings.game, settings.players, settings.rules, settings.limits, isolation)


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
