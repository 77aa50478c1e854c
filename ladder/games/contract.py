"""What every game provides, and the bookkeeping that they share."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from math import floor
from random import Random
from typing import Any, ClassVar, Generic, Literal, NamedTuple, NoReturn, Self, TypeVar, final

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ladder.core.hashing import hashed_form


class Move(str):
    """A move, which is a string that holds its notation, such as `"flip 4"`.

    Each game adds named fields, such as `move.verb`. A move cannot be changed. Because it is a string,
    it hashes alike in every bot's process, so a set of moves keeps one order from run to run.
    """

    def __new__(cls, notation: str, **fields: object) -> Self:
        move = super().__new__(cls, notation)
        move.__dict__.update(fields)
        return move

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a move cannot be changed")

    __delattr__ = __setattr__


class Event(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A move that `seat` made. Each game adds what came of it, as far as the viewing seat saw."""

    seat: int
    move: Move


class View(Struct, frozen=True, array_like=True, gc=False):
    """The position as one seat may know it. A view cannot be changed.

    `legal` lists that seat's moves, and is empty unless it is to move. `scores` has each seat's points.
    `events` lists every move since this seat was last asked, starting with its own.
    """

    seat: int
    legal: tuple[Move, ...]
    scores: tuple[int, ...]
    events: tuple[Event, ...]


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """A game's options, each with a default."""


Colour = Literal["", "red", "green", "yellow", "blue", "magenta", "cyan", "white", "black"]


class Cell(NamedTuple):
    text: str
    colour: Colour = ""


class Row(NamedTuple):
    label: str
    cells: Sequence[Cell]


KeyPath = tuple[str | int, ...]


class IllegalMoveError(ValueError):
    """A move was played that is not legal in the position. The position has not changed."""


class ImpossiblePositionError(ValueError):
    """No position fits what was given to a game's `sample` or `position`. The message says why."""


class RulesError(ValueError):
    """Options that are each well-formed, but make no playable game."""

    def __init__(self, problems: Sequence[tuple[KeyPath, str]]) -> None:
        super().__init__("; ".join(f"{'.'.join(map(str, key))}: {why}" for key, why in problems))
        self.problems = problems


M = TypeVar("M", bound=Move)
V = TypeVar("V", bound=View)
T = TypeVar("T")


class State(ABC, Generic[M, V]):
    """A whole position, including the parts that are hidden from the seats.

    `seat` is the seat to move, `legal` lists its moves, and `scores` has each seat's points. `ranks` is
    None until the match ends. Then it has each seat's place, with 1 as best and ties as in 1, 2, 2, 4.
    """

    seat: int
    legal: tuple[M, ...]
    scores: tuple[int, ...]
    ranks: tuple[int, ...] | None

    def __init__(self, players: int, view: V | None = None) -> None:
        """Begin with no history, or with the events that `view` shows its seat."""
        if view:
            # A sample is made to be copied, and Python reads a copy of a plain dict a fifth faster
            # than a copy of the key-sharing one that an instance would have.
            self.__dict__ = {**self.__dict__}
        self.seat = 0
        self.legal = ()
        self.scores = view.scores if view else (0,) * players
        self.ranks = None
        self._log: list[Any] = list(view.events) if view else []
        self._asked_at = [len(self._log)] * players
        if view:
            self._asked_at[view.seat] = 0

    @final
    def play(self, move: M | str) -> None:
        """Make one move, which changes this state. To keep the position, call `copy` first.

        Give one of `legal`, or its notation. Anything else raises `IllegalMoveError`.
        """
        legal = self.legal
        try:
            chosen = legal[legal.index(move)]
        except ValueError:
            why = f"legal now: {', '.join(legal)}" if legal else "the match is over"
            raise IllegalMoveError(f"illegal move {move!r}; {why}") from None
        log = self._log
        if len(legal) > 1:
            self._asked_at[self.seat] = len(log)
        log.append(self._apply(chosen))

    def _play_on(
        self,
        deciders: Sequence[Callable[[V], int]],
        choices: list[int],
        asked: list[int],
        after_move: Callable[[], None] | None,
    ) -> None:
        """The referee's hot path: play to the end, or until a seat's decider raises.

        It notes each move's place among the legal ones, and counts how often each seat is asked.
        """
        log, asked_at, view, apply = self._log, self._asked_at, self.view, self._apply
        while legal := self.legal:
            choice = 0
            if len(legal) > 1:
                seat = self.seat
                asked[seat] += 1
                choice = deciders[seat](view(seat))
                asked_at[seat] = len(log)
            choices.append(choice)
            log.append(apply(legal[choice]))
            if after_move:
                after_move()

    @final
    def playout(self, rng: Random) -> tuple[int, ...]:
        """Play random moves until the match ends, and return the ranks. This changes the state.

        Each move calls `rng.random()` once, so the same generator gives the same playout.
        """
        log, asked_at, apply, random = self._log, self._asked_at, self._apply, rng.random
        while legal := self.legal:
            if len(legal) > 1:
                asked_at[self.seat] = len(log)
            log.append(apply(legal[floor(random() * len(legal))]))
        assert self.ranks
        return self.ranks

    def key(self) -> Hashable:
        """Return a value to look this position up by, as in a table of positions already searched.

        Two states have equal keys when their positions are the same, however they were reached.
        The hidden cards and the turn or round are part of the position.
        """
        views = [plain(replace(self.view(seat), events=())) for seat in range(len(self.scores))]
        return json.dumps([self.seat, views, self.hidden()], sort_keys=True)

    def copy(self) -> Self:
        """Return a copy, which you can play on without changing this state.

        A game whose state has mutable fields must extend this method to copy them.
        """
        twin = object.__new__(type(self))
        twin.__dict__ = {**self.__dict__}
        twin._log = self._log[:]
        twin._asked_at = self._asked_at[:]
        return twin

    @property
    def last_event(self) -> Any:
        """The latest move with all its outcomes, secret ones included."""
        return self._log[-1]

    def _events(self, seat: int) -> tuple[Any, ...]:
        """Everything since `seat` was last asked, secrets included: `view` must hide those."""
        return tuple(self._log[self._asked_at[seat] :])

    @abstractmethod
    def view(self, seat: int) -> V:
        """Return the position as `seat` may know it, which is what its bot is given."""

    @abstractmethod
    def _apply(self, move: M) -> Event:
        """Make a legal move, and update `seat`, `legal`, `scores` and `ranks`."""

    def chance(self) -> dict[str, Any]:
        """Every random outcome so far, as JSON data from which `Game.restore` repeats the match."""
        return {}

    def hidden(self) -> dict[str, Any]:
        """What some seat may not know, as JSON data, for replays with all revealed."""
        return {}

    @abstractmethod
    def pieces(self) -> Iterable[str]:
        """Every card or piece, wherever it is. No move may change this collection."""


