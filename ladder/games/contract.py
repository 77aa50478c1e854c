"""What every game provides, and the bookkeeping that they share."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from math import floor, fsum
from random import Random
from typing import Any, ClassVar, Generic, Literal, NamedTuple, NoReturn, Self, TypeVar, final

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ladder.core.hashing import hashed_form

Scores = tuple[int | float, ...]  # by seat

_LARGEST_SCORE = 1e15
_PLAIN_ALREADY = frozenset({int, float, str})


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

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @cached_property
    def _packed(self) -> bytes:
        """How it reaches a bot's process if its game does not list its moves."""
        return msgspec.msgpack.encode((str(self), fields_of(self)))


def fields_of(move: str) -> dict[str, Any]:
    """A move may also be a plain string, which has none."""
    return {name: value for name, value in getattr(move, "__dict__", {}).items() if name != "_packed"}


class Event(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A move that `seat` made. Each game adds what came of it, as far as the viewing seat saw."""

    seat: int
    move: Move


class View(Struct, frozen=True, array_like=True, gc=False):
    """The position as one seat may know it. A view cannot be changed.

    `legal` lists that seat's moves, and is empty unless it is to move. `scores` has each seat's points.
    `events` lists the moves that this seat saw since it was last asked, including its own.
    """

    seat: int
    legal: tuple[Move, ...]
    scores: Scores
    events: tuple[Event, ...]

    @classmethod
    def shown_fields(cls) -> tuple[str, ...]:
        """The fields that a program is sent. A view that keeps some in a compact form names others."""
        return cls.__struct_fields__

    @classmethod
    def of(cls, state: "AnyState", seat: int, **fields: Any) -> Self:
        """For a game's `view`: take the four common fields from `state`, and the game's own from `fields`."""
        legal = tuple(state.legal) if seat == state.seat else ()
        scores, fields = plain_scores(state.scores), {"events": state.events(seat), **fields}
        try:
            return cls(seat, legal, scores, **fields)
        except TypeError as error:
            cure = "give exactly the fields that the View's class declares, each as in `card: int`"
            raise TypeError(f"{error}; {cure}") from None


def events_between(before: View, after: View) -> tuple[Event, ...]:
    """What a seat learned from one step: nothing, that step's move, or several that were made at once."""
    return after.events if len(before.legal) > 1 else after.events[len(before.events) :]


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """A game's options, each with a default."""


Colour = Literal["", "red", "green", "yellow", "blue", "magenta", "cyan", "white", "black"]


class Cell(NamedTuple):
    """A piece of a position. Text that has a line break is shown as it is, in a font of fixed width."""

    text: str
    colour: Colour = ""


class Row(NamedTuple):
    """One line of a position, as `Game.describe` gives it."""

    label: str
    cells: Sequence[Cell]


KeyPath = tuple[str | int, ...]


class IllegalMoveError(ValueError):
    """A move was played that is not legal in the position. The position has not changed."""


class ImpossiblePositionError(ValueError):
    """No position fits what was given to a game's `sample` or `position`. The message says why."""


class NotGivenError(NotImplementedError, ValueError):
    """Something needs an optional part of a game, such as `sample`, and this game does not give it."""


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
    scores: Scores
    ranks: tuple[int, ...] | None
    _is_cut_short = False

    has_fixed_facts: ClassVar[bool] = False  # True if the deal settles `facts`, which spares a replay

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
        log, seat = self._log, self.seat
        if len(legal) > 1:
            self._asked_at[seat] = len(log)
        log.append(self.apply(chosen) or Event(seat, chosen))

    def _play_on(
        self,
        deciders: Sequence[Callable[[V], int]],
        choices: list[int],
        asked: list[int],
        after_move: Callable[[], None] | None,
        max_steps: int,
    ) -> None:
        """The referee's hot path: play to the end, or until a seat's decider raises.

        It notes each move's place among the legal ones, and counts how often each seat is asked.
        """
        log, asked_at, view, apply = self._log, self._asked_at, self.view, self.apply
        for _ in range(max_steps - len(choices)):
            if not (legal := self.legal):
                return
            choice, seat = 0, self.seat
            if len(legal) > 1:
                asked[seat] += 1
                shown = view(seat)
                if shown.legal is not legal and tuple(shown.legal) != tuple(legal):
                    raise ValueError(
                        "a view's `legal` must be the state's own, in the same order; use View.of"
                    )
                choice = deciders[seat](shown)
                asked_at[seat] = len(log)
            choices.append(choice)
            log.append(apply(legal[choice]) or Event(seat, legal[choice]))
            if after_move:
                after_move()
        cut_short(self)

    @final
    def playout(self, rng: Random) -> tuple[int, ...]:
        """Play random moves until the match ends, and return the ranks. This changes the state.

        Each move calls `rng.random()` once, so the same generator gives the same playout.
        """
        log, asked_at, apply, random = self._log, self._asked_at, self.apply, rng.random
        while legal := self.legal:
            seat, move = self.seat, legal[floor(random() * len(legal))]
            if len(legal) > 1:
                asked_at[seat] = len(log)
            log.append(apply(move) or Event(seat, move))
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
        """Return a copy, which you can play on without changing this state."""
        twin = self.shallow_copy()
        own = {name: value for name, value in vars(self).items() if name != "_log"}
        vars(twin).update(deepcopy(own, {id(self): twin}))
        return twin

    def shallow_copy(self) -> Self:
        """For a game that wants a quicker `copy`: one that shares the values of the game's own fields."""
        twin = object.__new__(type(self))
        twin.__dict__ = {**self.__dict__}
        twin._log = self._log[:]
        twin._asked_at = self._asked_at[:]
        return twin

    @property
    def last_event(self) -> Any:
        """The latest move with all its outcomes, secret ones included."""
        return self._log[-1]

    def events(self, seat: int) -> tuple[Any, ...]:
        """For a game's `view`: every event since `seat` was last asked, with any secrets still in it."""
        return tuple(self._log[self._asked_at[seat] :])

    @abstractmethod
    def view(self, seat: int) -> V:
        """Return the position as `seat` may know it, which is what its bot is given."""

    @abstractmethod
    def apply(self, move: M) -> Event | None:
        """A game defines this to make a legal move, and to update `seat` and `legal`. Bots call `play`.

        It may return an `Event` that says what came of the move.
        """

    def finish(self, scores: Iterable[float]) -> None:
        """For a game's `apply`: end the match with these scores, by seat. The highest ranks first."""
        self.legal, self.scores = (), plain_scores(scores)
        self.ranks = rank(self.scores)

    def facts(self) -> Mapping[str, Sequence[object]]:
        """Things about each seat by which to sort the results, such as `{"role": ["cop", "thief"]}`."""
        return {}

    def chance(self) -> dict[str, Any]:
        """Every random outcome so far, as JSON data. It is exported, and given to `Game.restore`."""
        return {}

    def hidden(self) -> dict[str, Any]:
        """What some seat may not know, as JSON data, for replays with all revealed."""
        return {}

    def pieces(self) -> Iterable[str]:
        """Every card or piece, wherever it is. The conformance test sees that no move changes them."""
        return ()


class SimultaneousState(State[M, V]):
    """The state of a game that is played in rounds, in each of which some seats choose at once.

    They are asked in turn. The game hears of their moves only when all have chosen, and so does every seat.
    A game calls `ask` to begin a round, and defines `resolve` in place of `apply`.
    """

    def __init__(self, players: int, view: V | None = None) -> None:
        super().__init__(players, view)
        self._offers: tuple[tuple[M, ...], ...] = ()
        self._chosen: tuple[M | None, ...] = ()
        self._round_began = len(self._log)

    def ask(self, moves: Sequence[Sequence[M]]) -> None:
        """Begin a round. `moves` has each seat's legal moves, and is empty for a seat that sits it out."""
        if len(moves) != len(self.scores) or any(isinstance(own, str) for own in moves):
            raise ValueError(f"ask() takes one list of moves for each of the {len(self.scores)} seats")
        self._offers, self._chosen = tuple(map(tuple, moves)), ()
        if not self._ask_next():
            raise ValueError("ask() was given no move for any seat; to end the match, call finish()")

    @abstractmethod
    def resolve(self, moves: tuple[M | None, ...]) -> None:
        """Make a round's moves, which are by seat with None for one that sat out. Then `ask` or `finish`."""

    def apply(self, move: M) -> Event | None:
        if len(self.legal) > 1:  # it has yet to see this round's earlier moves
            self._asked_at[self.seat] = self._round_began
        self._chosen += (move,)
        if not self._ask_next():
            self.legal, self._round_began = (), len(self._log) + 1
            self.resolve(self._chosen)
        return None

    def _ask_next(self) -> bool:
        for seat in range(len(self._chosen), len(self._offers)):
            if self._offers[seat]:
                self.seat, self.legal = seat, self._offers[seat]
                return True
            self._chosen += (None,)
        return False

    def events(self, seat: int) -> tuple[Any, ...]:
        return tuple(self._log[self._asked_at[seat] : self._round_began])

    def key(self) -> Hashable:
        return super().key(), self._chosen if self.legal else ()


class Game(ABC, Generic[M, V]):
    """A game with its number of `players` and its `rules` fixed.

    A bot finds its game in `self.game`. Elsewhere, `ladder.game` makes one.
    """

    seats: ClassVar[Sequence[int]]  # the numbers of players that it takes
    result: ClassVar[Literal["ranks", "payoffs"]]  # whether only the order counts, or the scores do

    name: ClassVar[str]  # for a game in a file, that file's name unless it gives another
    summary: ClassVar[str] = ""
    version: ClassVar[int] = 1
    rules_type: ClassVar[type[Rules]] = Rules
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    payoff_range: tuple[float, float] | None = None  # the worst and the best that a seat can get
    max_steps = 10_000  # after which a match ends with the scores as they stand
    moves: Mapping[str, M] = {}  # every possible move by notation, if the game lists them

    def __init__(self, players: int, options: Mapping[str, Any]) -> None:
        self.players = players
        preset = self.presets.get(options.get("preset", ""), {})
        self.rules: Any = msgspec.convert({**preset, **options}, self.rules_type)
        if problems := list(self.problems()):
            raise RulesError(problems)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # so that a state may refer to its game

    @cached_property
    def view_type(self) -> type[View]:
        return type(self.start(0).view(0))

    @cached_property
    def actions(self) -> tuple[M, ...]:
        """Every possible move, sorted by notation.

        The order never changes for these rules, so a trained bot can know a move by its index.
        """
        if not self.moves:
            raise NotGivenError(f"{self.name} has no fixed list of moves; its Game must define `moves`")
        return tuple(sorted(self.moves.values()))

    @abstractmethod
    def start(self, seed: int = 0) -> State[M, V]:
        """Deal a new match and return its first state. The same seed gives the same cards."""

    def sample(self, view: V, rng: Random) -> State[M, V]:
        """Return a whole state that fits `view`, with the hidden parts drawn at random from `rng`.

        Only the position is used, and not what earlier moves revealed. If the game does not give
        this method, it raises `NotGivenError`.
        """
        raise NotGivenError(f"{self.name} gives no sample(view, rng), so a bot must choose from its view")

    def restore(self, chance: Mapping[str, Any]) -> State[M, V]:
        """The fresh state of a recorded match."""
        return self.start(int(chance.get("seed", 0)))

    def describe(self, view: V, hidden: Mapping[str, Any] | None) -> Iterable[Row]:
        """The position as labelled cells; with `hidden`, all revealed. By default, the view's own fields."""
        own = {name: getattr(view, name) for name in view.__struct_fields__[len(View.__struct_fields__) :]}
        for name, value in {**own, **(hidden or {})}.items():
            text = value if isinstance(value, str) else json.dumps(plain(value), ensure_ascii=False)
            whose = f" (seat {view.seat})" if hidden is not None and name not in hidden else ""
            yield Row(name.replace("_", " ").capitalize() + whose, [Cell(text)])

    def observe(self, view: V) -> Sequence[float]:
        """For a game that is to be learned: the view as numbers, always as many."""
        raise NotGivenError(f"{self.name} has no observe(); use ladder.learn.Observer(game)")

    def narrate(self, event: Any) -> str:
        """An event in words, to follow the mover's name."""
        return f"plays {event.move}"

    def problems(self) -> Iterator[tuple[KeyPath, str]]:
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


def gives(game: AnyGame, method: str) -> bool:
    """Whether a game defines this optional method."""
    return getattr(type(game), method) is not getattr(Game, method)


def gives_facts(state: AnyState) -> bool:
    return type(state).facts is not State.facts


def cut_short(state: AnyState) -> None:
    """End a match that has had its game's `max_steps`, unless it is over."""
    if state.legal:
        State.finish(state, state.scores)
        state._is_cut_short = True


def plain(value: Any) -> Any:
    """A view, event or rules as JSON data, with moves as their notation."""
    if isinstance(value, Struct):
        fields = value.shown_fields() if isinstance(value, View) else value.__struct_fields__
        return {field: plain(getattr(value, field)) for field in fields}
    if isinstance(value, tuple | list):
        return [item if type(item) in _PLAIN_ALREADY else plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return str(value) if isinstance(value, Move) else value


def plain_scores(scores: Iterable[Any]) -> Scores:
    """As they can be sent and stored, whatever kind of number the game works in."""
    numbers = tuple([int(one) if hasattr(one, "__index__") else fsum([one]) for one in scores])
    for one in numbers:
        if not abs(one) <= _LARGEST_SCORE:
            raise ValueError(f"the scores {numbers} are not all numbers within {_LARGEST_SCORE:.0e} of zero")
    return numbers


def rank(merits: Sequence[Any]) -> tuple[int, ...]:
    """Rank by merit, highest first. Equals share a rank, as in 1, 2, 2, 4."""
    best_first = sorted(merits, reverse=True)
    return tuple([1 + best_first.index(merit) for merit in merits])


def shuffled(items: Iterable[T], rng: Random) -> list[T]:
    """Shuffle on `random()` alone: no other method keeps its sequence across Python versions."""
    order = list(items)
    random = rng.random
    for last in range(len(order) - 1, 0, -1):
        pick = floor(random() * (last + 1))
        order[last], order[pick] = order[pick], order[last]
    return order
