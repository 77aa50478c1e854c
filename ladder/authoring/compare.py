"""Play a new bot against an old one until a sequential test can say whether it is stronger."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import fmean
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ladder.analysis.standings import save_standings
from ladder.config.model import Config, Format, Rating, Settings
from ladder.core.errors import UsageError
from ladder.core.ids import copy_names
from ladder.core.progress import ProgressListener
from ladder.core.records import Record, share_outranked
from ladder.entrants.find import Entry
from ladder.entrants.set_up import load_bots_in_workers
from ladder.formats.registry import format_class
from ladder.play.jobs import JobResult, MatchJob, MatchResult, times_by_version
from ladder.play.match_factory import MatchFactory, public_seed
from ladder.rating.sprt import SequentialTest, elo_interval
from ladder.runtime.settings import BotSnapshot, RuntimeSettings, named_copy
from ladder.store.folder import OutputFolder
from ladder.store.logs import open_logs
from ladder.store.schema import Manifest, MatchConditions
from ladder.store.store import open_store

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
        config = config.with_settings(seed=0)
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
    names = (f"{new.name} (new)", f"{old.name} (old)") if new.name == old.name else (new.name, old.name)
    # Their versions, and so the deals, do not depend on what the files are called.
    entries = [replace(new, name=names[0], version_name=_NEW), replace(old, name=names[1], version_name=_OLD)]
    with _kept_comparison(output) as kept, load_bots_in_workers(entries, config, progress) as bots:
        runtime, entrants = bots.runtime, bots.entrants
        entrants.require_all()
        settings = _comparison_settings(config.settings, *names)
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
            for results in _in_order(bots.executor.run(jobs), runtime.players):
                if kept:
                    kept.add(results)
                yield [(one.record, one.record.versions.index(table[0].version)) for one in results]


def _in_order(batches: Iterator[list[JobResult]], matches_per_deal: int) -> Iterator[list[MatchResult]]:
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


def _comparison_settings(settings: Settings, new: str, old: str) -> Settings:
    return replace(
        settings,
        name=f"{new} against {old}"[:200],
        format=Format("benchmark", baselines=(old[:200],)),
        rating=Rating("batch"),
    )


class _KeptComparison:
    """How many matches it takes is known only at the end, so all are written then."""

    def __init__(self, output: OutputFolder) -> None:
        self._output = output
        self._manifest: Manifest | None = None
        self._results: list[MatchResult] = []

    def begin(
        self, settings: Settings, runtime: RuntimeSettings, seed: str, table: Sequence[BotSnapshot]
    ) -> None:
        version = runtime.make_game().version
        self._manifest = Manifest(
            settings=settings,
            conditions=MatchConditions(runtime.game, runtime.players, runtime.rules, version, runtime.limits),
            isolation=runtime.isolation,
            seed_fingerprint=seed,
            planned=0,
            lineup={bot.name: bot.version for bot in table},
            excluded=(),
            excluded_versions={},
            is_comparison=True,
        )

    def add(self, deal: list[MatchResult]) -> None:
        self._results += deal

    def save(self) -> None:
        if not (self._manifest and self._results):
            return
        records = [result.record for result in self._results]
        self._output.erase()  # or an earlier one's match could have the same id under other names
        with open_logs(self._output.logs, writing=True) as logs:
            logs.add(entry for result in self._results for entry in result.log_entries)
            logs.add_move_times(times_by_version(self._results, crowding=1)[0])
        with open_store(self._output.store, writing=True) as store:
            store.write_plan((record.id for record in records), replace(self._manifest, planned=len(records)))
            store.add(records, self._manifest.conditions)
            save_standings(store)


@contextmanager
def _kept_comparison(folder: Path | None) -> Iterator[_KeptComparison | None]:
    """It takes the place of an earlier comparison there, also if it is interrupted."""
    if not folder:
        yield None
        return
    output = OutputFolder(folder)
    with output.locked():
        if output.store.exists():
            with open_store(output.store, briefly=True) as store:
                if (earlier := store.last_manifest()) and not earlier.is_comparison:
                    raise UsageError(
                        f"{folder} holds the ladder {earlier.settings.name}; name another --output"
                    )
        kept = _KeptComparison(output)
        try:
            yield kept
        finally:
            kept.save()