class Game(ABC, Generic[M, V]):
    """A game with its number of `players` and its `rules` fixed.

    A bot finds its game in `self.game`. Elsewhere, `ladder.game` makes one.
    """

    name: ClassVar[str]
    summary: ClassVar[str]
    version: ClassVar[int]  # raise it whenever play changes, so that old matches are not reused
    seats: ClassVar[range]
    rules_type: ClassVar[type[Rules]] = Rules
    view_type: ClassVar[type[View]]
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    moves: Mapping[str, M]  # every possible move, by notation

    def __init__(self, players: int, options: Mapping[str, Any]) -> None:
        self.players = players
        preset = self.presets.get(options.get("preset", ""), {})
        self.rules: Any = msgspec.convert({**preset, **options}, self.rules_type)
        if problems := list(self._problems()):
            raise RulesError(problems)

    @cached_property
    def actions(self) -> tuple[M, ...]:
        """Every possible move, sorted by notation.

        The order never changes for these rules, so a trained bot can know a move by its index.
        """
        return tuple(sorted(self.moves.values()))

    @abstractmethod
    def start(self, seed: int = 0) -> State[M, V]:
        """Deal a new match and return its first state. The same seed gives the same cards."""

    @abstractmethod
    def sample(self, view: V, rng: Random) -> State[M, V]:
        """Return a whole state that fits `view`, with the hidden parts drawn at random from `rng`.

        Only the position is used, and not what earlier moves revealed.
        """

    def restore(self, chance: Mapping[str, Any]) -> State[M, V]:
        """The fresh state of a recorded match."""
        return self.start()

    @abstractmethod
    def describe(self, view: V, hidden: Mapping[str, Any] | None) -> Iterable[Row]:
        """The position as labelled cells; with `hidden`, all revealed."""

    def observe(self, view: V) -> Sequence[float]:
        """For a plug-in that is to be learned: the view as numbers, always as many."""
        raise NotImplementedError(f"{self.name} has no observe(); use ladder.learn.Observer(game)")

    def narrate(self, event: Any) -> str:
        """An event in words, to follow the mover's name."""
        return f"plays {event.move}"

    def _problems(self) -> Iterator[tuple[KeyPath, str]]:
        """What is wrong with the options taken together, each with its key and cure."""
        return iter(())

    def options(self) -> dict[str, Any]:
        """The rules as records show them and ids hash them. They are enough to make this game again."""
        options: dict[str, Any] = hashed_form(self.rules)
        # What a preset sets is kept even at its default, or the preset would override it next time.
        for name in self.presets.get(options.get("preset", ""), {}):
            options.setdefault(name, hashed_form(getattr(self.rules, name)))
        return options


AnyGame = Game[Any, Any]
AnyState = State[Any, Any]


def plain(value: Any) -> Any:
    """A view, event or rules as JSON data, with moves as their notation."""
    if isinstance(value, Struct):
        return {field: plain(getattr(value, field)) for field in value.__struct_fields__}
    if isinstance(value, tuple | list):
        return [item if type(item) is int else plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return str(value) if isinstance(value, Move) else value


def rank(merits: Sequence[Any]) -> tuple[int, ...]:
    """Rank by merit, highest first. Equals share a rank, as in 1, 2, 2, 4."""
    return tuple([1 + sum([other > merit for other in merits]) for merit in merits])


def shuffled(items: Iterable[T], rng: Random) -> list[T]:
    """Shuffle on `random()` alone: no other method keeps its sequence across Python versions."""
    order = list(items)
    random = rng.random
    for last in range(len(order) - 1, 0, -1):
        pick = floor(random() * (last + 1))
        order[last], order[pick] = order[pick], order[last]
    return order


def view_encoder(game: AnyGame) -> Callable[[View], bytes]:
    """A move is sent as its number, which is much quicker to write and read than its notation."""
    numbers = {move: number for number, move in enumerate(sorted(game.moves.values()))}
    return msgspec.msgpack.Encoder(enc_hook=numbers.__getitem__).encode


def view_decoder(game: AnyGame) -> Callable[[bytes], View]:
    moves = sorted(game.moves.values())  # not `actions`, which a plug-in may have its own use for
    return msgspec.msgpack.Decoder(game.view_type, dec_hook=lambda _, number: moves[number]).decode
