"""Expectiminimax, for what the table leaves out: a target further off than its own, and the last turns."""

from boards import Action, actions, outcomes
from exact import Position, judge
from knowledge import deck_count
from table import TARGET

WIN = 1000
TURNS = 2
LAST_TURNS = 3  # so near the turn limit, the search goes on to it


def estimate(position: Position, action: Action, turns: int, is_limit: bool) -> int:
    """From -WIN to WIN for each deck. With `is_limit`, the match is drawn after those turns."""
    total = 0
    for outcome in outcomes(position.board, action):
        later, left = position.after(outcome), turns - (not outcome.moves_again)
        if isinstance(later, int):
            total += later * WIN * deck_count(outcome.board.cards)
        elif not (is_limit and turns == 1):
            if left:
                found = max(estimate(later, reply, left, is_limit) for reply in actions(later.board))
            else:
                found = _guess(later)
            total += found if outcome.moves_again else -found
    return total


def _guess(position: Position) -> int:
    """The lead; and as a measure of the threats on the board, who would win some shorter races."""
    board, lead = position.board, position.rival_need - position.need
    races = 0 if board.scattered else sum(judge(Position(board, need, need)).value for need in (2, 4, TARGET))
    return deck_count(board.cards) * 600 * lead // (abs(lead) + 8) + 50 * races
