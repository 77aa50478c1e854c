"""Sticky Fingers behind the game contract."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from ladder import games
from ladder.games import Row, shuffled
from ladder.games.contract import KeyPath
from ladder.games.sticky_fingers._decks import FENCES, LOOT, TOOLS, Decks, Shuffles
from ladder.games.sticky_fingers._describe import describe, narrate
from ladder.games.sticky_fingers._rules import PRESETS, Rules, problems
from ladder.games.sticky_fingers._sample import Hands, deal_values, sample
from ladder.games.sticky_fingers._state import State
from ladder.games.sticky_fingers._tables import Tables
from ladder.games.sticky_fingers._types import Event, Move, View

_MOST_STEPS_IN_A_ROUND = 100_000  # far more than any card set allows


class Game(games.Game[Move, View]):
    """Sticky Fingers, a game of worker placement for two to five burglars."""

    name = "sticky-fingers"
    rules: Rules
    summary = "Worker placement and hand management for burglars."
    version = 1
    seats = range(2, 6)
    result = "ranks"
    rules_type = Rules
    view_type = View
    presets = PRESETS

    def __init__(self, players: int, options: Mapping[str, Any]) -> None:
        super().__init__(players, options)
        self._tables = Tables(self.rules)
        self.moves = self._tables.moves
        self.max_steps = self.rules.max_rounds * _MOST_STEPS_IN_A_ROUND

    def start(self, seed: int = 0) -> State:
        rng, cards = Random(seed), self.rules.cards
        specialities = shuffled(sorted(cards.tools), rng)[: self.players]
        return self._set_up(specialities, deal_values(cards, [None] * len(cards.loot), rng), seed)

    def restore(self, chance: Mapping[str, Any]) -> State:
        return self._set_up(chance["specialities"], chance["loot_values"], chance["shuffles"])

    def _set_up(self, specialities: Sequence[str], values: Sequence[int], source: int | Shuffles) -> State:
        cards = self.rules.cards
        unshuffled = [self._tables.tools, tuple(range(len(cards.loot))), tuple(range(len(cards.fences)))]
        decks = Decks(source, [(), (), ()], list(unshuffled))
        for deck in (TOOLS, LOOT, FENCES):
            decks.reshuffle(deck)
        hands = [tuple(sorted(decks.draw(TOOLS, n))) for n in self.rules.starting_tools[: self.players]]
        return State(self.rules, self._tables, specialities, values, decks, hands)

    def sample(self, view: View, rng: Random, hands: Hands | None = None) -> State:
        """Return a whole state that fits `view`, with hands, values and decks drawn at random from `rng`.

        Pass what your bot remembers as `hands`, which maps a seat to tools that it is known to hold,
        as in `{1: {"map": 2}}`. If no deal fits, this raises `ImpossiblePositionError`.
        """
        return sample(self.rules, self._tables, view, rng, hands or {})

    def position(
        self,
        *,
        mover: int = 0,
        area: int | None = None,
        scores: Sequence[int] | None = None,
        specialities: Mapping[int, str] | None = None,
        hands: Mapping[int, Sequence[str]] | None = None,
        goods: Mapping[int, Sequence[int]] | None = None,
        shown: Mapping[int, Sequence[str] | Sequence[int]] | None = None,
        values: Mapping[int, int] | None = None,
        seed: int = 0,
    ) -> State:
        """Return a state in round 1 with the cards that you choose, for a unit test.

        `mover` is about to place the round's first pawn. If you give an `area`, from 1 to 5, the mover
        is instead acting there, with the round's only pawn.

        `specialities`, `hands` and `goods` go by seat. `shown` maps an area's number to the tools, loot
        ids or fence ids that it shows, and `values` maps a loot id to its value. `seed` deals whatever
        you leave out. If the cards allow no such position, this raises `ImpossiblePositionError`.
        """
        from ladder.games.sticky_fingers._position import Wanted, position  # noqa: PLC0415 (no match needs it)

        opening = self.start().view(0)
        wanted = Wanted(
            mover=mover,
            area=area,
            scores=opening.scores if scores is None else scores,
            specialities=specialities or {},
            hands=hands or {},
            goods=goods or {},
            shown=shown or {},
            values=values or {},
        )
        return position(self.rules, self._tables, opening, wanted, Random(seed))

    def price(self, view: View, loot: int) -> tuple[str, ...]:
        """Return the tools that the viewing seat would pay for this loot id, after its speciality."""
        spent = view.seat in view.discounted and loot in view.areas[(view.area or 0) - 1].loot
        return self._tables.prices[None if spent else view.specialities[view.seat]][loot].tools

    def describe(self, view: View, hidden: Mapping[str, Any] | None) -> Iterable[Row]:
        return describe(self.rules, view, hidden)

    def narrate(self, event: Event) -> str:
        return narrate(self.rules.cards, event)

    def problems(self) -> Iterator[tuple[KeyPath, str]]:
        return problems(self.rules, self.players)
