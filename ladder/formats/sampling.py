"""Ways to choose and order tables that several formats share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count, islice, pairwise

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
    """Every table of `size` bots, or that many from the ring. Cut off anywhere, they are about level."""
    tables = (
        _all_tables(names, size) if sample_size is None else islice(ring_tables(names, size), sample_size)
    )
    while one_round := list(islice(tables, len(names))):
        yield from level_order(one_round)


def _all_tables(names: Sequence[str], size: int) -> Iterator[Table]:
    """In rounds, each of which turns one pattern of gaps all the way around a ring of the bots."""
    for rest in combinations(range(1, len(names)), size - 1):
        gaps = [later - earlier for earlier, later in pairwise([0, *rest, len(names)])]
        if all(gaps <= gaps[turn:] + gaps[:turn] for turn in range(size)):  # each pattern once
            turned = (
                sorted((place + turn) % len(names) for place in (0, *rest)) for turn in range(len(names))
            )
            yield from dict.fromkeys(tuple(names[place] for place in places) for places in turned)


def level_order(tables: Iterable[Table]) -> list[Table]:
    """Layers in which no bot sits twice, so that match counts are level wherever a run stops."""
    layers_of: dict[str, int] = defaultdict(int)  # as bits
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
