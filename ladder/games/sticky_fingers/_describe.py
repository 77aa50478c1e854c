"""Sticky Fingers positions and events, put so that a person can read them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ladder.games import Cell, Row
from ladder.games.contract import Colour
from ladder.games.sticky_fingers._rules import Cards, Rules
from ladder.games.sticky_fingers._types import Event, View

_TOOL_COLOURS: tuple[Colour, ...] = ("red", "blue", "yellow", "cyan", "green")


def describe(rules: Rules, view: View, hidden: Mapping[str, Any] | None) -> Iterable[Row]:
    cards = rules.cards
    values = hidden["values"] if hidden else view.values
    colours = dict(zip(sorted(cards.tools), _TOOL_COLOURS))

    def tools(names: Iterable[str]) -> list[Cell]:
        counts = sorted(Counter(names).items())
        return [Cell(f"{n} {tool}" if n > 1 else tool, colours.get(tool, "")) for tool, n in counts]

    def loot(number: int, with_cost: bool) -> Cell:
        card = cards.loot[number]
        cost = f" for {'+'.join(card.cost)}" if with_cost else ""
        return Cell(f"#{number} {card.kind} ({_worth(cards, values, number)} pts){cost}", "magenta")

    def fence(number: int) -> Cell:
        card = cards.fences[number]
        buys_all = {loot.kind for loot in cards.loot} <= {"chest", *card.buys}
        return Cell(f"#{number} buys {'any' if buys_all else '/'.join(card.buys)} +{card.bonus}", "white")

    stage = f"area {view.area}, {view.phase}" if view.area else view.phase.replace("pawn", "placing pawns")
    yield Row("Round", [Cell(f"{view.round}, {stage}; {rules.target} points end the match")])
    for area in view.areas:
        cells = [*tools(area.tools), *(loot(n, True) for n in area.loot), *map(fence, area.fences)]
        if area.kind == "trades":
            cells = [Cell(f"{b}:{d}", "white") for b, d in cards.trades if (b, d) not in view.trades_used]
        if area.pawns:
            cells.append(Cell("pawns: " + " ".join(map(str, area.pawns))))
        yield Row(f"{area.number} {area.kind}", cells)
    for seat, speciality in enumerate(view.specialities):
        hand = hidden["hands"][seat] if hidden else view.hand if seat == view.seat else ()
        about = Cell(f"{speciality} expert, {view.hand_sizes[seat]} in hand")
        yield Row(f"Seat {seat}", [about, *tools(hand), *(loot(n, False) for n in view.goods[seat])])
    decks = f"{_count(view.tool_deck, 'tool')}, {view.loot_deck} loot, {_count(view.fence_deck, 'fence')}"
    yield Row("Decks", [Cell(decks)])


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)


def _worth(cards: Cards, values: Sequence[int | None], loot: int) -> str:
    if values[loot] is not None:
        return str(values[loot])
    possible = next(group.values for group in cards.loot_values if loot in group.ids)
    return f"{min(possible)}-{max(possible)}"


def narrate(cards: Cards, event: Event) -> str:
    move = event.move
    loot = "" if move.loot is None else f"{cards.loot[move.loot].kind} #{move.loot}"
    match move.verb:
        case "pawn":
            return f"puts a pawn in area {move.area}"
        case "take":
            return f"takes {move.tool} from area {event.area}"
        case "trade":
            return f"trades {move.burn} for {move.draw}"
        case "burn":
            drawn = ", ".join(event.drawn) if event.drawn else f"{event.draws} unseen"
            return f"burns {move.tool}" + (f" and draws {drawn}" if event.draws else "")
        case "steal":
            worth = "" if event.value is None else f", worth {event.value}"
            outcome = f" and scores {event.points}" if event.points else worth
            return f"steals {loot} with {', '.join(event.paid) or 'no tools'}{outcome}"
        case "sell":
            return f"sells {loot} to fence #{move.fence} and scores {event.points}"
    return f"skips area {event.area}"
