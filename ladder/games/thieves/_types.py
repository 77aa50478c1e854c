"""The options, moves, events and view of Thieves."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ladder import games

End = Literal["left", "right"]
Phase = Literal["build", "rearrange", "put-back", "over"]


class Rules(games.Rules, frozen=True):
    always_hashed = ("target", "max_turns")

    target: Annotated[int, Meta(ge=1, le=1000, description="points that win")] = 7
    max_turns: Annotated[int, Meta(ge=1, le=10_000, description="turns before a draw")] = 300


class Move(games.Move):
    """A move of Thieves. A field that does not apply to its `verb` is None, or False for `flip`."""

    verb: Literal["place", "pass", "carry", "swap", "flip"]
    card: int | None = None  # place: the card's number
    end: End | None = None  # place: where it goes; carry: where it comes from
    flip: bool = False  # place: turned over on the way
    position: int | None = None  # flip; swap: the left of the two


class Combination(Struct, frozen=True, array_like=True, gc=False):
    """Three neighbouring cards that scored."""

    position: int  # of its first card, before any middle card left
    cards: tuple[int, ...]
    faces: str
    seat: int  # who got the points
    points: int


class Ban(Struct, frozen=True, array_like=True, gc=False):
    """The rearrangement that was just made, which the next seat may not repeat."""

    verb: Literal["carry", "swap", "flip"]
    cards: tuple[int, ...]  # in rising order


class Event(games.Event, frozen=True):
    """A move that was made, with any card that it turned over and any points that it scored."""

    move: Move
    cards: tuple[int, ...]  # the cards moved or turned
    face: str | None = None  # the face that came up, if a card was turned
    combinations: tuple[Combination, ...] = ()
    face_down: str | None = None  # the face that went down, if a card was turned


class View(games.View, frozen=True):
    """The table as both seats see it, which is everything but the cards' lower faces."""

    legal: tuple[Move, ...]
    scores: tuple[int, ...]
    events: tuple[Event, ...]
    mover: int
    turn: int  # from 1
    phase: Phase
    faces: str  # upper faces, by card number
    row: tuple[int, ...]  # card numbers, from the left
    row_faces: str  # upper faces, from the left
    scattered: tuple[int, ...]
    held: tuple[tuple[int, ...], ...]  # by seat
    pass_left: bool
    ban: Ban | None  # what the next main move may not repeat
