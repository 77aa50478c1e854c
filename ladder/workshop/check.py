"""Load and play a bot as a ladder would, and measure it."""

import re
import tempfile
from contextlib import closing
from pathlib import Path
from time import monotonic

from msgspec import Struct
from msgspec.structs import replace

from ladder.config.model import Config, Entry
from ladder.errors import UsageError
from ladder.execute.arena import Arena
from ladder.games.contract import AnyGame, Row
from ladder.records import LOADING, FaultKind, Note, Played, Record, replay
from ladder.seats.contract import Program
from ladder.seats.remote import RemoteSeat
from ladder.seats.sources import Unfit, snapshot
from ladder.tournament.admission import refuse_untrusted
from ladder.tournament.conditions import for_trying, make_setup
from ladder.tournament.observer import Observer

_MOST_FAULTS = 3
_MOST_PRINTED = 1000  # characters
_REPEATS = 4
_ENOUGH_SECONDS = 30  # a slow bot plays fewer matches, but always one in each seat


class Mishap(Struct, frozen=True):
    kind: FaultKind
    summary: str
    detail: str = ""
    file: str | None = None  # within the bot
    line: int | None = None
    match: str = LOADING
    seat: int | None = None
    step: int | None = None
    position: list[Row] = []
    legal: list[str] = []
    printed: str = ""


class Checkup(Struct, kw_only=True):
    """The fields of `check --json`."""

    bot: str
    ok: bool = False
    game: str
    players: int
    other_games: tuple[str, ...] | None = None  # its `games`, if they leave this one out
    isolation: str
    matches: int = 0
    wins: int = 0
    score: float | None = None  # the share of random players that it outranked, a tie counting half
    slowest_move: float = 0.0
    move_limit: float
    peak_memory: int | None = None
    memory_limit: int
    repeatable: bool | None = None
    printed: str = ""  # the start of what it printed in its first match
    faults: list[Mishap] = []
    warnings: list[str] = []


def check(entry: Entry, config: Config, matches: int, observer: Observer) -> Checkup:
    """Its rivals play as `coin` does. The deals are not the ladder's, so no secret is needed."""
    setup = make_setup(for_trying(config), observer)
    refuse_untrusted([entry], setup)
    limits = setup.limits
    isolation = "process" if entry.command else setup.isolation
    found = Checkup(
        bot=entry.name,
        game=setup.game,
        players=setup.players,
        isolation=isolation,
        move_limit=limits.move,
        memory_limit=limits.memory,
    )
    with tempfile.TemporaryDirectory(prefix="ladder-") as work, closing(Arena(setup)) as arena:
        try:
            if entry.refusal:
                raise Unfit(entry.refusal)
            program = snapshot(entry, config.folder, Path(work))
        except Unfit as unfit:
            found.faults.append(Mishap(FaultKind.LOAD, str(unfit)))
            return found
        verdict = arena.audition(program, trials=0)
        if not verdict.profile.plays(setup.game):
            found.other_games = verdict.profile.games
            return found
        if (problem := verdict.profile.params_problem) and entry.params:
            raise UsageError(f"{entry.name}: {problem}")
        if problem or verdict.failure:
            unfit_params = [Mishap(FaultKind.LOAD, f"{program.main}: {problem}")] if problem else []
            found.faults += unfit_params or _mishaps(verdict.notes, arena.game, None)
            return found
        try:
            _play(arena, program, matches, found, observer)
        finally:
            observer.finish()
    found.ok = not found.faults
    return found


def _play(arena: Arena, program: Program, matches: int, found: Checkup, observer: Observer) -> None:
    players, began, outranked = arena.game.players, monotonic(), 0.0
    records: list[Record] = []
    while len(records) < matches and len(found.faults) < _MOST_FAULTS:
        seat = len(records) % players
        if records and not seat and monotonic() - began > _ENOUGH_SECONDS:
            break
        played = arena.trial(program, len(records) + 1)
        records.append(record := played.record)
        _note_faults(played, arena.game, found)
        if len(records) == 1:
            found.printed = "".join(note.text for note in played.notes if not note.kind)[:_MOST_PRINTED]
        _measure(arena, program, seat, found)
        own, rivals = record.ranks[seat], record.ranks[:seat] + record.ranks[seat + 1 :]
        outranked += sum((own < rival) + (own == rival) / 2 for rival in rivals) / len(rivals)
        found.wins += own < min(rivals)
        observer.show(len(records), matches)
    found.matches, found.score = len(records), outranked / len(records)
    if not found.faults:
        # Later matches first, in new processes: that also shows state kept from match to match.
        arena.pool.close()
        again = list(enumerate(records, 1))[: -_REPEATS - 1 : -1]
        found.repeatable = all(arena.trial(program, number).record == record for number, record in again)


def _measure(arena: Arena, program: Program, number: int, found: Checkup) -> None:
    seat = arena.pool.seat(program, number)
    assert isinstance(seat, RemoteSeat)
    found.slowest_move = max(found.slowest_move, seat.slowest)
    found.peak_memory = max(found.peak_memory or 0, seat.peak_memory() or 0) or None


def _note_faults(played: Played, game: AnyGame, found: Checkup) -> None:
    mishaps = _mishaps(played.notes, game, played.record)
    if played.record.faults:
        found.faults += mishaps
    else:
        warnings = (f"{one.summary}\n{one.detail}".strip() for one in mishaps)
        found.warnings += [warning for warning in warnings if warning not in found.warnings]


def _mishaps(notes: list[Note], game: AnyGame, record: Record | None) -> list[Mishap]:
    printed = "".join(note.text for note in notes if not note.kind)[-_MOST_PRINTED:]
    mishaps = []
    for note in notes:
        if note.kind:
            source = re.match(r"(?i)(.+?\.py), line (\d{1,9}): ", note.summary)
            file, line = (source[1], int(source[2])) if source else (None, None)
            place = file, line, note.match, note.seat, note.step
            mishap = Mishap(note.kind, note.summary, note.text, *place, printed=printed)
            for step, (state, _) in enumerate(replay(game, record) if record else ()):
                if step == note.step:
                    view = state.view(note.seat)
                    mishap = replace(mishap, position=list(game.describe(view, None)), legal=list(view.legal))
            mishaps.append(mishap)
    return mishaps
