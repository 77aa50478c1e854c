"""The report's pages. Each is a template in templates/, with what analysis/ has worked out for it.

They read only ladder.db, so they can hold no log, source or secret.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial
from itertools import zip_longest

from ladder.analysis.facts import Facts, read_facts
from ladder.analysis.fairness import match_statistics
from ladder.analysis.head_to_head import baseline_scores, pair_records
from ladder.analysis.highlights import Highlight, find_highlights
from ladder.analysis.rounds import Place, matches_by_table
from ladder.analysis.standings import counted_outcomes, read_standings, results_by_bot
from ladder.analysis.transcripts import game_of
from ladder.core.errors import GameFault
from ladder.core.progress import ProgressListener
from ladder.core.records import Record
from ladder.core.standings import BotRow, fair_result, has_bracket
from ladder.formats.registry import format_class
from ladder.review.losses import Reviewed
from ladder.store.store import Store
from ladder.web import charts
from ladder.web.board_pages import replay_page
from ladder.web.names import bot_page, short_labels
from ladder.web.rendering import Page, Site, unfinished_words
from ladder.web.rounds_layout import lay_out_rounds

_MAX_IN_HEAT_MAP = 150
_MAX_RUNS = 60
_MOST_MATCHES_FOR_FACTS = 5000
_MOST_CARDS = 6  # on a bot's page
_MOST_AT_A_TABLE = 6


class ReportPages:
    """All is worked out at the start, so that a server can make any page quickly."""

    def __init__(self, store: Store) -> None:
        self.store, self.manifest = store, store.manifest()
        self.standings = read_standings(store)
        self._rows = self.standings.standings
        game_of(self.manifest.conditions)  # fail now, if its matches cannot be replayed
        outcomes = counted_outcomes(store, self.manifest)
        self._meetings = pair_records(outcomes)
        self.baseline_scores = baseline_scores(outcomes, self.manifest.settings)
        self._statistics = match_statistics(store, outcomes)
        self._history = results_by_bot(store.history.latest(_MAX_RUNS))
        found = find_highlights(store.records(), {row.bot: row.mu for row in self._rows})
        bots = [row.bot for row in self._rows] or self.manifest.lineup
        self.highlights = {bot: found.get(bot, []) for bot in bots}
        self._at_tables = self._to_watch_at_tables()
        self._replays: dict[str, Record] | None = None  # None where every match has one
        self._replays_by_bot = defaultdict[str, list[Record]](list)
        self.makers: dict[str, Callable[[], Page]] = {
            "index.html": self._index,
            "head-to-head.html": self._head_to_head,
            "fairness.html": self._fairness,
            "replays.html": self._replay_list,
            **{
                path: partial(self._rounds, path)
                for path in ("rounds.html", "projector.html")
                if self._at_tables
            },
            **{bot_page(row.bot): partial(self._bot, row) for row in self._rows},
        }

    def common_values(self) -> dict[str, object]:
        """What every template may use."""
        return {
            "site": self.site(),
            "s": self.standings,
            "manifest": self.manifest,
            "rated": {row.bot for row in self._rows},
            "rates_seats": not format_class(self.manifest.settings).is_rated,
        }

    def site(self) -> Site:
        event = [("rounds.html", "Bracket" if has_bracket(self.standings) else "Rounds")]
        links = [("index.html", "Standings"), *(event if self._at_tables else [])]
        links += [
            ("head-to-head.html", "Head to head"),
            ("fairness.html", "Fairness"),
            ("replays.html", "Replays"),
        ]
        return Site(self.standings.name, links, unfinished_words(self.standings))

    def worth_watching(self) -> list[str]:
        """The most wanted first: an event's last tables, and each bot's first highlight, in turns."""
        of_event = [one for _, ids in sorted(self._at_tables.items(), reverse=True) for one in ids]
        of_bots = [one.record.id for rank in zip_longest(*self.highlights.values()) for one in rank if one]
        return list(dict.fromkeys(one for pair in zip_longest(of_event, of_bots) for one in pair if one))

    def keep_to(self, replays: dict[str, Record]) -> None:
        """For a static report, in which only these counted matches are linked to."""
        self._replays = replays
        for record in replays.values():
            for bot in record.bots:
                self._replays_by_bot[bot].append(record)

    def replay(self, match_id: str, review: Reviewed | None = None) -> Page:
        """Of any stored match."""
        record, conditions = self.store.find(match_id)
        return replay_page(game_of(conditions), record, self.store.is_planned(record.id), review)

    def _to_watch_at_tables(self) -> dict[Place, list[str]]:
        """As many at a table with a play-off as without, or their number would give that away."""
        found = matches_by_table(self.store, self.manifest) if self.standings.rounds else {}
        return {
            place: ids[: min(self.manifest.planned // len(found), _MOST_AT_A_TABLE)]
            for place, ids in found.items()
        }

    def _has_replay(self, match_id: str) -> bool:
        return self._replays is None or match_id in self._replays

    def _index(self) -> Page:
        scale = charts.rating_scale(row for row in self._rows if row.matches)
        settings = self.manifest.settings
        originals = format_class(settings).bots_behind(settings, self.manifest.lineup)
        return Page("index.html", "index.html", {"scale": scale, "originals": originals})

    @cached_property
    def _facts(self) -> Facts | None:
        """Only when it is asked for, since it takes replays. None if the game fails to give them."""
        try:
            return read_facts(self.store, ProgressListener(), _MOST_MATCHES_FOR_FACTS)
        except GameFault:  # mending the game would mean playing every match again
            return None

    def _fairness(self) -> Page:
        return Page("fairness.html", "fairness.html", {"stats": self._statistics, "facts": self._facts})

    def _head_to_head(self) -> Page:
        shown = self._rows[:_MAX_IN_HEAT_MAP]
        scores = (met.score for row in shown for met in self._meetings[row.bot].values())
        is_by_payoff = self.standings.method == "payoff"
        values = {
            "shade": charts.shades(scores, fair_result(self.standings.seats)) if is_by_payoff else None,
            "meetings": self._meetings,
            "shown": shown,
            "labels": short_labels([row.bot for row in shown]),
        }
        return Page("head-to-head.html", "head-to-head.html", values)

    def _replay_list(self) -> Page:
        reasons: dict[str, Highlight] = {}
        for highlights in self.highlights.values():
            for highlight in highlights:
                reasons.setdefault(highlight.record.id, highlight)
        replays = (
            {key: one.record for key, one in reasons.items()} if self._replays is None else self._replays
        )
        return Page("replays.html", "replays.html", {"reasons": reasons, "replays": replays})

    def _rounds(self, path: str) -> Page:
        matches = {place: list(filter(self._has_replay, ids)) for place, ids in self._at_tables.items()}
        return Page(path, path, {"rounds": lay_out_rounds(self.standings, matches)})

    def _bot(self, row: BotRow) -> Page:
        results = self._history.get(row.bot, [])
        cards: dict[str, tuple[Record, str]] = {}
        for one in self.highlights[row.bot]:
            if self._has_replay(one.record.id):
                cards.setdefault(one.record.id, (one.record, one.kind.value))
        for record in self._replays_by_bot[row.bot]:
            cards.setdefault(record.id, (record, "A match"))
        values = {
            "row": row,
            "results": [result for result in results if result.row.matches],
            "scale": charts.rating_scale(result.row for result in results if result.row.matches),
            "opponents": sorted(self._meetings[row.bot].values(), key=lambda met: (-met.score, met.opponent)),
            "highlights": list(cards.values())[:_MOST_CARDS],
        }
        return Page(bot_page(row.bot), "bot.html", values)
