"""The pages that show a board: a replay, and a person's match."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import asdict

from ladder.analysis.score_lines import ScoreLines
from ladder.analysis.seat_marks import seat_marks
from ladder.core.escaping import printable
from ladder.core.records import Record
from ladder.games.contract import AnyGame, Cell, plain
from ladder.web.names import match_page, short_labels
from ladder.web.rendering import ASSETS, Page
from ladder.web.replay_frames import match_frames


class _Art(NamedTuple):
    name: str
    scripts: list[str]
    seat_marks: Sequence[Cell | None]


def has_art(game: AnyGame) -> bool:
    return (ASSETS / "art" / f"{game.name}.js").exists()


def replay_page(game: AnyGame, record: Record, counts: bool = True, review: ScoreLines | None = None) -> Page:
    data = {"ranks": record.ranks, "faults": record.faults, **match_frames(game, record, has_art(game))}
    if review:
        data["review"] = {"lines": review.lines, "blunders": list(map(asdict, review.blunders))}
    values = {"record": record, "counts": counts, "review": review, **_board_values(game, record.bots, data)}
    return Page(match_page(record.id), "match.html", values)


def human_match_page(path: str, game: AnyGame, bots: Sequence[str], seat: int) -> Page:
    return Page(path, "human-match.html", {"game": game, **_board_values(game, bots, {"seat": seat})})


def _board_values(game: AnyGame, bots: Sequence[str], data: dict[str, object]) -> dict[str, object]:
    if has_art(game):
        scripts = sorted(script.name for script in (ASSETS / "art").glob(f"{game.name}*.js"))
        art = _Art(game.name, scripts, [None] * game.players)
    else:
        art = _Art("plain", ["plain.js"], seat_marks(game))
    data = {"bots": [printable(bot) for bot in bots], "rules": plain(game.rules), **data}
    return {"art": art, "bots": bots, "labels": short_labels(bots), "data": data}
