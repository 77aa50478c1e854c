"""Many matches' results as a few arrays, which stay small however long the tournament."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from itertools import combinations, permutations
from math import comb
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ladder.config.model import Rating
from ladder.core.records import Outcome

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
EMPTY = -1  # a seat that this match's table does not have


class Pairs(NamedTuple):
    """The meetings of two seats: one entry for each match that has both."""

    seats: tuple[int, int]
    first: Ints
    second: Ints
    result: NDArray[np.int8]  # 1 where the first ranked better, -1 worse, 0 for a tie
    deal: Ints


@dataclass
class Outcomes:
    """A row a match, in the order of rating, and a column a seat."""

    names: Sequence[str]
    bots: Ints  # places in `names`
    ranks: Ints  # from 1, as in 1, 2, 2, 4
    deals: Ints  # numbered from 0, rising
    forfeits: list[tuple[int, int]] = field(default_factory=list)  # rows and seats
    forfeit_kinds: dict[str, Counter[str]] = field(default_factory=dict)
    tie_breaks: Ints | None = None
    payoffs: Floats | None = None  # where those are what counts; a forfeit has the worst in the range
    payoff_range: tuple[float, float] = (0.0, 0.0)
    earned: Floats | None = None  # the payoffs as they were played, whoever forfeited
    stated_range: tuple[float, float] | None = None
    stops_early: bool = False  # so its tables were meant to be alike, but some have played far longer

    @classmethod
    def collect(
        cls, names: Iterable[str], seats: int, outcomes: Iterable[Outcome], rating: Rating | None = None
    ) -> Self:
        """`outcomes` come in the order of rating, which keeps each deal's matches together. A hot path."""
        ordered = sorted(names)
        place = {name: at for at, name in enumerate(ordered)}.__getitem__
        bots, ranks, deals, tie_breaks = array("i"), array("i"), array("i"), array("i")
        forfeits, kinds = [], defaultdict[str, Counter[str]](Counter)
        deal, last_id, blank = -1, None, [0] * seats
        payoffs = array("d") if rating and rating.is_by_payoff else None
        for row, (deal_id, seated, places, faults, scores) in enumerate(outcomes):
            if deal_id != last_id:
                deal, last_id = deal + 1, deal_id
            deals.append(deal)
            bots.extend(map(place, seated))
            ranks.extend(places)
            if payoffs is not None:
                payoffs.extend(scores)
            if len(seated) < seats:
                bots.extend([EMPTY] * (seats - len(seated)))
                ranks.extend([seats + 1] * (seats - len(seated)))
            if seats > 2:
                is_tied = len(set(places)) < len(places)
                tie_breaks.extend([*_tie_breaks(deal_id, seated), *blank][:seats] if is_tied else blank)
            for fault in faults:
                forfeits.append((row, fault.seat))
                kinds[seated[fault.seat]][fault.kind.value] += 1

        def table(values: "array[int]") -> Ints:
            return np.frombuffer(values, np.int32).reshape(-1, seats)

        collected = cls(
            names=ordered,
            bots=table(bots),
            ranks=table(ranks),
            deals=np.frombuffer(deals, np.int32),
            forfeits=forfeits,
            forfeit_kinds=kinds,
            tie_breaks=table(tie_breaks) if seats > 2 else None,
        )
        if rating and payoffs is not None:
            collected._take_payoffs(np.frombuffer(payoffs).reshape(-1, seats), rating.payoff_range)
        return collected

    def _take_payoffs(self, payoffs: Floats, stated_range: tuple[float, float] | None) -> None:
        self.payoffs, self.payoff_range = payoffs, widened(stated_range, payoffs)
        self.earned, self.stated_range = payoffs.copy() if self.forfeits else payoffs, stated_range
        for row, seat in self.forfeits:  # or a bot could crash to escape a large loss
            payoffs[row, seat] = self.payoff_range[0]

    def __len__(self) -> int:
        return len(self.bots)

    @property
    def deal_count(self) -> int:
        return int(self.deals[-1]) + 1 if len(self) else 0

    @cached_property
    def seated(self) -> NDArray[np.bool_]:
        seated: NDArray[np.bool_] = self.bots != EMPTY
        return seated

    @cached_property
    def weights(self) -> Floats:
        """Of the matches, as a column. A table that was stopped early weighs as much as any other.

        Otherwise a mean over all matches would mostly be that of the closest bots.
        """
        if not self.stops_early:
            return np.ones((len(self), 1))
        _, table, matches = np.unique(np.sort(self.bots), axis=0, return_inverse=True, return_counts=True)
        weights: Floats = 1 / matches[table.reshape(-1, 1)]
        return weights

    def is_whole_round_robin(self) -> bool:
        """Whether every set of bots that could fill a table has met, and each equally often."""
        tables = comb(len(self.names), self.bots.shape[1])
        if not (tables and len(self)) or len(self) % tables or not self.seated.all():
            return False
        _, times_met = np.unique(np.sort(self.bots, axis=1), axis=0, return_counts=True)
        return bool((times_met == len(self) // tables).all())

    def first_places(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Wins, which are first places alone, and draws, which are shared ones. A forfeit is neither."""
        first = self.ranks == 1
        for row, seat in self.forfeits:
            first[row, seat] = False
        alone = ((first.sum(axis=1) == 1) & (self.bots.shape[1] > 1))[:, None]  # one player beats nobody
        return first & alone, first & ~alone

    def count(self, where: NDArray[np.bool_]) -> list[int]:
        """By bot."""
        counts: list[int] = np.bincount(self.bots[where], minlength=len(self.names)).tolist()
        return counts

    def pairs(self) -> Iterator[Pairs]:
        for one, other in combinations(range(self.bots.shape[1]), 2):
            both = self.seated[:, other]
            result = np.sign(self.ranks[both, other] - self.ranks[both, one]).astype(np.int8)
            yield Pairs((one, other), self.bots[both, one], self.bots[both, other], result, self.deals[both])

    def head_to_head(self) -> tuple[Ints, Ints]:
        """How often each row's bot outranked each column's, and how often they tied."""
        ahead, level = (np.zeros((len(self.names),) * 2, np.int32) for _ in range(2))
        for _, first, second, result, _ in self.pairs():
            np.add.at(ahead, (first[result > 0], second[result > 0]), 1)
            np.add.at(ahead, (second[result < 0], first[result < 0]), 1)
            np.add.at(level, (first[result == 0], second[result == 0]), 1)
        return ahead, level + level.T

    def payoffs_with(self) -> Floats:
        """The sum of each row's bot's payoffs in its matches with each column's."""
        assert self.payoffs is not None
        totals = np.zeros((len(self.names),) * 2)
        for own, other in permutations(range(self.bots.shape[1]), 2):
            np.add.at(totals, (self.bots[:, own], self.bots[:, other]), self.payoffs[:, own])
        return totals

    def tallies_by_table(self) -> dict[tuple[str, ...], Floats]:
        """By a table's sorted names, a row for each bot: its points, and its forfeits that are still to pay.

        Points are payoffs, or 1 for each rival outranked. A tie gives a half.
        """
        tallies = np.zeros((*self.bots.shape, 2))
        if self.payoffs is None:
            ahead = np.sign(self.ranks[:, None, :] - self.ranks[:, :, None]).sum(axis=2)
            tallies[:, :, 0] = (ahead + self.bots.shape[1] - 1) / 2
        else:
            tallies[:, :, 0] = self.payoffs
            for row, seat in self.forfeits:
                tallies[row, seat] = 0, 1
        order = np.argsort(self.bots, axis=1)
        tables, which = np.unique(np.take_along_axis(self.bots, order, axis=1), axis=0, return_inverse=True)
        totals: Any = np.zeros((*tables.shape, 2))
        np.add.at(totals, which.ravel(), np.take_along_axis(tallies, order[:, :, None], axis=1))
        named = (tuple(self.names[bot] for bot in table) for table in tables.tolist())
        return dict(zip(named, totals))

    def mean_scores(self) -> list[float]:
        """By bot: its mean payoff, or else the share of rivals that it outranked, a tie counting half.

        One that has not played is in the middle.
        """
        if self.payoffs is not None:
            totals = np.bincount(self.bots.ravel(), self.payoffs.ravel(), len(self.names))
            middle, counts = float(self.payoffs.mean()), self.count(self.seated)
            return [total / count if count else middle for total, count in zip(totals.tolist(), counts)]
        points, met = np.zeros(len(self.names)), np.zeros(len(self.names))
        for _, first, second, result, _ in self.pairs():
            for bots, lead in ((first, result), (second, -result)):
                points += np.bincount(bots, (lead + 1) / 2, len(self.names))
                met += np.bincount(bots, minlength=len(self.names))
        shares: list[float] = np.where(met, points / np.maximum(met, 1), 0.5).tolist()
        return shares


def widened(stated_range: tuple[float, float] | None, payoffs: Floats) -> tuple[float, float]:
    """The range that was stated, if any was, with room for all these payoffs."""
    ends = [*(stated_range or ()), *((float(payoffs.min()), float(payoffs.max())) if payoffs.size else ())]
    return min(ends, default=0.0), max(ends, default=0.0)


def _tie_breaks(deal_id: str, bots: Sequence[str]) -> Iterator[int]:
    """TrueSkill treats tied players unequally by position, so no seat or name may always come first."""
    for seat, bot in enumerate(bots):
        yield int.from_bytes(blake2b(f"{deal_id} {seat} {bot}".encode(), digest_size=3).digest())
