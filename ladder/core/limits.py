"""The limits that a bot plays under, and those on the size of a tournament."""

from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

MB = 2**20
MAX_BOTS = 10_000
MAX_BOTS_BY_PAYOFF = 2000  # that fit takes time by the cube of their number
MAX_MATCHES = 10_000_000
MAX_BOT_BYTES = 50 * MB
Seconds = Annotated[float, Meta(gt=0, le=1e7, extra={"unit": "seconds"})]
Bytes = Annotated[int, Meta(ge=32 * MB, le=2**50, extra={"unit": "bytes"})]
Isolation = Literal["none", "process", "sandbox"]  # weakest first


class Limits(Struct, frozen=True):
    always_hashed = ("move", "match", "load", "memory", "fresh_process")

    move: Seconds = 1.0
    match: Seconds | None = None
    load: Seconds = 10.0
    memory: Bytes = 512 * MB
    fresh_process: bool = False
    build: Seconds = 60.0
    idle: Seconds = 5.0


def limits_of_play(limits: Limits) -> Limits:
    """Those that can change a match. More time to build must not make every match a new one."""
    return replace(limits, build=Limits().build)


def weakest(levels: Collection[str]) -> Isolation:
    if "none" in levels:
        return "none"
    return "process" if "process" in levels else "sandbox"
