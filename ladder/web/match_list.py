"""The list of all counted matches, a page at a time."""

from collections.abc import Mapping
from itertools import islice
from typing import get_args
from urllib.parse import urlencode

from ladder.analysis.match_filter import MatchFilter, Result
from ladder.core.errors import UsageError
from ladder.core.records import Record
from ladder.web.names import name_key
from ladder.web.pages import ReportPages
from ladder.web.rendering import Page

_ON_A_PAGE = 60
_RESULTS: tuple[Result, ...] = get_args(Result)


def match_list_page(pages: ReportPages, query: Mapping[str, str]) -> Page:
    names = sorted(row.bot for row in pages.standings.standings) or sorted(pages.manifest.lineup)
    by_key = {name_key(name): name for name in pages.manifest.lineup}
    bot, against = (by_key.get(query.get(key, ""), query.get(key) or None) for key in ("bot", "against"))
    result = next((one for one in _RESULTS if one == query.get("result")), None)
    chosen = {"bot": bot, "against": against, "result": result}
    values: dict[str, object] = {"names": names, "results": _RESULTS, "chosen": chosen, "problem": None}
    try:
        wanted = MatchFilter(pages.manifest, bot, against, result)
        records, paging = _one_page(pages, wanted, query, any(chosen.values()))
        overall = MatchFilter(pages.manifest, bot)
        cards = [(one, _heading(overall.result(one), wanted.result(one), against)) for one in records]
        values |= {"cards": cards, **paging}
    except UsageError:
        values["problem"] = "Choose two different bots from the lists; and for won or lost, say which bot."
    return Page("matches.html", "match-list.html", values)


def _heading(overall: Result | None, against_one: Result | None, opponent: str | None) -> str:
    """With more than two players, a bot can beat one opponent and still lose the match."""
    if against_one and against_one != overall:
        return f"{'Ahead of' if against_one == 'won' else 'Level with'} {opponent}"
    return (overall or "match").capitalize()


def _one_page(
    pages: ReportPages, wanted: MatchFilter, query: Mapping[str, str], is_filtered: bool
) -> tuple[list[Record], dict[str, object]]:
    number = query.get("page", "")
    filtered = list(wanted.among(pages.store)) if is_filtered else None
    total = pages.standings.matches if filtered is None else len(filtered)
    number_from_0 = max(0, min(int(number[:7]) - 1, (total - 1) // _ON_A_PAGE)) if number.isdecimal() else 0
    first = number_from_0 * _ON_A_PAGE
    found = islice(wanted.among(pages.store) if filtered is None else filtered, first, first + _ON_A_PAGE)
    turns = [("Back", number_from_0)] if first else []
    turns += [("More", number_from_0 + 2)] if first + _ON_A_PAGE < total else []
    return [pages.store.record(one.id) for one in found], {
        "first": first,
        "total": total,
        "turns": [(label, f"matches.html?{urlencode({**query, 'page': page})}") for label, page in turns],
    }
