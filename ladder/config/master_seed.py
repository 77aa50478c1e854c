"""The master seed, which is public or comes from the environment."""

import os

from ladder.config.model import Config, Settings
from ladder.core.errors import UsageError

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


def wrong_seed_error(config: Config, stored: Settings) -> UsageError:
    if config.settings.seed != "secret":
        return UsageError(f"{config.output} has a secret seed; add `seed: secret`, or use another --output")
    cure = "set the same one" if stored.seed == "secret" else "its seed is public, so keep that"
    return UsageError(f"LADDER_SEED is not the seed of {config.output}; {cure}, or use another --output")
