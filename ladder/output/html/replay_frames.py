"""A match as frames for the viewer. The rules stay here: the page only draws."""

from typing import Any

from msgspec import Struct

from ladder.core.records import Record
from ladder.games.contract import AnyGame, AnyState, View, plain
from ladder.play.replay import replay

Picture = dict[str, Any]  # what one viewer sees, by key

_COMMON_FIELDS = len(View.__struct_fields__)


def match_frames(game: AnyGame, record: Record, has_art: bool) -> list[dict[str, Any]]:
    """Frame n is the position after n moves. The viewers are each seat, and last one who sees all.

    A frame holds only what changed, as [viewers, key, value] with the viewers as bits.
    """
    shown: list[Picture] = [{} for _ in range(game.players + 1)]
    frames: list[dict[str, Any]] = []
    for state, _ in replay(game, record):
        views = [state.view(seat) for seat in range(game.players)]
        pictures = _art_pictures(state, views) if has_art else _plain_pictures(game, state, views)
        frame: dict[str, Any] = {"set": _changes(shown, pictures)}
        if frames:
            frame["event"] = plain(state.last_event)
            frame["say"] = _sentences(game, state, views)
        frames.append(frame)
        shown = pictures
    return frames


def _changes(before: list[Picture], after: list[Picture]) -> list[list[Any]]:
    by_key: dict[str, list[list[Any]]] = {}
    for viewer, (old, new) in enumerate(zip(before, after)):
        for key, value in new.items():
            if key not in old or old[key] != value:
                _add_change(by_key.setdefault(key, []), 1 << viewer, key, value)
    return [[viewers, key, plain(value)] for changes in by_key.values() for viewers, key, value in changes]


def _add_change(changes: list[list[Any]], viewer_bit: int, key: str, value: object) -> None:
    """Viewers who see the same value share one change."""
    for change in changes:
        if change[2] == value:
            change[0] |= viewer_bit
            return
    changes.append([viewer_bit, key, value])


def _sentences(game: AnyGame, state: AnyState, views: list[View]) -> list[str]:
    """The last move as each viewer saw it; or only once, if all saw the same."""
    events = [view.events[-1] for view in views if view.events] + [state.last_event]
    if len(set(events)) == 1:
        return [game.narrate(state.last_event)]
    return [game.narrate(event) for event in events]


def _plain_pictures(game: AnyGame, state: AnyState, views: list[View]) -> list[Picture]:
    boards = [list(game.describe(view, None)) for view in views]
    boards.append(list(game.describe(views[0], state.hidden())))
    return [{"scores": state.scores, "row_count": len(rows), **_by_item("rows", rows)} for rows in boards]


def _art_pictures(state: AnyState, views: list[View]) -> list[Picture]:
    pictures = []
    for view in views:
        whole: Picture = {}
        in_parts: Picture = {}
        for field in view.__struct_fields__[_COMMON_FIELDS:]:
            value = getattr(view, field)
            # Big fields that change in part, such as a board's areas, go item by item.
            if type(value) is tuple and value and isinstance(value[0], Struct):
                in_parts |= _by_item(field, value)
            else:
                whole[field] = value
        pictures.append(whole | in_parts | {"scores": view.scores})
    secrets = {f"hidden.{key}": value for key, value in state.hidden().items()}
    return [*pictures, pictures[0] | secrets]


def _by_item(field: str, items: Any) -> Picture:
    return {f"{field}.{at}": item for at, item in enumerate(items)}
