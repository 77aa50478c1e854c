"""How to choose among moves of equal value. Only against perfect play are they all alike."""

from functools import lru_cache

from boards import Action, Outcome, actions, outcomes
from exact import Position, judge, value, worth
from knowledge import deck_count

# The regret for each deck. A fallible rival will mostly spoil a drawn position later, but seldom a won one.
_DRAW, _LOSS = 1000, 12_000
_TEMPTING = 4  # how much likelier a tempting reply is than one at random
_HANDICAPS = (1, 2, 3, 4)


def progress(position: Position, action: Action) -> tuple[int, int]:
    """For a mover that is ahead, which could keep its value for ever and never win. More is better."""
    first, *others = outcomes(position.board, action)
    later = position.after(first)
    if isinstance(later, int) and not others:
        return 2, 0
    if isinstance(later, int) or others or first.points or first.rival_points:
        return 1, first.points - first.rival_points
    return 0, -judge(later).turns


def regret(position: Position, action: Action, weighs_replies: bool = True) -> int:
    """What the mover can expect to regret against a fallible rival. Less is better."""
    total = 0
    for outcome in outcomes(position.board, action):
        later = position.after(outcome)
        if isinstance(later, int):
            total += _regret_at(position, outcome)
        elif outcome.moves_again:
            total += regret(later, _likely_put_back(later), weighs_replies)
        else:
            total += _DRAW * _rivals_margin(later)
            total += _regret_after_reply(later) if weighs_replies else _regret_at(position, outcome)
    return total


@lru_cache(maxsize=1000)
def _likely_put_back(position: Position) -> Action:
    """By the quick measure, since two held cards can go back in hundreds of ways."""
    best = [one for one in actions(position.board) if value(position, one) == judge(position).value]
    return min(best, key=lambda put_back: regret(position, put_back, weighs_replies=False))


def staleness(position: Position, tries: int) -> int:
    """The regret of a move that was already tried here. What a rival has answered, it will answer again."""
    return tries * deck_count(position.board.cards) * _DRAW // 2


def _rivals_margin(position: Position) -> int:
    """Who would win if either seat had a few more points. That tells a comfortable draw from a narrow one."""
    board, need, rival_need = position
    needs = [(need - points, rival_need) for points in _HANDICAPS]
    needs += [(need, rival_need - points) for points in _HANDICAPS]
    return sum(judge(Position(board, max(1, own), max(1, rival))).value for own, rival in needs)


@lru_cache(maxsize=20_000)
def _regret_after_reply(position: Position) -> int:
    """The rival may play anything, but mostly what leaves it the best lead after our next move."""
    gains = {reply: _gain(position, reply, looks_on=True) for reply in actions(position.board)}
    regrets = {
        reply: sum(
            _regret_at(position, outcome, is_rivals=True) for outcome in outcomes(position.board, reply)
        )
        for reply in gains
    }
    best_gain = max(gains.values())
    tempting = [regrets[reply] for reply, gain in gains.items() if gain == best_gain]
    return (sum(regrets.values()) // len(regrets) + _TEMPTING * sum(tempting) // len(tempting)) // (
        1 + _TEMPTING
    )


def _regret_at(position: Position, outcome: Outcome, is_rivals: bool = False) -> int:
    decks, ours = deck_count(outcome.board.cards), worth(position, outcome) * (-1 if is_rivals else 1)
    return _DRAW * (decks - ours) + _LOSS * max(0, -ours)


def _gain(position: Position, action: Action, looks_on: bool) -> int:
    total = 0
    for outcome in outcomes(position.board, action):
        total += deck_count(outcome.board.cards) * (outcome.points - outcome.rival_points)
        if looks_on and isinstance(later := position.after(outcome), Position) and not outcome.moves_again:
            total -= max(_gain(later, reply, looks_on=False) for reply in actions(later.board))
    return total
