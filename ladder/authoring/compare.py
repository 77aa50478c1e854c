"""Play a new bot against an old one until a sequential test can say whether it is stronger."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ladder.authoring.settings import for_author
from ladder.config.model import Config, Entry
from ladder.config.seed import master_seed
from ladder.core.errors import UsageError
from ladder.core.ids import copy_names
from ladder.core.progress import ProgressListener
from ladder.core.records import Record
from ladder.entrants.admission import admit
from ladder.entrants.snapshot import named_copy
from ladder.play.jobs import Executor, MatchJob, MatchResult
from ladder.play.local_workers import LocalExecutor
from ladder.play.match_factory import MatchFactory
from ladder.rating.sprt import SequentialTest, elo_interval
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.isolation import choose_runtime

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
    new: Entry, old: Entry, config: Config, test: SequentialTest, most_deals: int, progress: ProgressListener
) -> Comparison:
    settings = (for_author(config) if config.settings.seed == "secret" else config).settings
    config = replace(config, settings=settings, bots=(replace(new, name=_NEW), replace(old, name=_OLD)))
    runtime, players = choose_runtime(config, progress), settings.players
    counts, llr = [0] * (2 * players * (players - 1) + 1), 0.0
    forfeits = {"new": 0, "old": 0}
    with (
        tempfile.TemporaryDirectory(prefix="ladder-") as work,
        closing(LocalExecutor(runtime, config.workers)) as pool,
    ):
        field = admit(config, runtime, pool, Path(work))
        if field.excluded:
            raise UsageError(*field.reasons(), "`ladder check` shows more")
        copies = (named_copy(field.snapshots[_OLD], name) for name in copy_names(_OLD, players - 1))
        factory = MatchFactory(master_seed(config), runtime.make_game(), runtime.limits)
        try:
            for deal in _deals_in_order(pool, factory, (field.snapshots[_NEW], *copies), most_deals):
                counts[sum(map(_half_points, deal))] += 1
                for record in deal:
                    for fault in record.faults:
                        forfeits["new" if record.bots[fault.seat] == _NEW else "old"] += 1
                llr = test.log_likelihood_ratio(counts, players)
                progress.show(sum(counts), most_deals, f"LLR {llr:+.2f} of +/-{test.bound:.2f}")
                if abs(llr) >= test.bound:
                    break
        finally:
            progress.finish()
    verdict: Literal["stronger", "not-stronger", "undecided"] = (
        "stronger" if llr >= test.bound else "not-stronger" if llr <= -test.bound else "undecided"
    )
    tally = sum(counts), sum(counts) * players, counts
    return Comparison(new.name, old.name, verdict, *tally, llr, test.bound, *elo_interval(counts), forfeits)


def _half_points(record: Record) -> int:
    own = record.ranks[record.bots.index(_NEW)]
    return sum(2 * (own < rank) + (own == rank) for rank in record.ranks) - 1  # less the tie with itself


def _deals_in_order(
    pool: Executor, factory: MatchFactory, snapshots: tuple[BotSnapshot, ...], most: int
) -> Iterator[list[Record]]:
    """Not in the order of finishing, which would favour whichever bot wins faster."""
    table = [(snapshot.name, snapshot.version) for snapshot in snapshots]
    jobs = (MatchJob(snapshots, list(factory.matches(table, range(deal, deal + 1)))) for deal in range(most))
    finished, due = defaultdict[int, list[Record]](list), 0
    for results in pool.run(jobs):
        for result in results:
            assert isinstance(result, MatchResult)
            finished[result.record.deal].append(result.record)
        while len(finished[due]) == len(snapshots):
            yield finished.pop(due)
            due += 1
