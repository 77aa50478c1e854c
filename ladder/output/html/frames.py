"""A match as frames for the viewer. The rules stay here: the page only draws."""

from typing import Any

from ladder.core.records import Record
from ladder.games.contract import AnyGame, AnyState, plain
from ladder.play.replay import replay

Picture = dict[str, Any]


def match_frames(game: AnyGame, record: Record, has_art: bool) -> list[dict[str, Any]]:
    """Frame n is the position after n moves, for each seat and last with all revealed.

    It holds only what changed, as [viewers, key, value] with the viewers as bits.
    """
    shown: list[Picture] = [{} for _ in range(game.players + 1)]
    frames: list[dict[str, Any]] = []
    for state, _ in replay(game, record):
        pictures, events = _pictures(game, state, has_art)
        changes: dict[str, list[list[Any]]] = {}
        for viewer, (before, now) in enumerate(zip(shown, pictures)):
            for key, value in now.items():
                if key not in before or before[key] != value:
                    _note(changes.setdefault(key, []), 1 << viewer, key, value)
        shown = pictures
        listed = [[bits, key, plain(value)] for each in changes.values() for bits, key, value in each]
        frame: dict[str, Any] = {"set": listed}
        if frames:
            words = {event: game.narrate(event) for event in {*events, state.last_event}}
            said = [words[event] for event in (*events, state.last_event)]
            frame |= {"event": plain(state.last_event), "say": said if len(words) > 1 else said[:1]}
        frames.append(frame)
    return frames


def _note(changes: list[list[Any]], viewer: int, key: str, value: object) -> None:
    for change in changes:
        if change[2] == value:
            change[0] |= viewer
            return
    changes.append([viewer, key, value])


def _pictures(game: AnyGame, state: AnyState, has_art: bool) -> tuple[list[Picture], list[Any]]:
    views, hidden = [state.view(seat) for seat in range(game.players)], state.hidden()
    events = [view.events[-1] for view in views if view.events]
    if not has_art:
        sights = [*((view, None) for view in views), (views[0], hidden)]
        rows = [list(game.describe(view, secrets)) for view, secrets in sights]
        return [
            {"scores": state.scores, "row_count": len(each), **_spread("rows", each)} for each in rows
        ], events
    pictures = []
    for view in views:
        picture = {field: getattr(view, field) for field in view.__struct_fields__[4:]}
        # Big fields that change in part, such as a board's areas, go item by item.
        for field in [
            f for f, value in picture.items() if type(value) is tuple and value and _is_struct(value[0])
        ]:
            picture |= _spread(field, picture.pop(field))
        pictures.append(picture | {"scores": view.scores})
    return [*pictures, pictures[0] | {f"hidden.{key}": value for key, value in hidden.items()}], events


def _is_struct(value: object) -> bool:
    return hasattr(value, "__struct_fields__")


def _spread(field: str, items: Any) -> Picture:
    return {f"{field}.{at}": item for at, item in enumerate(items)}
