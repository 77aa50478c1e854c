"""The rules of Sticky Fingers. Bots search with them, so they are written for speed."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Self

from msgspec.structs import replace

from ladder import games
from ladder.games.sticky_fingers._decks import FENCES, LOOT, NAMES, TOOLS, Decks
from ladder.games.sticky_fingers._rules import Rules
from ladder.games.sticky_fingers._tables import PAWNS, SKIP, Price, Tables
from ladder.games.sticky_fingers._types import Area, AreaKind, Event, Move, Phase, View

PAWNS_PER_SEAT = 3
PAWNS_PER_AREA = 5
PHASES: dict[AreaKind, Phase] = {"loot": "steal", "trades": "trade", "fences": "sell"}


# An event's place in the log, the event as the other seats see it, and the secret before it.
_Secret = tuple[int, Event, Any]


def _with(items: tuple[Any, ...], at: int, item: Any) -> tuple[Any, ...]:
    changed = [*items]
    changed[at] = item
    return tuple(changed)


def _without(items: tuple[Any, ...], item: Any) -> tuple[Any, ...]:
    rest = [*items]
    rest.remove(item)
    return tuple(rest)


class State(games.State[Move, View]):
    """A whole position of Sticky Fingers, with every hand, every value and the order of the decks."""

    scores: tuple[int, ...]
    has_fixed_facts = True

    def __init__(
        self,
        rules: Rules,
        tables: Tables,
        specialities: Sequence[str],
        values: Sequence[int],
        decks: Decks,
        hands: list[tuple[str, ...]],
        view: View | None = None,
    ) -> None:
        """Begin round 1 with these hands, or take up the position of `view`."""
        players = len(specialities)
        super().__init__(players, view)
        self._rules, self._tables, self._decks, self._hands = rules, tables, decks, hands
        self._specialities, self._values = tuple(specialities), tuple(values)
        self._hand_sizes = list(map(len, hands))
        self._goods = view.goods if view else ((),) * players
        self._revealed = view.revealed if view else ()
        self._discounted = view.discounted if view else ()
        self._trades_used = view.trades_used if view else ()
        self._round = view.round if view else 0
        self._area = view.area if view else None
        self._pawn = view.pawn if view else 0
        self._due = view.due if view else 0
        self._phase: Phase = view.phase if view else "pawn"
        self._known = [self._known_values(goods) for goods in self._goods]
        self._secret: _Secret | None = None
        if view is None:
            kinds: list[AreaKind] = ["tools", "loot", "trades", rules.area4, "fences"]
            self._areas = [Area(number, kind, ()) for number, kind in enumerate(kinds, 1)]
            self._begin_round()
            return
        self._areas, self.seat = list(view.areas), view.mover
        self._unplaced = PAWNS_PER_SEAT * players - sum([len(area.pawns) for area in view.areas])
        if view.phase == "over":
            self._finish()
        elif view.phase == "pawn":
            self._offer_areas()
        else:
            self._offer(self._areas[(view.area or 0) - 1])

    def copy(self) -> Self:
        twin = self.shallow_copy()
        twin._decks = self._decks.copy()
        twin._hands, twin._hand_sizes = self._hands[:], self._hand_sizes[:]
        twin._areas, twin._known = self._areas[:], self._known[:]
        return twin

    def facts(self) -> dict[str, tuple[str, ...]]:
        return {"speciality": self._specialities}

    def __getstate__(self) -> dict[str, Any]:
        """The chain of secrets goes as a list, since a long match's is too deep to pickle."""
        secrets, link = [], self._secret
        while link:
            secrets.append(link[:2])
            link = link[2]
        return {**self.__dict__, "_secret": secrets}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = {**fields, "_secret": None}
        for at, censored in reversed(fields["_secret"]):
            self._secret = at, censored, self._secret

    def key(self) -> Hashable:
        """Only a deck's order matters. Reshuffles that are still to come are chance, and no part of it."""
        unordered: list[tuple[Any, ...]] = [
            self._revealed,
            self._discounted,
            self._trades_used,
            *self._goods,
            *self._decks.discards,
        ]
        unordered += [cards for area in self._areas for cards in (area.tools, area.loot, area.fences)]
        return (
            (self.seat, self.scores, self._round, self._phase, self._area, self._pawn, self._due),
            (self._specialities, self._values, *self._hands, *self._decks.piles),
            self._trades_used[-1] if self._phase == "burn" else None,
            *[area.pawns for area in self._areas],
            *[tuple(sorted(cards)) for cards in unordered],
        )

    def view(self, seat: int) -> View:
        first, secret = self._asked_at[seat], self._secret
        events = self._log[first:]
        while secret and secret[0] >= first:
            at, censored, secret = secret
            if censored.seat != seat:
                events[at - first] = censored
        tools, loot, fences = self._decks.piles
        tool_discards, loot_discards, fence_discards = self._decks.discards
        return View(
            seat,
            self.legal if seat == self.seat else (),
            self.scores,
            tuple(events),
            self.seat,
            self._round,
            self._phase,
            self._area,
            self._pawn,
            self._due,
            tuple(self._areas),
            self._trades_used,
            self._specialities,
            self._discounted,
            self._hands[seat],
            tuple(self._hand_sizes),
            self._goods,
            self._known[seat],
            self._revealed,
            tool_discards,
            loot_discards,
            fence_discards,
            len(tools),
            len(loot),
            len(fences),
        )

    def _known_values(self, goods: tuple[int, ...]) -> tuple[int | None, ...]:
        known: list[int | None] = [None] * len(self._values)
        for loot in self._revealed + goods:
            known[loot] = self._values[loot]
        return tuple(known)

    def _show_others(self, censored: Event) -> None:
        """In place of the event that this move is about to log."""
        self._secret = len(self._log), censored, self._secret

    def apply(self, move: Any) -> Event:
        seat, verb, areas = self.seat, move.verb, self._areas
        if verb == "pawn":  # nearly half of all moves, so it spares itself a call
            number = move.area
            area = areas[number - 1]
            pawns = (*area.pawns, seat)
            areas[number - 1] = Area(number, area.kind, pawns, area.tools, area.loot, area.fences)
            self._unplaced -= 1
            if not self._unplaced:
                self._next_pawn(1, 0)
            else:
                self.seat = (seat + 1) % len(self._hands)
                if len(pawns) == PAWNS_PER_AREA:
                    self._offer_areas()
            return Event(seat, move, number)
        number = self._area or 0
        area = areas[number - 1]
        if verb == "take":
            area = areas[number - 1] = Area(number, "tools", area.pawns, _without(area.tools, move.tool))
            hand = [*self._hands[seat], move.tool]
            hand.sort()
            self._hands[seat], self._hand_sizes[seat] = tuple(hand), len(hand)
            self._due -= 1
            event = Event(seat, move, number)
        elif verb == "skip":
            self._due = 0
            event = Event(seat, move, number)
        elif verb == "burn":
            event = self._burn(seat, move, number)
        elif verb == "trade":
            self._trades_used += ((move.burn, move.draw),)
            self._phase, self._due = "burn", move.burn
            event = Event(seat, move, number)
        elif verb == "steal":
            event = self._steal(seat, move, area)
        else:
            event = self._sell(seat, move, area)
        if self._due:
            self._offer(area)
        else:
            self._next_pawn(number, self._pawn + 1)
        return event

    def _burn(self, seat: int, move: Any, area: int) -> Event:
        hand = _without(self._hands[seat], move.tool)
        self._decks.discards[TOOLS] += (move.tool,)
        self._due -= 1
        drawn = () if self._due else self._decks.draw(TOOLS, self._trades_used[-1][1])
        if drawn:
            hand = tuple(sorted(hand + drawn))
            self._show_others(Event(seat, move, area, (), 0, len(drawn), None))
        self._hands[seat], self._hand_sizes[seat] = hand, len(hand)
        return Event(seat, move, area, (), 0, len(drawn), drawn)

    def _prices(self, seat: int) -> list[Price]:
        return self._tables.prices[None if seat in self._discounted else self._specialities[seat]]

    def _steal(self, seat: int, move: Any, area: Area) -> Event:
        loot, hand = move.loot, self._hands[seat]
        paid = self._prices(seat)[loot].tools
        if self._rules.speciality != "always" and len(paid) < len(self._rules.cards.loot[loot].cost):
            self._discounted += (seat,)
        for tool in paid:
            hand = _without(hand, tool)
        self._hands[seat], self._hand_sizes[seat] = hand, len(hand)
        self._decks.discards[TOOLS] += paid
        self._areas[area.number - 1] = replace(area, loot=_without(area.loot, loot))
        points = 0
        if self._tables.is_chest[loot]:
            points = self._cash(seat, loot, 0)
        else:
            self._goods = _with(self._goods, seat, (*self._goods[seat], loot))
            if loot not in self._revealed:
                self._known[seat] = _with(self._known[seat], loot, self._values[loot])
                self._show_others(Event(seat, move, area.number, paid))
        return Event(seat, move, area.number, paid, points, value=self._values[loot])

    def _sell(self, seat: int, move: Any, area: Area) -> Event:
        self._goods = _with(self._goods, seat, _without(self._goods[seat], move.loot))
        self._areas[area.number - 1] = replace(area, fences=_without(area.fences, move.fence))
        self._decks.discards[FENCES] += (move.fence,)
        points = self._cash(seat, move.loot, self._rules.cards.fences[move.fence].bonus)
        return Event(seat, move, area.number, (), points, value=self._values[move.loot])

    def _cash(self, seat: int, loot: int, bonus: int) -> int:
        points = self._values[loot] + bonus
        self.scores = _with(self.scores, seat, self.scores[seat] + points)
        self._decks.discards[LOOT] += (loot,)
        if loot not in self._revealed:
            self._revealed += (loot,)
            self._known = [_with(known, loot, self._values[loot]) for known in self._known]
        return points

    def _next_pawn(self, number: int, pawn: int) -> None:
        """Give the move to the first pawn at or after this one, or end the round."""
        area = self._areas[number - 1]
        while pawn == len(area.pawns):
            self._discounted = ()
            if number == len(self._areas):
                self._end_round()
                return
            area, number, pawn = self._areas[number], number + 1, 0
        self._area, self._pawn, self.seat = number, pawn, area.pawns[pawn]
        if area.kind == "tools":
            self._phase, self._due = "take", self._rules.tools_per_pawn
            self.legal = self._tables.takes(area.tools)
        else:
            self._phase = PHASES[area.kind]
            self._offer(area)

    def _offer(self, area: Area) -> None:
        phase, tables, hand = self._phase, self._tables, self._hands[self.seat]
        if phase == "take":
            self.legal = tables.takes(area.tools)
        elif phase == "burn":
            self.legal = tables.burns(hand)
        elif phase == "trade":
            self.legal = tables.trades(len(hand), self._trades_used)
        else:
            offers = [SKIP]
            if phase == "steal":
                prices = self._prices(self.seat)
                for loot in area.loot:
                    for tool, count in prices[loot].counts:
                        if hand.count(tool) < count:
                            break
                    else:
                        offers.append(tables.steals[loot])
            else:
                for loot in self._goods[self.seat]:
                    sales = tables.sales[loot]
                    for fence in area.fences:
                        if fence in sales:
                            offers.append(sales[fence])
            offers.sort()
            self.legal = tuple(offers)

    def _offer_areas(self) -> None:
        self.legal = tuple([move for move, at in zip(PAWNS, self._areas) if len(at.pawns) < PAWNS_PER_AREA])

    def _end_round(self) -> None:
        self._area, self._pawn = None, 0
        if max(self.scores) >= self._rules.target or self._round == self._rules.max_rounds:
            self._finish()
        else:
            self._begin_round()

    def _begin_round(self) -> None:
        players, draw = len(self._hands), self._decks.draw
        tools_shown = self._rules.tool_display[players - 2]
        for at, area in enumerate(self._areas):
            kind, tools, loot, fences = area.kind, area.tools, area.loot, area.fences
            if kind == "tools":
                tools += draw(TOOLS, tools_shown - len(tools))
            elif kind == "loot":
                loot += draw(LOOT, players - len(loot))
            elif kind == "fences":
                fences += draw(FENCES, players - len(fences))
            self._areas[at] = Area(at + 1, kind, (), tools, loot, fences)
        self.seat = self._round % players
        self._round += 1
        self._phase, self._trades_used, self.legal = "pawn", (), PAWNS
        self._unplaced = PAWNS_PER_SEAT * players

    def _finish(self) -> None:
        self._phase, self.legal, self.ranks = "over", (), games.rank(self.scores)

    def chance(self) -> dict[str, Any]:
        return {
            "specialities": list(self._specialities),
            "loot_values": list(self._values),
            "shuffles": {name: list(map(list, orders)) for name, orders in zip(NAMES, self._decks.orders)},
        }

    def hidden(self) -> dict[str, Any]:
        return {"hands": list(map(list, self._hands)), "values": list(self._values)}

    def pieces(self) -> Iterable[str]:
        held = (self._hands, self._goods, ())
        for name, pile, discards, by_seat in zip(NAMES, self._decks.piles, self._decks.discards, held):
            for cards in (pile, discards, *by_seat, *(getattr(area, name) for area in self._areas)):
                yield from (f"{name} {card}" for card in cards)
