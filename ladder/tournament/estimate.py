"""How long a run would take, from the times of earlier runs and of trial matches."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from statistics import fmean
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace

from ladder.analysis.standings import rating_for
from ladder.core.logs import TRIAL, PlayTimes
from ladder.core.progress import ProgressListener
from ladder.core.records import Outcome
from ladder.formats.registry import format_class
from ladder.play.jobs import MatchJob, MatchResult, times_by_version
from ladder.play.match_factory import MatchFactory
from ladder.runtime.settings import BotSnapshot
from ladder.store.logs import open_logs
from ladder.store.schema import Manifest
from ladder.tournament.prepare import PreparedRun

_ROUNDS = (range(2), range(2, 6), range(6, 14), range(14, 30))  # of deals; a process's first is its slowest
_ENOUGH_SECONDS = 3  # after which no round is begun
_ENOUGH_SHARE = 0.1  # of the matches to play, likewise
_MOST_SECONDS = 60
_MATCHES_TO_RATE = 200

Seating = tuple[BotSnapshot, ...]


class MissingTable(NamedTuple):
    bots: Seating
    matches: int


def play_seconds(
    prepared: PreparedRun,
    missing: Sequence[MissingTable],
    to_play: int,
    logs: Path,
    progress: ProgressListener,
) -> float:
    """`to_play` also counts matches whose tables are not known yet, which are taken to be like these."""
    times: dict[str, PlayTimes] = {}
    if logs.exists():
        with open_logs(logs, briefly=True) as earlier:
            times = earlier.play_times(prepared.setup)
    times = _time_trials(prepared, _tables_to_time(missing, times), to_play, progress) | times
    scale = to_play / sum(table.matches for table in missing)
    matches = Counter[str]()
    for table in missing:
        matches.update({bot.version: table.matches for bot in table.bots})
    measured = [times[version] for version in matches if version in times]
    usual = PlayTimes(
        matches=1,
        seconds=fmean(one.seconds / one.matches for one in measured),
        start_up=fmean(one.start_up or 0 for one in measured),
    )
    players = prepared.runtime.players
    workers = min(prepared.executor.workers, -(-to_play // players))  # a deal is not split
    limits = {bot.version: bot.limits or prepared.runtime.limits for table in missing for bot in table.bots}
    seconds = 0.0
    for version, count in matches.items():
        own, plays = times.get(version, usual), count * scale
        starts = plays if limits[version].fresh_process else min(plays, workers * players)
        seconds += plays * own.seconds / own.matches + starts * (own.start_up or 0)
    return seconds / min(workers, prepared.executor.cores)


def _tables_to_time(missing: Sequence[MissingTable], timed: Collection[str]) -> list[Seating]:
    """Enough to seat every bot that has no times."""
    seated, tables = set(timed), []
    for bots, _ in missing:
        if not seated.issuperset(versions := [bot.version for bot in bots]):
            seated.update(versions)
            tables.append(bots)
    return tables


def _time_trials(
    prepared: PreparedRun, tables: list[Seating], to_play: int, progress: ProgressListener
) -> dict[str, PlayTimes]:
    """The bots meet each other, since a match against a random player may be far shorter."""
    results = _play_trials(prepared, tables, to_play, progress) if tables else []
    crowding = max(1, min(len(tables), prepared.executor.workers) / prepared.executor.cores)
    _, times = times_by_version(results, crowding)
    _, when_warm = times_by_version([result for result in results if not any(result.start_ups)], crowding)
    for version, warm in when_warm.items():
        times[version] = replace(times[version], matches=warm.matches, seconds=warm.seconds)
    return times


def _play_trials(
    prepared: PreparedRun, tables: list[Seating], to_play: int, progress: ProgressListener
) -> list[MatchResult]:
    factory = MatchFactory(TRIAL, prepared.runtime.make_game(), None)  # so that no bot sees a real deal
    rotates, began = prepared.plan.format.rotates, monotonic()
    results: list[MatchResult] = []
    with progress.step("matches timed"):
        for deals in _ROUNDS:
            jobs = [MatchJob(table, list(factory.matches(table, deals, rotates))) for table in tables]
            total = len(results) + sum(len(job.matches) for job in jobs)
            for batch in prepared.executor.run(jobs):
                results += [result for result in batch if isinstance(result, MatchResult)]
                progress.update(len(results), total)
                if results and monotonic() - began > _MOST_SECONDS:
                    return results
            if monotonic() - began > _ENOUGH_SECONDS or len(results) > _ENOUGH_SHARE * to_play:
                break
    return results


def rating_seconds(manifest: Manifest) -> float:
    """Loading the libraries, and TrueSkill, which takes each match in turn. The batch fit is far quicker."""
    began = monotonic()
    from ladder.rating import ranking, true_skill  # noqa: F401, PLC0415
    from ladder.rating.outcomes import Outcomes  # noqa: PLC0415

    loading, settings = monotonic() - began, manifest.settings
    if rating_for(manifest, manifest.planned).method != "trueskill" or not format_class(settings).is_rated:
        return loading
    bots, places = tuple(map(str, range(settings.players))), tuple(range(1, settings.players + 1))
    made_up = (
        Outcome(str(deal), bots[::-1] if deal % 2 else bots, places) for deal in range(_MATCHES_TO_RATE)
    )
    outcomes, began = Outcomes.collect(bots, settings.players, made_up), monotonic()
    true_skill.rate(outcomes, settings.rating)
    return loading + (monotonic() - began) * manifest.planned / _MATCHES_TO_RATE
