"""Ways to choose and order tables that several formats share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count, islice

from ladder.core.hashing import digest
from ladder.formats.base import Table


def ring_order(names: Iterable[str], round_number: int) -> list[str]:
    return sorted(names, key=lambda name: digest("ring", round_number, name))


def ring_tables(names: Sequence[str], size: int) -> Iterator[Table]:
    """Round after round, every run of `size` neighbours on a ring. A newcomer changes few of them."""
    for round_number in count():
        ring = ring_order(names, round_number) * 2
        for first in range(len(names)):
            yield tuple(sorted(ring[first : first + size]))


def all_or_sample(names: Sequence[str], size: int, sample_size: int | None) -> Iterator[Table]:
    """Every table of `size` bots, or that many from the ring."""
    if sample_size is None:
        return combinations(names, size)
    return islice(ring_tables(names, size), sample_size)


def level_order(tables: Iterable[Table]) -> list[Table]:
    """Layers in which no bot sits twice, so that match counts are level wherever a run stops."""
    layers_of: dict[str, int] = defaultdict(int)  # as bits, since a round robin may have millions of tables
    layers = defaultdict(list)
    for table in tables:
        taken = 0
        for name in table:
            taken |= layers_of[name]
        first_free = ~taken & (taken + 1)  # the lowest bit that is not set
        for name in table:
            layers_of[name] |= first_free
        layers[first_free.bit_length()].append(table)
    return [table for _, layer in sorted(layers.items()) for table in layer]
