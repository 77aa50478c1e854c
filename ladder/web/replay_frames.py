"""A match as frames for the viewer. The rules stay here: the page only draws."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from ladder.core.records import Record
from ladder.games.contract import AnyGame, AnyState, View, events_between, plain, plain_scores
from ladder.play.replay import replay

Picture = dict[str, Any]  # what one viewer sees, by key

_COMMON_FIELDS = len(View.__struct_fields__)
_encode = msgspec.msgpack.Encoder(enc_hook=str).encode


class _Values:
    """Most values come again and again, so each is written once, and is then known by its place.

    A list is written as its items' places, and a mapping as {"": [place of its keys, places of its values]}.
    """

    def __init__(self) -> None:
        self.listed: list[Any] = []
        self._places: dict[tuple[type, bytes], int] = {}

    def number(self, value: Any) -> int:
        key = type(value), _encode(value)
        if key not in self._places:
            self.listed.append(self._written(value))
            self._places[key] = len(self.listed) - 1
        return self._places[key]

    def _written(self, value: Any) -> Any:
        if isinstance(value, Struct):
            value = asdict(value)
        if isinstance(value, dict):
            return {"": [self.number(list(value)), *map(self.number, value.values())]}
        return list(map(self.number, value)) if isinstance(value, tuple | list) else plain(value)


def match_frames(game: AnyGame, record: Record, has_art: bool) -> dict[str, Any]:
    """Frame n is the position after n moves. The viewers are each seat, and last one who sees all.

    A frame is [event, sentences, changes], all as places in `values`. Changes come in threes:
    the viewers as bits, a key, and its new value.
    """
    shown: list[Picture] = [{} for _ in range(game.players + 1)]
    frames: list[tuple[int | None, list[int], list[int]]] = []
    values = _Values()
    views: list[View] = []
    for state, _ in replay(game, record):
        before, views = views, [state.view(seat) for seat in range(game.players)]
        pictures = [seat_picture(game, view, has_art) for view in views]
        pictures.append(_revealed(game, state, views[0], pictures[0], has_art))
        event = values.number(state.last_event) if frames else None
        sentences = list(map(values.number, _sentences(game, state, before, views))) if frames else []
        frames.append((event, sentences, _changes(shown, pictures, values)))
        shown = pictures
    return {"frames": frames, "values": values.listed}


def _changes(before: list[Picture], after: list[Picture], values: _Values) -> list[int]:
    """Viewers who see the same value share one change."""
    viewers: dict[tuple[str, int], int] = {}
    for viewer, (old, new) in enumerate(zip(before, after)):
        for key, value in new.items():
            if key not in old or old[key] != value:
                change = key, values.number(value)
                viewers[change] = viewers.get(change, 0) | 1 << viewer
    return [part for (key, value), bits in viewers.items() for part in (bits, values.number(key), value)]


def _sentences(game: AnyGame, state: AnyState, before: list[View], after: list[View]) -> list[str]:
    """The last move as each viewer saw it; or only once, if all saw the same."""
    last = state.last_event
    seen = [events_between(*views)[-1:] for views in zip(before, after)]
    events = [next((one for one in events if one.seat == last.seat), None) for events in seen]
    if all(event == last for event in events):
        return [game.narrate(last)]
    return [game.narrate(event) if event else "makes a move" for event in [*events, last]]


def seat_picture(game: AnyGame, view: View, has_art: bool) -> Picture:
    """Made of the view alone, so it holds nothing that the seat may not know."""
    if not has_art:
        return _described(game, view, hidden=None)
    picture: Picture = {"scores": view.scores}
    for field in view.__struct_fields__[_COMMON_FIELDS:]:
        value = getattr(view, field)
        # Big fields that change in part, such as a board's areas, go item by item.
        if type(value) is tuple and value and isinstance(value[0], Struct):
            picture |= _by_item(field, value)
        else:
            picture[field] = value
    return picture


def _revealed(game: AnyGame, state: AnyState, view: View, picture: Picture, has_art: bool) -> Picture:
    if not has_art:
        return _described(game, view, state.hidden()) | {"scores": plain_scores(state.scores)}
    return picture | {f"hidden.{key}": value for key, value in state.hidden().items()}


def _described(game: AnyGame, view: View, hidden: dict[str, Any] | None) -> Picture:
    rows = [(label, [tuple(cell) for cell in cells]) for label, cells in game.describe(view, hidden)]
    return {"scores": view.scores, "row_count": len(rows), **_by_item("rows", rows)}


def _by_item(field: str, items: Any) -> Picture:
    return {f"{field}.{at}": item for at, item in enumerate(items)}
