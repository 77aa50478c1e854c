"""The seeds and ids that make a run repeatable. Changing any of them orphans every stored match."""

from collections.abc import Sequence

from ladder.core.hashing import digest, hashed_form, short_hash
from ladder.core.limits import Limits, limits_of_play


def copy_names(name: str, copies: int) -> tuple[str, ...]:
    """For a bot that sits at a table with itself."""
    return tuple(f"{name}#{number}" for number in range(1, copies + 1))


def original_name(copy: str) -> str:
    return copy.rpartition("#")[0]


def seat_seed(deal_id: str, seat: int) -> int:
    """48 bits, which every language's JSON reader keeps exact."""
    return int(short_hash(f"seat {deal_id} {seat}".encode())[:12], 16)


def conditions_digest(rules_version: int, limits: Limits | None, code: str = "") -> str:
    """What a match's id depends on beside its deal and seating. A built-in game has no `code`."""
    return digest(rules_version, hashed_form(limits and limits_of_play(limits)), *filter(None, [code]))


def match_id(deal_id: str, conditions: str, versions: Sequence[str]) -> str:
    return short_hash(f"match {deal_id} {conditions} {' '.join(versions)}".encode())
