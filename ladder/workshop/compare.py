"""Play a new bot against an old one until a sequential test can say whether it is stronger."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ladder.config.model import Config, Entry
from ladder.errors import UsageError
from ladder.execute.jobs import Executor, Table
from ladder.execute.local import LocalExecutor
from ladder.identity import Dealer, copy_names
from ladder.rating.sprt import Test, elo_interval
from ladder.records import Played, Record
from ladder.seats.contract import Program
from ladder.seats.sources import named_copy
from ladder.tournament.admission import admit
from ladder.tournament.conditions import for_trying, make_setup, master_seed
from ladder.tournament.observer import Observer

_NEW, _OLD = "NEW", "OLD"


class Comparison(Struct, frozen=True):
    """The fields of `compare --json`."""

    new: str
    old: str
    verdict: Literal["stronger", "not-stronger", "undecided"]
    deals: int
    matches: int
    counts: list[int]  # of deals, by NEW's score from none to all
    llr: float
    bound: float
    elo: float
    elo_low: float
    elo_high: float
    forfeits: dict[str, int]


def compare(
    new: Entry, old: Entry, config: Config, test: Test, most_deals: int, observer: Observer
) -> Comparison:
    settings = (for_trying(config) if config.settings.seed == "secret" else config).settings
    config = replace(config, settings=settings, bots=(replace(new, name=_NEW), replace(old, name=_OLD)))
    setup, players = make_setup(config, observer), settings.players
    counts, llr = [0] * (2 * players * (players - 1) + 1), 0.0
    forfeits = {"new": 0, "old": 0}
    with (
        tempfile.TemporaryDirectory(prefix="ladder-") as work,
        closing(LocalExecutor(setup, config.workers)) as pool,
    ):
        field = admit(config, setup, pool, Path(work))
        if field.excluded:
            raise UsageError(*field.reasons(), "`ladder check` shows more")
        copies = (named_copy(field.programs[_OLD], name) for name in copy_names(_OLD, players - 1))
        dealer = Dealer(master_seed(config), setup.make_game(), setup.limits)
        try:
            for deal in _deals_in_order(pool, dealer, (field.programs[_NEW], *copies), most_deals):
                counts[sum(map(_half_points, deal))] += 1
                for record in deal:
                    for fault in record.faults:
                        forfeits["new" if record.bots[fault.seat] == _NEW else "old"] += 1
                llr = test.log_likelihood_ratio(counts, players)
                observer.show(sum(counts), most_deals, f"LLR {llr:+.2f} of +/-{test.bound:.2f}")
                if abs(llr) >= test.bound:
                    break
        finally:
            observer.finish()
    verdict: Literal["stronger", "not-stronger", "undecided"] = (
        "stronger" if llr >= test.bound else "not-stronger" if llr <= -test.bound else "undecided"
    )
    tally = sum(counts), sum(counts) * players, counts
    return Comparison(new.name, old.name, verdict, *tally, llr, test.bound, *elo_interval(counts), forfeits)


def _half_points(record: Record) -> int:
    own = record.ranks[record.bots.index(_NEW)]
    return sum(2 * (own < rank) + (own == rank) for rank in record.ranks) - 1  # less the tie with itself


def _deals_in_order(
    pool: Executor, dealer: Dealer, programs: tuple[Program, ...], most: int
) -> Iterator[list[Record]]:
    """Not in the order of finishing, which would favour whichever bot wins faster."""
    table = [(program.name, program.version) for program in programs]
    jobs = (Table(programs, list(dealer.matches(table, range(deal, deal + 1)))) for deal in range(most))
    finished, due = defaultdict[int, list[Record]](list), 0
    for results in pool.run(jobs):
        for result in results:
            assert isinstance(result, Played)
            finished[result.record.deal].append(result.record)
        while len(finished[due]) == len(programs):
            yield finished.pop(due)
            due += 1
