"""The order of a seeded format's bots. Once it is in the store, it stays."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from ladder.analysis.standings import read_standings
from ladder.config.model import Config
from ladder.core.errors import LadderError, UsageError, listed
from ladder.core.hashing import digest
from ladder.core.progress import ProgressListener
from ladder.store.locate import read_store
from ladder.store.schema import Manifest


def choose_seeding(
    config: Config, names: Collection[str], seed: str, previous: Manifest | None, progress: ProgressListener
) -> tuple[str, ...]:
    """Only these bots play. `seed` is a one-way hash of the master seed."""
    by_lot = sorted(names, key=lambda name: digest("lot", seed, name))
    if previous and previous.seeding:
        for change in _changes(previous.seeding, config.seeding, by_lot):
            progress.notify(f"The stored seeding stands, though {change}. --fresh seeds anew.")
        return previous.seeding
    if not config.seeding:
        progress.notify("The seeds are drawn by lot.")
        return tuple(by_lot)
    try:
        ranked, title = _ranked(config.seeding, by_lot)
    except LadderError as error:
        raise UsageError(f"{config.where('format.seeding')}: format.seeding: {error}") from None
    progress.notify(f"The seeds are from {title}.")
    if unranked := sorted(set(by_lot) - set(ranked), key=by_lot.index):
        progress.notify(f"It does not rank these, so they come last, by lot: {listed(unranked)}")
    return (*ranked, *unranked)


def _changes(stored: Sequence[str], where: Path | None, by_lot: list[str]) -> Iterator[str]:
    if late := sorted(set(by_lot) - set(stored)):
        yield f"these were entered after the draw, and do not play: {listed(late)}"
    seeded = set(stored) & set(by_lot)
    try:
        ranked = _ranked(where, by_lot)[0] if where else []
    except LadderError as error:
        yield str(error).partition(";")[0]
        return
    now = dict.fromkeys([*ranked, *by_lot])
    if [name for name in now if name in seeded] != [name for name in stored if name in seeded]:
        yield "it would now come out otherwise"


def _ranked(where: Path, by_lot: list[str]) -> tuple[list[str], str]:
    """Those of these bots that the ladder ranks, a shared rank going by lot; and the ladder's title."""
    with read_store(where) as store:
        standings = read_standings(store)
    if not standings.complete:
        raise UsageError(f"{where} is unfinished; finish it with `ladder run` first")
    ranks = {row.bot: row.rank for row in standings.standings}
    if not (ranked := sorted((name for name in by_lot if name in ranks), key=ranks.__getitem__)):
        raise UsageError(f"{where} ranks none of these bots; name a ladder that they have played in")
    return ranked, f"{standings.name} ({standings.game})"
