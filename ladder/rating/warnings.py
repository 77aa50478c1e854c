"""Warn where one order of the bots would mislead."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from scipy import sparse
from scipy.special import bdtr

from ladder.rating.outcomes import Outcomes

_MAX_CYCLES = 3
_MAX_NAMES = 4


def find_warnings(outcomes: Outcomes) -> list[str]:
    if not len(outcomes):
        return []
    cycles = (
        _cycles(outcomes) if outcomes.payoffs is None else ()
    )  # who is ahead more often says little there
    return [*islice(cycles, _MAX_CYCLES), *unlinked_groups(outcomes)]


def _cycles(outcomes: Outcomes) -> Iterator[str]:
    names = outcomes.names
    beats: list[set[int]] = [set() for _ in names]
    beaten_by: list[set[int]] = [set() for _ in names]
    for winner, loser in _clear_wins(outcomes):
        beats[winner].add(loser)
        beaten_by[loser].add(winner)
    for a in range(len(names)):
        for b in sorted(beats[a]):
            for c in sorted(beats[b] & beaten_by[a]):
                if a < min(b, c):  # each cycle once
                    cycle = f"{names[a]} beats {names[b]}, which beats {names[c]}, which beats {names[a]}"
                    yield f"A cycle: {cycle}. No single order can show that."


def _clear_wins(outcomes: Outcomes) -> Iterator[tuple[int, int]]:
    """The winner and loser of each pair whose record luck does not explain."""
    count = len(outcomes.names)
    # A sign test whose unit is the deal, since its matches are not independent.
    net = sparse.csr_array((outcomes.deal_count, count * count), dtype=np.int32)
    for _, first, second, result, deal in outcomes.pairs():
        pair = np.minimum(first, second) * count + np.maximum(first, second)
        lead_of_lower = np.where(first < second, result, -result).astype(np.int32)
        net += sparse.csr_array((lead_of_lower, (deal, pair)), net.shape)
    pairs, place = np.unique(net.indices, return_inverse=True)
    won = np.bincount(place[net.data > 0], minlength=len(pairs))
    lost = np.bincount(place[net.data < 0], minlength=len(pairs))
    # The more pairs, the more of them look lopsided by luck.
    is_clear = bdtr(np.minimum(won, lost), won + lost, 0.5) < 0.025 / max(1, len(pairs))
    for pair, is_lower_ahead in zip(pairs[is_clear].tolist(), (won > lost)[is_clear]):
        lower, higher = divmod(pair, count)
        yield (lower, higher) if is_lower_ahead else (higher, lower)


def unlinked_groups(outcomes: Outcomes) -> Iterator[str]:
    tables = np.where(outcomes.seated, outcomes.bots, outcomes.bots[:, :1])
    # Each bot takes the lowest label at its tables. SciPy's csgraph takes longer than this to load.
    labels, before = np.arange(len(outcomes.names), dtype=np.int32), None
    while before is None or (labels != before).any():
        before, labels = labels, labels[labels]
        np.minimum.at(labels, tables, labels[tables].min(axis=1, keepdims=True))
    groups: dict[int, list[str]] = {}
    for name, label, matches in zip(outcomes.names, labels.tolist(), outcomes.count(outcomes.seated)):
        if matches:
            groups.setdefault(label, []).append(name)
    if len(groups) > 1 and outcomes.bots.shape[1] > 1:
        shown = named_groups(groups.values())
        yield f"{len(groups)} groups never met, so ranks across them mean nothing: {shown}."


def named_groups(groups: Iterable[list[str]]) -> str:
    return _first_few([f"({_first_few(group)})" for group in groups])


def _first_few(items: list[str]) -> str:
    more = len(items) - _MAX_NAMES
    return ", ".join(items[:_MAX_NAMES]) + (f" and {more} more" if more > 0 else "")
