"""Test whether a new bot is stronger than an old one: play deals until a sequential test can say."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ladder.authoring.evidence import Comparison, Evidence
from ladder.authoring.kept_comparison import kept_comparison, output_folder
from ladder.config.model import Config, Format, Rating, Settings, Stop
from ladder.core.errors import UsageError
from ladder.core.ids import copy_names
from ladder.core.progress import ProgressListener
from ladder.core.records import Match, Record
from ladder.entrants.admission import Cause, Entrants
from ladder.entrants.find import Entry
from ladder.entrants.set_up import load_bots_in_workers
from ladder.formats.registry import format_class
from ladder.play.jobs import JobResult, MatchJob, MatchResult
from ladder.play.match_factory import MatchFactory, public_seed
from ladder.play.rehearsal import rehearse
from ladder.rating.sprt import SequentialTest
from ladder.runtime.settings import BotSnapshot, RuntimeSettings, named_copy

NEW, OLD = "NEW", "OLD"  # in their versions, so that the deals do not depend on what the files are called
DEFAULT_MAX_DEALS = 5000

Rivals = tuple[BotSnapshot, ...]  # the copies of one bot that fill a table's other seats


def rival_entries(against: Sequence[Entry], taken: Iterable[str], settings: Settings) -> list[Entry]:
    """With names that are not `taken`."""
    if against and settings.players == 1:
        raise UsageError(f"{settings.game} is a game for one, so it has no rivals; leave out --against")
    entries, names = [], set(taken)
    for number, rival in enumerate(against, 1):
        name = rival.name[:150]
        while name in names:
            name += " (rival)"
        names.add(name)
        entries.append(replace(rival, name=name, version_name=f"rival {number}"))
    return entries


def admitted_rivals(rivals: Sequence[Entry], entrants: Entrants) -> list[BotSnapshot]:
    """Raise UsageError unless every bot can play. A glob's bots for other games are passed over."""
    entrants.refused[:] = [
        one for one in entrants.refused if not (one.entry.globbed and one.cause is Cause.OTHER_GAME)
    ]
    entrants.require_all()
    found = [entrants.admitted[rival.name] for rival in rivals if rival.name in entrants.admitted]
    if rivals and not found:
        raise UsageError(f"none of the bots of --against plays {entrants.game}; name others")
    return found


class Seating(NamedTuple):
    """Where a bot is tried: at a table with the copies of each rival, or alone in a game for one."""

    factory: MatchFactory
    tables: list[Rivals]

    def matches(self, bot: BotSnapshot, deals: Iterable[int], purpose: str) -> Iterator[Match]:
        """Every bot gets the same deals for the same `purpose`."""
        for deal in deals:
            for number, rivals in enumerate(self.tables):
                yield from self.factory.shared_matches(f"{purpose} {number}", (bot, *rivals), [deal])

    @property
    def snapshots(self) -> Rivals:
        return tuple(rival for table in self.tables for rival in table)


def shown_seed(settings: Settings) -> int:
    """Never the ladder's secret, since these matches may be shown to anyone."""
    return 0 if settings.seed == "secret" else settings.seed


def seating_for(rivals: Sequence[BotSnapshot], settings: Settings, runtime: RuntimeSettings) -> Seating:
    factory = MatchFactory(public_seed(shown_seed(settings)), runtime.make_game(), runtime.enforced_limits)
    return Seating(factory, [_copies(rival, settings) for rival in rivals] if settings.players > 1 else [()])


def _copies(bot: BotSnapshot, settings: Settings) -> Rivals:
    benchmark = replace(settings, format=Format("benchmark", baselines=(bot.name,)))
    names = format_class(benchmark).seat_names(benchmark, bot.name)
    return tuple(
        replace(named_copy(bot, copy), name=name) for copy, name in zip(copy_names(OLD, len(names)), names)
    )


