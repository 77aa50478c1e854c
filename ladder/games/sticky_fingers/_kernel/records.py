"""The records of Sticky Fingers. The largest card set fits, so one compilation serves all rules."""

import numpy as np

PHASES = ("pawn", "take", "steal", "trade", "burn", "sell", "over")
PAWN, TAKE, STEAL, TRADE, BURN, SELL, OVER = range(7)
VERBS = (*PHASES[:OVER], "skip")
SKIP = 6
TOOLS, LOOT, FENCES = range(3)  # the decks

SEATS = AREAS = PAWNS_PER_AREA = 5
PAWNS_PER_SEAT = 3
_TOOLS, _TRADES, _LOOT, _FENCES, _COPIES = 20, 50, 300, 100, 1000  # as games/sticky_fingers/_rules.py allows
_ACTIONS = 1 + AREAS + 2 * _TOOLS + _TRADES + _LOOT + _LOOT * _FENCES

# Tools are numbered in the order of their names, and areas from 0.
RULES = np.dtype(
    [
        ("fingerprint", "u8"),
        *((name, "i4") for name in ("players", "target", "max_rounds", "tools_per_pawn", "tool_display")),
        *(
            (name, "i4")
            for name in ("is_always_free", "tool_count", "trade_count", "loot_count", "fence_count")
        ),
        *((name, "i4") for name in ("tool_total", "most_cost_kinds")),
        ("area_phases", "i4", AREAS),
        ("starting_tools", "i4", SEATS),
        ("copies", "i4", _TOOLS),
        ("trades", "i4", (_TRADES, 2)),
        ("bonus", "i4", _FENCES),
        ("is_chest", "i1", _LOOT),
        # The loot ids and their values, group by group; and where each place's group starts.
        *((name, "i2", _LOOT) for name in ("grouped_loot", "grouped_values", "group_start")),
        ("cost_kinds", "i1", _LOOT),
        ("cost", "i4", (_LOOT, _TOOLS, 2)),  # each kind of tool that it needs, and how many
        # Places in `game.actions`.
        ("skip", "i2"),
        ("pawn_actions", "i2", AREAS),
        ("take_actions", "i2", _TOOLS),
        ("burn_actions", "i2", _TOOLS),
        ("trade_actions", "i2", _TRADES),
        ("steal_actions", "i2", _LOOT),
        ("sell_actions", "i2", (_LOOT, _FENCES)),  # -1 where that fence does not buy it
        ("actions", "i2", (_ACTIONS, 3)),  # its verb; its area, tool, trade or loot; and its fence
    ],
    align=True,
)

# Areas 0 and 1 show their cards in place 0 of `shown_tools` and `shown_loot`, and area 3 in place 1.
# A deck is drawn from its end. The longest fields come last, so that the rest lies close together.
STATE = np.dtype(
    [
        ("fingerprint", "u8"),
        ("random", "u8"),
        *((name, "i4") for name in ("seat", "legal_count", "phase", "area", "pawn", "due", "round")),
        *((name, "i4") for name in ("unplaced", "trade", "discounted", "shown_fence_count")),
        ("trades_used", "u8"),  # a bit for each, as `discounted` has for each seat
        *((name, "i4", SEATS) for name in ("scores", "ranks")),
        *((name, "i2", SEATS) for name in ("specialities", "hand_sizes", "goods_count", "shown_fences")),
        *((name, "i2", 3) for name in ("deck_sizes", "discard_sizes")),
        ("pawn_counts", "i1", AREAS),
        ("pawns", "i1", (AREAS, PAWNS_PER_AREA)),
        *((name, "i2", 2) for name in ("shown_tool_count", "shown_loot_count")),
        ("shown_loot", "i2", (2, SEATS)),
        ("shown_tools", "i2", (2, _TOOLS)),
        ("tool_discards", "i2", _TOOLS),
        ("hands", "i2", (SEATS, _TOOLS)),
        ("taken_in_the_open", "i2", (SEATS, _TOOLS)),
        *((name, "i2", _FENCES) for name in ("fence_deck", "fence_discards")),
        ("revealed", "i1", _LOOT),
        *((name, "i2", _LOOT) for name in ("values", "loot_deck", "loot_discards")),
        ("goods", "i2", (SEATS, _LOOT)),
        ("legal", "i2", 1 + _LOOT * SEATS),
        ("tool_deck", "i1", _TOOLS * _COPIES),
    ],
    align=True,
)
