"""Turn the readable engines' rules and states into the kernels' records."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Protocol

import msgspec
import numpy as np

from ladder.core.hashing import short_hash
from ladder.fast import _sticky_records as sticky
from ladder.fast import _thieves
from ladder.games import sticky_fingers, thieves
from ladder.games.contract import AnyGame, AnyState, Rules
from ladder.games.registry import make_game


class Packer(Protocol):
    rules: Any
    dtype: np.dtype[np.void]

    def pack(self, state: Any, packed: Any) -> None:
        """`packed` is all zero."""


class SameRules:
    """A key that is equal for equal rules, which hold dicts and so cannot be one themselves."""

    def __init__(self, name: str, players: int, rules: Rules, game: AnyGame | None = None) -> None:
        self._parts, self._game = (name, players, rules), game

    def __hash__(self) -> int:
        return hash(self._parts[:2])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SameRules) and self._parts == other._parts

    def game(self) -> AnyGame:
        name, players, rules = self._parts
        return self._game or make_game(name, players, msgspec.to_builtins(rules))


def rules_of(state: AnyState) -> tuple[str, int, Rules]:
    """The name of its game, its number of players and its options."""
    for module in (thieves, sticky_fingers):
        if isinstance(state, module.State):
            return module.Game.name, len(state.scores), state._rules
    raise ValueError(
        f"there is no kernel for a {type(state).__name__}; give a state of {' or '.join(PACKERS)}"
    )


def _new_rules(game: AnyGame, dtype: np.dtype[np.void]) -> Any:
    rules = np.zeros(1, dtype)[0]
    rules["fingerprint"] = int(
        short_hash(msgspec.msgpack.encode((game.players, game.rules), order="sorted")), 16
    )
    rules["players"], rules["target"] = game.players, game.rules.target
    return rules


def _put(array: Any, items: Iterable[Any]) -> int:
    """At its start. Gives their number."""
    if listed := list(items):
        array[: len(listed)] = listed
    return len(listed)


def _bits(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))


def _pack_what_all_games_have(state: AnyState, actions: dict[str, int], rules: Any, packed: Any) -> None:
    packed["fingerprint"], packed["seat"] = rules["fingerprint"], state.seat
    packed["legal_count"] = _put(packed["legal"], (actions[move] for move in state.legal))
    _put(packed["scores"], state.scores)
    _put(packed["ranks"], state.ranks or ())


class _ThievesPacker:
    dtype = _thieves.STATE

    def __init__(self, game: thieves.Game) -> None:
        self._actions = {str(move): number for number, move in enumerate(game.actions)}
        self.rules = _new_rules(game, _thieves.RULES)
        self.rules["max_turns"] = game.rules.max_turns

    def pack(self, state: thieves.State, packed: Any) -> None:
        view = state.view(0)
        _pack_what_all_games_have(state, self._actions, self.rules, packed)
        packed["turn"], packed["phase"] = view.turn, _thieves.PHASES.index(view.phase)
        packed["upper"] = [_thieves.FACES.index(face) for face in view.faces]
        packed["lower"] = [_thieves.FACES.index(face) for face in state.hidden()["lower"]]
        packed["length"] = _put(packed["row"], view.row)
        packed["scattered"], packed["pass_left"] = _bits(view.scattered), view.pass_left
        packed["held"] = [_bits(cards) for cards in view.held]
        if view.ban:
            packed["ban"], packed["banned"] = _thieves.BANS.index(view.ban.verb), _bits(view.ban.cards)
        packed["known"] = [_bits(one.cards[0] for one in state._log[seat:] if one.face) for seat in range(2)]


class _StickyFingersPacker:
    dtype = sticky.STATE

    def __init__(self, game: sticky_fingers.Game) -> None:
        options, cards = game.rules, game.rules.cards
        self._actions = {str(move): number for number, move in enumerate(game.actions)}
        self._tools = {name: number for number, name in enumerate(sorted(cards.tools))}
        self._trades = cards.trades
        self.rules = rules = _new_rules(game, sticky.RULES)
        rules["max_rounds"], rules["tools_per_pawn"] = options.max_rounds, options.tools_per_pawn
        rules["tool_display"] = options.tool_display[game.players - 2]
        rules["is_always_free"] = options.speciality == "always"
        fourth = sticky.TAKE if options.area4 == "tools" else sticky.STEAL
        rules["area_phases"] = sticky.TAKE, sticky.STEAL, sticky.TRADE, fourth, sticky.SELL
        _put(rules["starting_tools"], options.starting_tools)
        rules["tool_count"] = _put(rules["copies"], (cards.tools[name] for name in self._tools))
        rules["tool_total"], rules["trade_count"] = (
            sum(cards.tools.values()),
            _put(rules["trades"], cards.trades),
        )
        rules["fence_count"] = _put(rules["bonus"], (fence.bonus for fence in cards.fences))
        rules["loot_count"] = _put(rules["is_chest"], (loot.kind == "chest" for loot in cards.loot))
        for loot in cards.loot:
            cost = Counter(self._tools[name] for name in loot.cost)
            rules["cost_kinds"][loot.id] = _put(rules["cost"][loot.id], sorted(cost.items()))
        rules["most_cost_kinds"] = rules["cost_kinds"].max()
        first = 0
        for group in cards.loot_values:
            _put(rules["grouped_loot"][first:], group.ids)
            _put(rules["grouped_values"][first:], group.values)
            first += _put(rules["group_start"][first:], [first] * len(group.ids))
        self._pack_actions(game.actions)

    def _pack_actions(self, actions: Iterable[sticky_fingers.Move]) -> None:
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
            rules["actions"][number] = sticky.VERBS.index(move.verb), what, move.fence or 0
            if move.verb != "skip":
                rules[f"{move.verb}_actions"][(what, move.fence) if move.verb == "sell" else what] = number

    def pack(self, state: sticky_fingers.State, packed: Any) -> None:
        view, hidden = state.view(0), state.hidden()
        _pack_what_all_games_have(state, self._actions, self.rules, packed)
        packed["phase"], packed["area"] = sticky.PHASES.index(view.phase), (view.area or 0) - 1
        packed["pawn"], packed["due"], packed["round"] = view.pawn, view.due, view.round
        trades = [self._trades.index(ratio) for ratio in view.trades_used]
        packed["trades_used"], packed["trade"] = _bits(trades), trades[-1] if trades else 0
        packed["discounted"] = _bits(view.discounted)
        _put(packed["values"], hidden["values"])
        packed["revealed"][list(view.revealed)] = 1
        self._pack_areas(view, packed)
        self._pack_seats(view, hidden["hands"], state._log, packed)
        tools, loot, fences = (pile[::-1] for pile in state._decks.piles)
        packed["deck_sizes"] = (
            _put(packed["tool_deck"], map(self._tools.__getitem__, tools)),
            _put(packed["loot_deck"], loot),
            _put(packed["fence_deck"], fences),
        )
        _put(packed["tool_discards"], map(view.tool_discards.count, self._tools))
        packed["discard_sizes"][sticky.LOOT] = _put(packed["loot_discards"], view.loot_discards)
        packed["discard_sizes"][sticky.FENCES] = _put(packed["fence_discards"], view.fence_discards)

    def _pack_areas(self, view: sticky_fingers.View, packed: Any) -> None:
        first, second, _, fourth, fifth = view.areas
        packed["pawn_counts"] = [_put(row, area.pawns) for row, area in zip(packed["pawns"], view.areas)]
        packed["unplaced"] = sticky.PAWNS_PER_SEAT * len(view.scores) - sum(
            len(area.pawns) for area in view.areas
        )
        for place, (tools, loot) in enumerate([(first.tools, second.loot), (fourth.tools, fourth.loot)]):
            _put(packed["shown_tools"][place], map(tools.count, self._tools))
            packed["shown_tool_count"][place] = len(tools)
            packed["shown_loot_count"][place] = _put(packed["shown_loot"][place], loot)
        packed["shown_fence_count"] = _put(packed["shown_fences"], fifth.fences)

    def _pack_seats(
        self, view: sticky_fingers.View, hands: list[list[str]], log: list[sticky_fingers.Event], packed: Any
    ) -> None:
        _put(packed["specialities"], map(self._tools.__getitem__, view.specialities))
        _put(packed["hand_sizes"], view.hand_sizes)
        taken = [dict.fromkeys(self._tools, 0) for _ in hands]
        for event in log:
            own, move = taken[event.seat], event.move
            for tool in (move.tool,) if move.tool else event.paid:
                own[tool] = own[tool] + 1 if move.verb == "take" else max(0, own[tool] - 1)
        for seat, hand in enumerate(hands):
            _put(packed["hands"][seat], map(hand.count, self._tools))
            _put(packed["taken_in_the_open"][seat], taken[seat].values())
            packed["goods_count"][seat] = _put(packed["goods"][seat], view.goods[seat])


PACKERS: dict[str, Any] = {thieves.Game.name: _ThievesPacker, sticky_fingers.Game.name: _StickyFingersPacker}
