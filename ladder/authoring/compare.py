"""Test whether a new bot is stronger than an old one: play deals until a sequential test can say."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ladder.authoring.kept_comparison import kept_comparison
from ladder.config.model import Config, Format, Rating, Settings
from ladder.core.errors import UsageError
from ladder.core.ids import copy_names
from ladder.core.progress import ProgressListener
from ladder.core.records import Match, Record, share_outranked
from ladder.entrants.find import Entry
from ladder.entrants.set_up import load_bots_in_workers
from ladder.formats.registry import format_class, make_format
from ladder.play.jobs import JobResult, MatchJob, MatchResult
from ladder.play.match_factory import MatchFactory, public_seed
from ladder.rating.sprt import Leads, SequentialTest, elo_interval
from ladder.runtime.settings import BotSnapshot, named_copy

_NEW, _OLD = "NEW", "OLD"

Verdict = Literal["stronger", "not-stronger", "undecided"]


class Comparison(Struct, frozen=True, kw_only=True):
    """What a comparison found, with the same fields as `ladder compare --json` prints."""

    new: str
    old: str
    verdict: Verdict
    deals: int
    matches: int
    counts: list[int] = []  # of deals, by NEW's score from none to all
    llr: float
    bound: float
    elo: float | None = None  # where the two met each other in a game of ranks
    elo_low: float | None = None
    elo_high: float | None = None
    forfeits: dict[str, int]
    elo0: float
    elo1: float
    result: Literal["ranks", "payoffs"]
    against: list[str]
    lead: float | None = None  # otherwise: NEW's mean score less OLD's, in the same place
    lead_low: float | None = None
    lead_high: float | None = None


class Evidence:
    """What the deals so far say of two bots, which are known by their names."""

    def __init__(
        self, names: tuple[str, str], settings: Settings, test: SequentialTest, is_duel: bool
    ) -> None:
        """In a duel they meet each other. Otherwise each plays every deal against the same rivals."""
        self._names, self._test, self._players, self._rating = names, test, settings.players, settings.rating
        self._counts = [0] * (2 * self._players * (self._players - 1) + 1) if is_duel else []
        self._leads = Leads(widest_seen=1, widest_possible=1)
        self._seen: tuple[float, ...] = ()  # the lowest and the highest payoff
        self._forfeits, self._matches = Counter[str](), 0
        self.deals, self.llr = 0, 0.0

    @property
    def is_enough(self) -> bool:
        return abs(self.llr) >= self._test.bound

    def add(self, deal: Sequence[Record]) -> None:
        new, old = self._names
        self.deals, self._matches = self.deals + 1, self._matches + len(deal)
        self._forfeits.update(record.bots[fault.seat] for record in deal for fault in record.faults)
        if self._rating.is_by_payoff:
            self._note_payoffs(deal)
        if self._counts:
            self._counts[round(self._score(new, deal) * (len(self._counts) - 1))] += 1
            self.llr = self._test.log_likelihood_ratio(self._counts, self._players)
        else:
            self._leads.add(self._score(new, deal) - self._score(old, deal))
            self.llr = self._test.ratio_for_leads(self._leads, len(deal) // 2)

    def _note_payoffs(self, deal: Sequence[Record]) -> None:
        payoffs = [*self._seen, *(score for record in deal for score in record.scores)]
        self._seen = min(payoffs), max(payoffs)
        ends = [*self._seen, *(self._rating.payoff_range or ())]
        self._leads.widest_seen, self._leads.widest_possible = (
            max(payoffs) - min(payoffs),
            max(ends) - min(ends),
        )

    def _score(self, bot: str, deal: Sequence[Record]) -> float:
        worst = min([*self._seen, *(self._rating.payoff_range or ())]) if self._seen else None
        return fmean(score_of(record, bot, worst) for record in deal if bot in record.bots)

    def comparison(self, new: str, old: str, against: Sequence[str]) -> Comparison:
        test, forfeits = self._test, self._forfeits
        by_new = forfeits[self._names[0]]
        found = Comparison(
            new=new,
            old=old,
            verdict="undecided" if not self.is_enough else "stronger" if self.llr > 0 else "not-stronger",
            deals=self.deals,
            matches=self._matches,
            counts=self._counts,
            llr=self.llr,
            bound=test.bound,
            forfeits={
                "new": by_new,
                "old": forfeits.total() - by_new if self._counts else forfeits[self._names[1]],
            },
            elo0=test.elo0,
            elo1=test.elo1,
            result="payoffs" if self._rating.is_by_payoff else "ranks",
            against=list(against),
        )
        if self._counts:
            elo, low, high = elo_interval(self._counts)
            return replace(found, elo=elo, elo_low=low, elo_high=high)
        low, high = self._leads.interval()
        return replace(found, lead=self._leads.mean, lead_low=low, lead_high=high)


def score_of(record: Record, bot: str, worst_payoff: float | None) -> float:
    """The share of its rivals that it outranked; or else its payoff, which for a forfeit is the worst."""
    seat = record.bots.index(bot)
    if worst_payoff is None:
        return share_outranked(record.ranks, seat)
    return worst_payoff if any(fault.seat == seat for fault in record.faults) else record.scores[seat]


class _Field(NamedTuple):
    """The bots of a comparison, with the settings of the benchmark that their matches make."""

    entries: list[Entry]  # NEW, OLD, and any rivals
    settings: Settings
    is_duel: bool


def compare_bots(
    new: Entry,
    old: Entry,
    config: Config,
    test: SequentialTest,
    max_deals: int,
    progress: ProgressListener,
    output: Path | None = None,
    against: Sequence[Entry] = (),
) -> Comparison:
    """With an `output` folder, the matches are kept there."""
    field = _field(new, old, against, config.settings)
    if test.model != "normalised" and not field.is_duel:
        raise UsageError("logistic Elo is only for two bots that meet in a game of ranks; leave out --model")
    settings, names = field.settings, (field.entries[0].name, field.entries[1].name)
    evidence = Evidence(names, settings, test, field.is_duel)
    with kept_comparison(output) as kept, load_bots_in_workers(field.entries, config, progress) as loaded:
        loaded.entrants.require_all()
        runtime, bots = loaded.runtime, _by_seat_name(field, loaded.entrants.admitted)
        assert settings.seed != "secret"
        factory = MatchFactory(public_seed(settings.seed), runtime.make_game(), runtime.limits)
        if kept:
            kept.begin(settings, runtime, factory.fingerprint, bots.values())
        snapshots = tuple(bots.values())
        jobs = (MatchJob(snapshots, _matches(field, bots, factory, deal)) for deal in range(max_deals))
        with progress.step("deals"):
            for results in _in_order(loaded.executor.run(jobs), len(_matches(field, bots, factory, 0))):
                if kept:
                    kept.add(results)
                evidence.add([one.record for one in results])
                progress.update(evidence.deals, max_deals, f"LLR {evidence.llr:+.2f} of +/-{test.bound:.2f}")
                if evidence.is_enough:
                    break
    return evidence.comparison(new.name, old.name, [rival.name for rival in against])


def _field(new: Entry, old: Entry, against: Sequence[Entry], settings: Settings) -> _Field:
    if against and settings.players == 1:
        raise UsageError(f"{settings.game} is a game for one, so it has no rivals; leave out --against")
    names = (f"{new.name} (new)", f"{old.name} (old)") if new.name == old.name else (new.name, old.name)
    # Their versions, and so the deals, do not depend on what the files are called.
    entries = [replace(new, name=names[0], version_name=_NEW), replace(old, name=names[1], version_name=_OLD)]
    is_duel = not (against or settings.rating.is_by_payoff)
    # A payoff says nothing by itself, so OLD plays in NEW's place too. That also suits partners.
    for number, rival in enumerate([] if is_duel or settings.players == 1 else against or [old], 1):
        name = rival.name
        while name in (entry.name for entry in entries):
            name += " (rival)"
        entries.append(replace(rival, name=name, version_name=f"rival {number}"))
    settings = replace(
        settings,
        name=f"{names[0]} against {names[1]}"[:200],
        format=Format("benchmark", baselines=tuple(one.name[:200] for one in entries[2:] or entries[1:])),
        rating=Rating(
            "payoff" if settings.rating.is_by_payoff else "batch", payoff_range=settings.rating.payoff_range
        ),
        seed=0 if settings.seed == "secret" else settings.seed,  # a comparison may be shown to anyone
    )
    return _Field(entries, settings, is_duel)


def _by_seat_name(field: _Field, admitted: Mapping[str, BotSnapshot]) -> dict[str, BotSnapshot]:
    bots = {}
    for entry in field.entries:
        snapshot, names = (
            admitted[entry.name],
            format_class(field.settings).seat_names(field.settings, entry.name),
        )
        if entry.name not in field.settings.format.baselines:
            bots[entry.name] = snapshot
            continue
        for name, copy in zip(names, copy_names(entry.version_name or "", len(names))):
            bots[name] = replace(named_copy(snapshot, copy), name=name)
    return bots


def _matches(field: _Field, bots: Mapping[str, BotSnapshot], factory: MatchFactory, deal: int) -> list[Match]:
    if field.is_duel:
        return list(factory.matches(tuple(bots.values()), [deal]))
    format = make_format(field.settings, [entry.name for entry in field.entries])
    rivals = {entry.name: number for number, entry in enumerate(field.entries)}
    matches: list[Match] = []
    for table, _ in format.next_batch():
        _, seating = format.shared_deals(table) or ("", table)
        name = f"rival {rivals[seating[1]]}" if seating[1:] else "alone"
        matches += factory.shared_matches(name, [bots[one] for one in seating], [deal])
    return matches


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
