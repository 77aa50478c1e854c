"""Play a new bot against an old one until a sequential test can say whether it is stronger."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ladder.authoring.kept_comparison import comparison_settings, kept_comparison
from ladder.config.model import Config
from ladder.core.ids import copy_names
from ladder.core.progress import ProgressListener
from ladder.core.records import Record, share_outranked
from ladder.entrants.admission import admit
from ladder.entrants.find import Entry
from ladder.entrants.work_folders import temporary_work_folders
from ladder.formats.registry import format_class
from ladder.play.jobs import MatchJob, MatchResult, Result
from ladder.play.local_workers import LocalExecutor
from ladder.play.match_factory import MatchFactory, public_seed
from ladder.rating.sprt import SequentialTest, elo_interval
from ladder.runtime.bot_snapshot import named_copy
from ladder.runtime.isolation import choose_runtime

_NEW, _OLD = "NEW", "OLD"

Verdict = Literal["stronger", "not-stronger", "undecided"]


class Comparison(Struct, frozen=True):
    """The fields of `compare --json`."""

    new: str
    old: str
    verdict: Verdict
    deals: int
    matches: int
    counts: list[int]  # of deals, by NEW's score from none to all
    llr: float
    bound: float
    elo: float
    elo_low: float
    elo_high: float
    forfeits: dict[str, int]
    elo0: float
    elo1: float


def compare_bots(
    new: Entry,
    old: Entry,
    config: Config,
    test: SequentialTest,
    max_deals: int,
    progress: ProgressListener,
    output: Path | None = None,
) -> Comparison:
    """With an `output` folder, the matches are kept there."""
    if config.settings.seed == "secret":  # a comparison may be shown to anyone
        config = replace(config, settings=replace(config.settings, seed=0))
    players = config.settings.players
    half_points_per_deal = 2 * players * (players - 1)
    counts = [0] * (half_points_per_deal + 1)
    forfeits = {"new": 0, "old": 0}
    llr = 0.0
    with closing(_play_deals(new, old, config, max_deals, progress, output)) as deals:
        for deal in deals:
            mean_score = fmean(share_outranked(record.ranks, seat) for record, seat in deal)
            counts[round(mean_score * half_points_per_deal)] += 1
            for record, seat in deal:
                for fault in record.faults:
                    forfeits["new" if fault.seat == seat else "old"] += 1
            llr = test.log_likelihood_ratio(counts, players)
            progress.update(sum(counts), max_deals, f"LLR {llr:+.2f} of +/-{test.bound:.2f}")
            if abs(llr) >= test.bound:
                break
    elo, elo_low, elo_high = elo_interval(counts)
    return Comparison(
        new=new.name,
        old=old.name,
        verdict=_verdict(llr, test.bound),
        deals=sum(counts),
        matches=sum(counts) * players,
        counts=counts,
        llr=llr,
        bound=test.bound,
        elo=elo,
        elo_low=elo_low,
        elo_high=elo_high,
        forfeits=forfeits,
        elo0=test.elo0,
        elo1=test.elo1,
    )


def _verdict(llr: float, bound: float) -> Verdict:
    if llr >= bound:
        return "stronger"
    return "not-stronger" if llr <= -bound else "undecided"


def _play_deals(
    new: Entry, old: Entry, config: Config, max_deals: int, progress: ProgressListener, output: Path | None
) -> Generator[list[tuple[Record, int]], None, None]:
    """NEW against copies of OLD: the matches of one deal at a time, each with NEW's seat."""
    runtime = choose_runtime(config)
    names = (f"{new.name} (new)", f"{old.name} (old)") if new.name == old.name else (new.name, old.name)
    # Their versions, and so the deals, do not depend on what the files are called.
    entries = [replace(new, name=names[0], version_name=_NEW), replace(old, name=names[1], version_name=_OLD)]
    with (
        kept_comparison(output) as kept,
        temporary_work_folders() as work,
        closing(LocalExecutor(runtime, config.workers)) as executor,
    ):
        entrants = admit(entries, config, runtime, executor, work, progress)
        entrants.require_all()
        settings = comparison_settings(config.settings, *names)
        old_names = format_class(settings).seat_names(settings, names[1])
        copies = [named_copy(entrants.admitted[names[1]], name) for name in copy_names(_OLD, len(old_names))]
        table = (
            entrants.admitted[names[0]],
            *(replace(one, name=name) for one, name in zip(copies, old_names)),
        )
        assert settings.seed != "secret"
        factory = MatchFactory(public_seed(settings.seed), runtime.make_game(), runtime.limits)
        if kept:
            kept.begin(settings, runtime, factory.fingerprint, table)
        jobs = (
            MatchJob(table, list(factory.matches(table, range(deal, deal + 1)))) for deal in range(max_deals)
        )
        with progress.step("deals"):
            for results in _in_order(executor.run(jobs), runtime.players):
                if kept:
                    kept.add(results)
                yield [(one.record, one.record.versions.index(table[0].version)) for one in results]


def _in_order(batches: Iterator[list[Result]], matches_per_deal: int) -> Iterator[list[MatchResult]]:
    """Not in the order of finishing, which would favour whichever bot wins faster."""
    finished = defaultdict[int, list[MatchResult]](list)
    next_deal = 0
    for results in batches:
        for result in results:
            assert isinstance(result, MatchResult)
            finished[result.record.deal].append(result)
        while len(finished[next_deal]) == matches_per_deal:
            yield finished.pop(next_deal)
            next_deal += 1
