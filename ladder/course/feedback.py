"""What one student may be told: all about their own bot, and of the others only what is published."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ladder.core.hashing import digest
from ladder.core.limits import Limits
from ladder.core.logs import LogEntry, MoveTimes
from ladder.core.records import Record
from ladder.core.standings import BotRow
from ladder.course.aliases import is_fit_for_a_file
from ladder.course.grades import Earned, marks_earned
from ladder.course.results import CourseResults
from ladder.course.roster import Student
from ladder.rating.intervals import Score

_MOST_REPLAYS = 6
_MOST_FORFEITS = 2  # among those
_MOST_FAULTS = 20


class SameFaults(NamedTuple):
    first: LogEntry
    times: int


class Feedback(NamedTuple):
    folder: str
    id: str
    bot: str | None
    absent: str | None  # why it did not play
    remark: str | None  # from its import
    row: BotRow | None
    scores: dict[str, Score]  # by baseline
    marks: list[Earned]  # none until the run is finished
    faults: list[SameFaults]
    printed: list[LogEntry]
    times: MoveTimes | None
    limits: Limits | None
    losses: list[Record]


def feedback_for_all(results: CourseResults) -> Iterator[Feedback]:
    rows = {row.bot: row for row in results.standings.standings}
    losses = _telling_losses(results)
    is_as_asked = not (results.unplayed_change() or results.unplayed_entries or results.unconfined_matches())
    is_marked = results.standings.complete and results.baselines and is_as_asked
    for student in results.students:
        absent, limits = results.why_absent(student), results.manifest.conditions.limits
        bot = student.bot if student.bot in results.entrants else ""
        log, scores = results.log(bot), results.scores.get(bot, {})
        if limits and bot in results.entries:
            limits = replace(limits, **results.entries[bot].limits)
        yield Feedback(
            folder=_folder_name(student),
            id=student.id,
            bot=bot or None,
            absent=absent,
            remark=results.notes.get(bot),
            row=rows.get(bot),
            scores=scores,
            marks=marks_earned(results.config.marks, scores) if is_marked else [],
            faults=_grouped([entry for entry in log if entry.kind]),
            printed=[entry for entry in log if not entry.kind],
            times=results.move_times.get(bot),
            limits=limits,
            losses=losses.get(bot, []),
        )


def _folder_name(student: Student) -> str:
    """An id is text, and must not lead out of the folder."""
    if is_fit_for_a_file(student.id):
        return student.id
    return f"{re.sub(r'[^0-9A-Za-z@_-]+', '_', student.id)[:40]}-{digest(student.id)[:6]}"


def _grouped(faults: list[LogEntry]) -> list[SameFaults]:
    first = {fault.summary: fault for fault in reversed(faults)}
    counts = Counter(fault.summary for fault in faults)
    return [SameFaults(first[summary], times) for summary, times in counts.most_common(_MOST_FAULTS)]


def _telling_losses(results: CourseResults) -> dict[str, list[Record]]:
    """By bot: a forfeit or two, and then the narrowest losses, from one set of rivals after another."""
    found = defaultdict[str, defaultdict[object, list[tuple[int, str]]]](lambda: defaultdict(list))
    for record in results.store.records():
        forfeited = {fault.seat for fault in record.faults}
        for seat, bot in enumerate(record.bots):
            if seat in forfeited or record.ranks[seat] > 1:
                kept = found[bot][None if seat in forfeited else frozenset(record.bots)]
                kept.append((max(record.scores) - record.scores[seat], record.id))
                kept.sort()
                del kept[_MOST_FORFEITS if seat in forfeited else _MOST_REPLAYS :]
    chosen = {}
    for bot, by_rivals in found.items():
        forfeits = by_rivals.pop(None, [])
        in_turn = sorted((place, loss) for kept in by_rivals.values() for place, loss in enumerate(kept))
        ids = [identity for _, identity in (*forfeits, *(loss for _, loss in in_turn))]
        chosen[bot] = [results.store.record(identity) for identity in ids[:_MOST_REPLAYS]]
    return chosen
