"""The types that a bot sees in a game of OpenSpiel's or PettingZoo's. See docs/games/libraries.md."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ladder import games
from ladder.games.contract import Scores

__all__ = ["Event", "Move", "View"]


class Move(games.Move):
    """The library's name for a move."""

    action: int  # the library's own number for it


class Event(games.Event, frozen=True):
    """A move that was made."""

    move: Move


class View(games.View, frozen=True):
    """What the library shows one seat. If the game hides anything, `events` has only that seat's moves."""

    legal: tuple[Move, ...]
    events: tuple[Event, ...]
    text: str
    tensor: bytes  # the observation as 32-bit floats, which is far quicker to send
    # Only in a game of OpenSpiel's that hides nothing
    mover: int | None = None
    history: tuple[int, ...] = ()  # every action so far, with chance's

    @property
    def actions(self) -> tuple[int, ...]:
        """The library's number for each legal move."""
        return tuple([move.action for move in self.legal])

    @property
    def observation(self) -> tuple[float, ...]:
        """What this seat knows, as numbers."""
        return tuple(memoryview(self.tensor).cast("f"))

    @classmethod
    def shown_fields(cls) -> tuple[str, ...]:
        return ("seat", "legal", "scores", "events", "actions", "text", "observation", "mover", "history")

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={getattr(self, name)!r}' for name in self.shown_fields())})"


class AdaptedGame(games.Game[Move, View]):
    view_type = View

    def describe(self, view: View, hidden: Mapping[str, Any] | None) -> Iterable[games.Row]:
        text = hidden["text"] if hidden else view.text
        yield games.Row("", [games.Cell(text.strip("\n"))])

    def observe(self, view: View) -> Sequence[float]:
        return view.observation


@lru_cache(maxsize=256)
def named_moves(names: tuple[str, ...], actions: tuple[int, ...]) -> tuple[Move, ...]:
    """Where the library's names do not tell the moves apart, each also gets its number."""
    names = tuple([" ".join(name.split()) for name in names])
    if len(set(names)) < len(names) or not all(names):
        names = tuple(f"{name} ({action})".strip() for name, action in zip(names, actions))
    return tuple(map(_move, names, actions))


@lru_cache(maxsize=2**14)
def _move(name: str, action: int) -> Move:
    return Move(name, action=action)


def whole_if_possible(scores: Iterable[float]) -> Scores:
    return tuple([int(score) if float(score).is_integer() else float(score) for score in scores])


def own_part(state: games.State[Move, View], seat: int) -> tuple[Scores, tuple[Event, ...]]:
    """The scores and events that a seat gets where the library does not say what is public.

    Even who moved, and how often, may be a secret.
    """
    scores = tuple(score if at == seat or state.ranks else 0 for at, score in enumerate(state.scores))
    return scores, tuple(event for event in state.events(seat) if event.seat == seat)
