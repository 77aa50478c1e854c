"""Which replays a static report has.

Those of earlier reports stay, so that shared links last. The report's folder lists them.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ladder.core.errors import UsageError
from ladder.core.records import Record
from ladder.store.folder import REPORT_MARK, OutputFolder
from ladder.store.store import Store, open_store


class _Room(NamedTuple):
    matches: int
    steps: int


# These bound the report's size, and the time to build it.
_FOR_PICKS = _Room(400, 80_000)
_FOR_EARLIER = _Room(800, 120_000)
_HEADING = "`ladder report` replaces the pages and folders here, and keeps these replays:\n"


class ReplayIds(NamedTuple):
    """The newest first."""

    asked: list[str]  # for with --match
    picked: list[str]


def listed_replays(folder: Path) -> ReplayIds:
    text = ""
    with suppress(OSError):
        text = (folder / REPORT_MARK).read_text("utf-8", "replace")
    return ReplayIds(*(re.findall(rf"^{kind} (\w+)$", text, re.MULTILINE) for kind in ReplayIds._fields))


def choose_replays(
    store: Store, asked: Sequence[str], wanted: Sequence[str], earlier: ReplayIds
) -> tuple[dict[str, Record], ReplayIds]:
    """The counted matches that pages may link to; and all that get a replay."""
    added = {record.id: record for record, _ in map(store.find, asked)}
    picks = _as_many_as_fit(store, wanted, _FOR_PICKS)
    others = dict.fromkeys(
        one for one in (*earlier.asked, *earlier.picked) if one not in added and one not in picks
    )
    # In a course, not under a name that has gone, which may have been a student's own.
    manifest = store.manifest()
    names = {*manifest.lineup, *(one.bot for one in manifest.excluded)}
    still_wanted = _as_many_as_fit(store, others, _FOR_EARLIER)
    kept = (
        added
        | picks
        | {
            key: one
            for key, one in still_wanted.items()
            if not manifest.is_anonymous or names.issuperset(one.bots)
        }
    )
    all_asked = dict.fromkeys(one for one in (*added, *earlier.asked) if one in kept)
    linked = {one: kept[one] for one in (*all_asked, *picks) if store.is_planned(one)}
    return linked, ReplayIds(list(all_asked), [one for one in kept if one not in all_asked])


def list_replays(replays: ReplayIds, folder: Path) -> None:
    lines = (f"{kind} {one}\n" for kind, ids in replays._asdict().items() for one in ids)
    (folder / REPORT_MARK).write_text("".join([_HEADING, *lines]), "utf-8")


def back_up_list_of_replays(output: OutputFolder) -> None:
    """For a nightly job, which keeps its store from one night to the next, but not its report."""
    with output.locked(), open_store(output.store, writing=True) as store:
        store.set_published_replays(listed_replays(output.report).picked)


def restore_list_of_replays(output: OutputFolder) -> None:
    asked, picked = listed_replays(output.report)
    with open_store(output.store, briefly=True) as store:
        backed_up = store.published_replays()
    if backed_up:
        output.report.mkdir(exist_ok=True)
        list_replays(ReplayIds(asked, [*picked, *backed_up]), output.report)


def _as_many_as_fit(store: Store, ids: Iterable[str], room: _Room) -> dict[str, Record]:
    """Not those that have been pruned, or were played under another version of the rules."""
    chosen: dict[str, Record] = {}
    steps = 0
    playable = [one for one in store.all_conditions().values() if one.can_be_replayed()]
    for identity in ids:
        if len(chosen) == room.matches:
            break
        with suppress(UsageError):
            record, conditions = store.find(identity)
            if conditions in playable and steps + record.length <= room.steps:
                chosen[record.id] = record
                steps += record.length
    return chosen
