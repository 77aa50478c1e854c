"""The decks of Sticky Fingers. An empty one is rebuilt from its discards; with none, it gives -1."""

from typing import Any

from ladder.games.kernel_tools import compiled, shuffle
from ladder.games.sticky_fingers._kernel.records import TOOLS


@compiled
def draw_tool(rules: Any, state: Any) -> Any:
    if not state.deck_sizes[TOOLS]:
        size = 0
        for tool in range(rules.tool_count):
            for _ in range(state.tool_discards[tool]):
                state.tool_deck[size] = tool
                size += 1
            state.tool_discards[tool] = 0
        if not size:
            return -1
        shuffle(state, state.tool_deck, size)
        state.deck_sizes[TOOLS] = size
    state.deck_sizes[TOOLS] -= 1
    return state.tool_deck[state.deck_sizes[TOOLS]]


@compiled
def draw_card(state: Any, deck: int, cards: Any, discards: Any) -> Any:
    """Loot, or a fence."""
    if not state.deck_sizes[deck]:
        size = state.discard_sizes[deck]
        if not size:
            return -1
        for at in range(size):
            cards[at] = discards[at]
        shuffle(state, cards, size)
        state.deck_sizes[deck], state.discard_sizes[deck] = size, 0
    state.deck_sizes[deck] -= 1
    return cards[state.deck_sizes[deck]]


@compiled
def discard(state: Any, deck: int, discards: Any, card: int) -> None:
    discards[state.discard_sizes[deck]] = card
    state.discard_sizes[deck] += 1


@compiled
def remove(cards: Any, count: int, card: int) -> int:
    """The last takes its place. Gives the new count."""
    for at in range(count):
        if cards[at] == card:
            cards[at] = cards[count - 1]
    return count - 1