class Pairing:
    """The matches of a comparison, which make a small benchmark.

    In a duel, NEW meets copies of OLD. Otherwise each of the two plays every deal with the same rivals.
    """

    def __init__(
        self,
        new: BotSnapshot,
        old: BotSnapshot,
        against: Sequence[BotSnapshot],
        settings: Settings,
        runtime: RuntimeSettings,
    ) -> None:
        self._new, self._old, self._against = new, old, [rival.name for rival in against]
        self._is_duel = not (against or settings.rating.is_by_payoff)
        # A payoff says nothing by itself, so OLD plays in NEW's place too. That also suits partners.
        in_its_place = (
            old if self._is_duel or settings.players == 1 else replace(old, name=f"{old.name} (rival)")
        )
        rivals = against or [in_its_place]
        self.seating = seating_for(rivals, settings, runtime)
        self.snapshots = (new, *([] if self._is_duel else [old]), *self.seating.snapshots)
        method = Rating("payoff" if settings.rating.is_by_payoff else "batch")
        self.settings = replace(
            settings,
            name=f"{new.name} against {old.name}"[:200],
            format=Format("benchmark", baselines=tuple(rival.name[:200] for rival in rivals)),
            rating=replace(method, payoff_range=settings.rating.payoff_range),
            seed=shown_seed(settings),
            stop=Stop(),
        )

    def matches(self, deal: int) -> list[Match]:
        if self._is_duel:
            return list(self.seating.factory.matches(self.snapshots, [deal]))
        return [one for bot in (self._new, self._old) for one in self.seating.matches(bot, [deal], "compare")]

    def judge(
        self,
        deals: Iterable[Sequence[Record]],
        test: SequentialTest,
        max_deals: int,
        progress: ProgressListener,
    ) -> Comparison:
        """Take deals, in their order, until the test can say."""
        if test.model != "normalised" and not self._is_duel:
            raise UsageError(
                "logistic Elo is only for two bots that meet in a game of ranks; leave out --model"
            )
        evidence = self._evidence(test)
        if evidence.least_deals:
            why = f"The game has no payoff_range, so a verdict needs at least {evidence.least_deals} deals"
            progress.notify(
                f"{why}. To allow for payoffs too rare to come in those, set rating.payoff_range."
            )
        with progress.step("deals", may_end_early=True):
            for deal in deals:
                evidence.add(deal)
                progress.update(evidence.deals, max_deals, f"LLR {evidence.llr:+.2f} of +/-{test.bound:.2f}")
                if evidence.is_enough:
                    break
        return evidence.comparison(self._against)

    def judge_as_same_bot(self, test: SequentialTest) -> Comparison:
        return self._evidence(test).comparison_with_itself(self._against)

    def _evidence(self, test: SequentialTest) -> Evidence:
        return Evidence((self._new.name, self._old.name), self.settings, test, self._is_duel)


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
    names = (f"{new.name} (new)", f"{old.name} (old)") if new.name == old.name else (new.name, old.name)
    rivals = rival_entries(against, names, config.settings)
    entries = [replace(new, name=names[0], version_name=NEW), replace(old, name=names[1], version_name=OLD)]
    with (
        kept_comparison(output_folder(output, config, [new, old, *against]) if output else None) as kept,
        load_bots_in_workers([*entries, *rivals], config, progress) as loaded,
    ):
        rehearse(loaded.runtime)
        others, admitted = admitted_rivals(rivals, loaded.entrants), loaded.entrants.admitted
        pairing = Pairing(admitted[names[0]], admitted[names[1]], others, config.settings, loaded.runtime)
        if kept:
            kept.begin(
                pairing.settings, loaded.runtime, pairing.seating.factory.fingerprint, pairing.snapshots
            )

        def played() -> Iterator[list[Record]]:
            jobs = (MatchJob(pairing.snapshots, pairing.matches(deal)) for deal in range(max_deals))
            for results in _in_order(loaded.executor.run(jobs), len(pairing.matches(0))):
                if kept:
                    kept.add(results)
                yield [one.record for one in results]

        return replace(pairing.judge(played(), test, max_deals, progress), new=new.name, old=old.name)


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
