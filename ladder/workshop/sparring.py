"""Seat a person among bots, which run as they would in a ladder."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from ladder.config.model import Config, Entry
from ladder.errors import UsageError
from ladder.execute.arena import Arena
from ladder.execute.local import LocalExecutor
from ladder.games.contract import AnyGame
from ladder.hashing import digest
from ladder.records import Match, Played
from ladder.referee import Referee
from ladder.seats.contract import Seat
from ladder.tournament.admission import admit
from ladder.tournament.conditions import for_trying, make_setup
from ladder.tournament.observer import Observer

PERSON = "human"


def spar(
    rivals: Sequence[Entry],
    config: Config,
    seat: int,
    seed: int,
    make_person: Callable[[AnyGame, list[str]], Seat],
    observer: Observer,
) -> Played:
    """`rivals` fill the other seats in order."""
    names = [rival.name for rival in rivals]
    rivals = [
        replace(rival, name=f"{rival.name} {names[: at + 1].count(rival.name)}")
        if names.count(rival.name) > 1
        else rival
        for at, rival in enumerate(rivals)
    ]
    config = replace(config, settings=replace(for_trying(config).settings, trials=0), bots=tuple(rivals))
    setup = make_setup(config, observer)
    with tempfile.TemporaryDirectory(prefix="ladder-") as work, closing(Arena(setup)) as arena:
        with closing(LocalExecutor(setup, 1)) as executor:
            field = admit(config, setup, executor, Path(work))
        if field.excluded:
            raise UsageError(*field.reasons(), "`ladder check` shows more")
        names = [rival.name for rival in rivals]
        seats = [arena.pool.seat(field.programs[name], at) for at, name in enumerate(names)]
        names.insert(seat, PERSON)
        seats.insert(seat, make_person(arena.game, names))
        deal = digest("sparring", seed)
        match = Match("", 0, digest(deal), deal.encode(), tuple(names), tuple(names))
        return Referee(arena.game, match, seats).play()
