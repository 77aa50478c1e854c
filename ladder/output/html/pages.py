"""The report's pages. Each is a template in templates/, with what analysis/ has worked out for it.

They read only ladder.db, so they can hold no log, source or secret.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ladder.analysis.bot_history import results_by_bot
from ladder.analysis.fairness import match_statistics
from ladder.analysis.head_to_head import best_and_worst, meetings
from ladder.analysis.highlights import Highlight, choose_replays, find_highlights
from ladder.analysis.standings import counted_outcomes, read_standings
from ladder.analysis.transcripts import game_of
from ladder.core.hashing import digest
from ladder.core.records import Record
from ladder.games.contract import AnyGame, plain
from ladder.output.escaping import printable
from ladder.output.html import charts
from ladder.output.html.replay_frames import match_frames
from ladder.store.store import Store

_MAX_IN_HEAT_MAP = 150
_MAX_RUNS = 60
# These two bound the report's size, and the time to build it.
_MAX_REPLAYS = 400
_MAX_REPLAY_STEPS = 80_000

ASSETS = Path(__file__).parent / "assets"


class Page(NamedTuple):
    path: str
    template: str
    values: dict[str, object]


def bot_page(name: str) -> str:
    """The hash keeps apart names that differ only in case or in odd characters."""
    readable = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:40].strip("-")
    return f"bots/{readable}-{digest(name)[:8]}.html"


def match_page(match_id: str) -> str:
    return f"matches/{re.sub(r'[^0-9a-f]', '', match_id)}.html"


class ReportPages:
    def __init__(self, store: Store, wanted_matches: Sequence[str]) -> None:
        self._store = store
        self._manifest = store.manifest()
        self._standings = read_standings(store)
        self._rows = self._standings.standings
        self._game = game_of(self._manifest.conditions)
        self._outcomes = counted_outcomes(store, self._manifest)
        self._meetings = meetings(self._outcomes)
        found = find_highlights(store.records(), {row.bot: row.mu for row in self._rows})
        bots = [row.bot for row in self._rows] or self._manifest.roster
        self._highlights = {bot: found.get(bot, []) for bot in bots}
        self._replays = {record.id: record for record in map(store.record, wanted_matches)}
        self._replays |= choose_replays(list(self._highlights.values()), _MAX_REPLAYS, _MAX_REPLAY_STEPS)

    def common_values(self) -> dict[str, object]:
        """What every template may use."""
        return {
            "s": self._standings,
            "manifest": self._manifest,
            "replays": self._replays,
            "rated": {row.bot for row in self._rows},
        }

    def __iter__(self) -> Iterator[Page]:
        yield self._index()
        yield self._head_to_head()
        yield self._fairness()
        yield self._replay_list()
        yield from self._bots()
        yield from self._matches()

    def _index(self) -> Page:
        scale = charts.rating_scale(row for row in self._rows if row.matches)
        return Page("index.html", "index.html", {"scale": scale})

    def _head_to_head(self) -> Page:
        values: dict[str, object] = {"meetings": self._meetings, "shown": self._rows[:_MAX_IN_HEAT_MAP]}
        return Page("head-to-head.html", "head-to-head.html", values)

    def _fairness(self) -> Page:
        return Page(
            "fairness.html", "fairness.html", {"stats": match_statistics(self._store, self._outcomes)}
        )

    def _replay_list(self) -> Page:
        reasons: dict[str, Highlight] = {}
        for highlights in self._highlights.values():
            for highlight in highlights:
                reasons.setdefault(highlight.record.id, highlight)
        return Page("replays.html", "replays.html", {"reasons": reasons})

    def _bots(self) -> Iterator[Page]:
        history = results_by_bot(self._store.history.latest(_MAX_RUNS))
        for row in self._rows:
            results = history.get(row.bot, [])
            best, worst = best_and_worst(self._meetings[row.bot].values())
            values = {
                "row": row,
                "results": results,
                "scale": charts.rating_scale(result.row for result in results),
                "best": best,
                "worst": worst,
                "highlights": self._highlights[row.bot],
            }
            yield Page(bot_page(row.bot), "bot.html", values)

    def _matches(self) -> Iterator[Page]:
        return (replay_page(self._game, record) for record in self._replays.values())


def replay_page(game: AnyGame, record: Record) -> Page:
    has_art = (ASSETS / "art" / f"{game.name}.js").exists()
    data = {
        "bots": [printable(bot) for bot in record.bots],
        "ranks": record.ranks,
        "faults": record.faults,
        "rules": plain(game.rules),
        "frames": match_frames(game, record, has_art),
    }
    art = game.name if has_art else "plain"
    return Page(match_page(record.id), "match.html", {"record": record, "data": data, "art": art})
