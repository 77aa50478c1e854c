"""Settle what a config leaves to the machine: the isolation, and a secret seed."""

import os
from pathlib import Path

from msgspec.structs import replace

from ladder.config.model import Config, Isolation, Settings
from ladder.errors import UsageError
from ladder.games.registry import find_game
from ladder.seats import machine
from ladder.seats.contract import Setup
from ladder.tournament.observer import Observer

_SHORTEST_SECRET = 16


def master_seed(config: Config) -> str:
    if config.settings.seed != "secret":
        return f"public {config.settings.seed}"
    secret = os.environ.get("LADDER_SEED", "").strip()
    if len(secret) < _SHORTEST_SECRET:
        state = f"has only {len(secret)} characters" if secret else "is not set"
        cure = f"set it to {_SHORTEST_SECRET} characters or more, as from `openssl rand -hex 16`"
        raise UsageError(f"{config.source}: seed: is secret, but LADDER_SEED {state}; {cure}")
    return f"secret {secret}"


def wrong_seed(config: Config, stored: Settings) -> UsageError:
    if config.settings.seed != "secret":
        return UsageError(f"{config.output} has a secret seed; add `seed: secret`, or use another --output")
    cure = "set the same one" if stored.seed == "secret" else "its seed is public, so keep that"
    return UsageError(f"LADDER_SEED is not the seed of {config.output}; {cure}, or use another --output")


def for_trying(config: Config) -> Config:
    """For an author, who has no secret seed, and whose bot must be in a process to be measured."""
    isolation = "process" if config.settings.isolation == "none" else config.settings.isolation
    return replace(config, settings=replace(config.settings, seed=0, isolation=isolation))


def make_setup(config: Config, observer: Observer) -> Setup:
    settings = config.settings
    isolation = _isolation(config, observer)
    if isolation == "sandbox":
        output = config.output.resolve()
        for shared in machine.readable_in_sandbox(find_game(settings.game).__module__):
            if output.is_relative_to(Path(shared).resolve()):
                raise UsageError(
                    f"{config.output} is inside {shared}, which bots may read; choose another output"
                )
    elif settings.seed == "secret":
        observer.tell(f"Warning: with isolation: {isolation}, a bot can find the secret seed.")
    return Setup(settings.game, settings.players, settings.rules, settings.limits, isolation)


def _isolation(config: Config, observer: Observer) -> Isolation:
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
    observer.tell(f"Using isolation: process, since {why}.")
    return "process"
