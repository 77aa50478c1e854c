"""The pages that show a board: a replay, and a person's match."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict

from ladder.core.escaping import printable
from ladder.core.records import Record
from ladder.games.contract import AnyGame, AnyState, Cell, fields_of, plain
from ladder.games.registry import game_file
from ladder.play.replay import replay
from ladder.review.losses import JudgedMove, NoReview, Reviewed
from ladder.web.assets import module_name
from ladder.web.names import match_page, short_labels
from ladder.web.rendering import Page
from ladder.web.replay_frames import match_frames

_MATCHES = 4
_MOST_STEPS = 60
_LONGEST_MARK = 3


class _Art(NamedTuple):
    style_sheet: str
    module: str
    seat_marks: Sequence[Cell | None]


def has_art(game: AnyGame) -> bool:
    return bool(game_file(game.name, "art.js"))


def replay_page(game: AnyGame, record: Record, counts: bool = True, review: Reviewed | None = None) -> Page:
    data = {"ranks": record.ranks, "faults": record.faults, **match_frames(game, record, has_art(game))}
    values: dict[str, object] = {"record": record, "counts": counts, "review": None, "why_no_review": None}
    if isinstance(review, NoReview):
        values["why_no_review"] = review.reason
    elif review:
        values["review"] = review
        data["review"] = {"lines": review.lines, "blunders": _with_whole_moves(game, record, review.blunders)}
    return Page(match_page(record.id), "match.html", values | _board_values(game, record.bots, data))


def _with_whole_moves(game: AnyGame, record: Record, blunders: list[JudgedMove]) -> list[dict[str, object]]:
    """A game's art finds a move's pieces by its fields, as it does for a person who is playing."""
    by_step = {blunder.step: blunder for blunder in blunders}
    shown = []
    for step, (state, _) in enumerate(replay(game, record)):
        if blunder := by_step.get(step):
            fields = {str(move): fields_of(move) for move in state.legal} if has_art(game) else {}
            played, best = (
                plain({"notation": move, **fields.get(move, {})}) for move in (blunder.played, blunder.best)
            )
            shown.append(asdict(blunder) | {"played": played, "best": best})
    return shown


def human_match_page(path: str, game: AnyGame, bots: Sequence[str], seat: int) -> Page:
    return Page(path, "human-match.html", {"game": game, **_board_values(game, bots, {"seat": seat})})


def _board_values(game: AnyGame, bots: Sequence[str], data: dict[str, object]) -> dict[str, object]:
    if script := game_file(game.name, "art.js"):
        art = _Art(f"{game.name}-art.css", module_name(script), [None] * game.players)
    else:
        marks = _marks_under(type(game), game.players, msgspec.json.encode(game.options()))
        art = _Art("plain-art.css", "ladder/web/scripts/plain-art.js", marks)
    data = {"bots": [printable(bot) for bot in bots], "rules": plain(game.rules), **data}
    return {"art": art, "bots": bots, "labels": short_labels(bots), "data": data}


@lru_cache(maxsize=4)
def _marks_under(kind: type[AnyGame], players: int, rules: bytes) -> list[Cell | None]:
    return _seat_marks(kind(players, msgspec.json.decode(rules)))


def _seat_marks(game: AnyGame) -> list[Cell | None]:
    """Find each seat's colour in a game with no art: the cell that its moves add most, and no rival's do."""
    added = [Counter[Cell]() for _ in range(game.players)]
    for seed in range(_MATCHES):
        state, rng = game.start(seed), Random(seed)
        before = _cells(game, state)
        for _ in range(_MOST_STEPS):
            if not state.legal:
                break
            seat = state.seat
            state.play(rng.choice(state.legal))
            after = _cells(game, state)
            added[seat] += after - before
            before = after
    by_all = sum(added, Counter[Cell]())
    return [
        next((cell for cell, times in own.most_common(1) if times == by_all[cell]), None) for own in added
    ]


def _cells(game: AnyGame, state: AnyState) -> Counter[Cell]:
    cells = (Cell(*cell) for _, row in game.describe(state.view(0), None) for cell in row)
    return Counter(cell for cell in cells if cell.colour and len(cell.text) <= _LONGEST_MARK)
