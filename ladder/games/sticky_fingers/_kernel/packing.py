"""Turn the rules and a state of Sticky Fingers into the kernel's records."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from ladder.games.kernel_tools import bits, new_rules, pack_common_fields, put
from ladder.games.sticky_fingers import Event, Game, Move, State, View
from ladder.games.sticky_fingers._kernel import records


def rules_of(state: object) -> Any:
    """Return the options that the state is played under, or None if it is another game's."""
    return state._rules if isinstance(state, State) else None


class Packer:
    def __init__(self, game: Game) -> None:
        options, cards = game.rules, game.rules.cards
        self._actions = {str(move): number for number, move in enumerate(game.actions)}
        self._tools = {name: number for number, name in enumerate(sorted(cards.tools))}
        self._trades = cards.trades
        self.rules = rules = new_rules(game, records.RULES)
        rules["max_rounds"], rules["tools_per_pawn"] = options.max_rounds, options.tools_per_pawn
        rules["tool_display"] = options.tool_display[game.players - 2]
        rules["is_always_free"] = options.speciality == "always"
        fourth = records.TAKE if options.area4 == "tools" else records.STEAL
        rules["area_phases"] = records.TAKE, records.STEAL, records.TRADE, fourth, records.SELL
        put(rules["starting_tools"], options.starting_tools)
        rules["tool_count"] = put(rules["copies"], (cards.tools[name] for name in self._tools))
        rules["tool_total"], rules["trade_count"] = (
            sum(cards.tools.values()),
            put(rules["trades"], cards.trades),
        )
        rules["fence_count"] = put(rules["bonus"], (fence.bonus for fence in cards.fences))
        rules["loot_count"] = put(rules["is_chest"], (loot.kind == "chest" for loot in cards.loot))
        for loot in cards.loot:
            cost = Counter(self._tools[name] for name in loot.cost)
            rules["cost_kinds"][loot.id] = put(rules["cost"][loot.id], sorted(cost.items()))
        rules["most_cost_kinds"] = rules["cost_kinds"].max()
        first = 0
        for group in cards.loot_values:
            put(rules["grouped_loot"][first:], group.ids)
            put(rules["grouped_values"][first:], group.values)
            first += put(rules["group_start"][first:], [first] * len(group.ids))
        self._pack_actions(game.actions)

    def _pack_actions(self, actions: Iterable[Move]) -> None:
        rules = self.rules
        rules["sell_actions"], rules["skip"] = -1, self._actions["skip"]
        for number, move in enumerate(actions):
            what = move.loot or 0
            if move.area:
                what = move.area - 1
            elif move.tool:
                what = self._tools[move.tool]
            elif move.verb == "trade":
                what = self._trades.index((move.burn, move.draw))
            rules["actions"][number] = records.VERBS.index(move.verb), what, move.fence or 0
            if move.verb != "skip":
                rules[f"{move.verb}_actions"][(what, move.fence) if move.verb == "sell" else what] = number

    def pack(self, state: State, packed: Any) -> None:
        view, hidden = state.view(0), state.hidden()
        pack_common_fields(state, self._actions, self.rules, packed)
        packed["phase"], packed["area"] = records.PHASES.index(view.phase), (view.area or 0) - 1
        packed["pawn"], packed["due"], packed["round"] = view.pawn, view.due, view.round
        trades = [self._trades.index(ratio) for ratio in view.trades_used]
        packed["trades_used"], packed["trade"] = bits(trades), trades[-1] if trades else 0
        packed["discounted"] = bits(view.discounted)
        put(packed["values"], hidden["values"])
        packed["revealed"][list(view.revealed)] = 1
        self._pack_areas(view, packed)
        self._pack_seats(view, hidden["hands"], state._log, packed)
        tools, loot, fences = (pile[::-1] for pile in state._decks.piles)
        packed["deck_sizes"] = (
            put(packed["tool_deck"], map(self._tools.__getitem__, tools)),
            put(packed["loot_deck"], loot),
            put(packed["fence_deck"], fences),
        )
        put(packed["tool_discards"], map(view.tool_discards.count, self._tools))
        packed["discard_sizes"][records.LOOT] = put(packed["loot_discards"], view.loot_discards)
        packed["discard_sizes"][records.FENCES] = put(packed["fence_discards"], view.fence_discards)

    def _pack_areas(self, view: View, packed: Any) -> None:
        first, second, _, fourth, fifth = view.areas
        packed["pawn_counts"] = [put(row, area.pawns) for row, area in zip(packed["pawns"], view.areas)]
        packed["unplaced"] = records.PAWNS_PER_SEAT * len(view.scores) - sum(
            len(area.pawns) for area in view.areas
        )
        for place, (tools, loot) in enumerate([(first.tools, second.loot), (fourth.tools, fourth.loot)]):
            put(packed["shown_tools"][place], map(tools.count, self._tools))
            packed["shown_tool_count"][place] = len(tools)
            packed["shown_loot_count"][place] = put(packed["shown_loot"][place], loot)
        packed["shown_fence_count"] = put(packed["shown_fences"], fifth.fences)

    def _pack_seats(self, view: View, hands: list[list[str]], log: list[Event], packed: Any) -> None:
        put(packed["specialities"], map(self._tools.__getitem__, view.specialities))
        put(packed["hand_sizes"], view.hand_sizes)
        taken = [dict.fromkeys(self._tools, 0) for _ in hands]
        for event in log:
            own, move = taken[event.seat], event.move
            for tool in (move.tool,) if move.tool else event.paid:
                own[tool] = own[tool] + 1 if move.verb == "take" else max(0, own[tool] - 1)
        for seat, hand in enumerate(hands):
            put(packed["hands"][seat], map(hand.count, self._tools))
            put(packed["taken_in_the_open"][seat], taken[seat].values())
            packed["goods_count"][seat] = put(packed["goods"][seat], view.goods[seat])
