"""Choose the seed that a run deals from: the config's number, or else the ladder's secret."""

import os
import secrets
from typing import NamedTuple

from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.progress import ProgressListener
from ladder.play.match_factory import public_seed, secret_seed, seed_fingerprint
from ladder.store.folder import OutputFolder
from ladder.store.schema import Manifest

_SHORTEST_SECRET = 16
_NEW_VALUE = "$(openssl rand -hex 16)"


class MasterSeed(NamedTuple):
    value: str
    drawn: str | None = None  # a new secret, which must be kept before anything is dealt from it


def given_secret() -> str | None:
    """The value of LADDER_SEED, which is never written down."""
    secret = os.environ.get("LADDER_SEED", "").strip()
    if secret and len(secret) < _SHORTEST_SECRET:
        cure = f"set it to {_SHORTEST_SECRET} characters or more, as from `openssl rand -hex 16`"
        raise UsageError(f"LADDER_SEED has only {len(secret)} characters, so it could be guessed; {cure}")
    return secret or None


def choose_master_seed(
    config: Config,
    stored: Manifest | None,
    progress: ProgressListener,
    *,
    is_fresh: bool,
    wants_new_secret: bool,
    is_shard: bool,
) -> MasterSeed:
    """`stored` is the last run in the config's output folder, even if this one is to set that aside."""
    seed = config.settings.seed
    if seed != "secret":
        if wants_new_secret:
            why = f"`seed: {seed}` makes the deals public, so --new-secret has no secret to replace"
            raise UsageError(f"{config.where('seed')}: {why}; remove one of the two")
        # Whoever gave a store its secret meant it to stay secret. One that was drawn is only the default.
        is_open = not stored or stored.has_had_a_public_seed() or OutputFolder(config.output).kept_secret()
        if not (is_open or is_fresh):
            cure = "remove `seed` from the config, or use --fresh or another --output"
            raise UsageError(f"{config.output} has a secret seed, and the config has `seed: {seed}`; {cure}")
        return MasterSeed(public_seed(seed))
    expected = stored.secret_fingerprint() if stored else None
    if wants_new_secret:
        chosen = _new_secret(config, expected, is_shard)
        if chosen.drawn and given_secret():
            progress.notify("This ladder now keeps a secret of its own, so LADDER_SEED is not used.")
    else:
        chosen = _present_secret(config, expected, is_fresh, is_shard, progress)
    if stored and stored.settings.seed != "secret" and not (is_fresh or expected):
        old = f"seed: {stored.settings.seed}"
        progress.notify(
            f"The stored matches were dealt from `{old}`, so a bot could know their cards."
            " They stay in the store, but this run plays anew on secret deals."
            f" To keep the old deals, add `{old}` to the config."
        )
    return chosen


def _present_secret(
    config: Config, expected: str | None, is_fresh: bool, is_shard: bool, progress: ProgressListener
) -> MasterSeed:
    output = OutputFolder(config.output)
    kept, given = output.kept_secret(), given_secret()
    at_hand = [secret for secret in (kept, given) if secret]
    fitting = [secret for secret in at_hand if expected in (None, fingerprint_of(secret))]
    if usable := fitting or (at_hand if is_fresh else []):
        if given and usable[0] != given:
            progress.notify(
                f"This ladder keeps its own secret in {output.secret}, so LADDER_SEED is not used."
            )
        return MasterSeed(secret_seed(usable[0]))
    if not expected:
        return _drawn(config, is_shard)
    if at_hand:
        holder = "LADDER_SEED" if given else output.secret
        why = f"{holder} is not the secret that {config.output} was played with"
    else:
        why = f"{config.output} has secret deals, but it has no private/secret and LADDER_SEED is not set"
    raise UsageError(
        f"{why}; put that secret back, in either place",
        "Or run the same command with --new-secret, which plays every match anew.",
    )


def _new_secret(config: Config, expected: str | None, is_shard: bool) -> MasterSeed:
    """A ladder that goes by LADDER_SEED takes a new value of it, since it may be unable to keep one."""
    given = given_secret()
    if given and fingerprint_of(given) != expected and not OutputFolder(config.output).kept_secret():
        return MasterSeed(secret_seed(given))
    return _drawn(config, is_shard)


def _drawn(config: Config, is_shard: bool) -> MasterSeed:
    if is_shard:
        why = (
            f"{config.source} has secret deals, and a secret that one shard drew would be unknown to the rest"
        )
        raise UsageError(
            f"{why}; run `export LADDER_SEED={_NEW_VALUE}` once, and give every shard that value",
            "If the ladder has been run before, take the value in its private/secret instead.",
        )
    secret = secrets.token_hex(16)
    return MasterSeed(secret_seed(secret), drawn=secret)


def fingerprint_of(secret: str) -> str:
    return seed_fingerprint(secret_seed(secret))
