"""The list of all counted matches, a page at a time."""

from collections.abc import Mapping
from itertools import islice
from typing import get_args
from urllib.parse import urlencode

from ladder.analysis.match_filter import MatchFilter, Result
from ladder.core.errors import UsageError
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
        values |= _one_page(
            pages, MatchFilter(pages.manifest, bot, against, result), query, any(chosen.values())
        )
    except UsageError:
        values["problem"] = "Choose two different bots from the lists; and for won or lost, say which bot."
    return Page("matches.html", "match-list.html", values)


def _one_page(
    pages: ReportPages, wanted: MatchFilter, query: Mapping[str, str], is_filtered: bool
) -> dict[str, object]:
    number = query.get("page", "")
    filtered = list(wanted.among(pages.store)) if is_filtered else None
    total = pages.standings.matches if filtered is None else len(filtered)
    number_from_0 = max(0, min(int(number[:7]) - 1, (total - 1) // _ON_A_PAGE)) if number.isdecimal() else 0
    first = number_from_0 * _ON_A_PAGE
    found = islice(wanted.among(pages.store) if filtered is None else filtered, first, first + _ON_A_PAGE)
    turns = [("Back", number_from_0)] if first else []
    turns += [("More", number_from_0 + 2)] if first + _ON_A_PAGE < total else []
    return {
        "records": [(pages.store.record(one.id), wanted.result(one)) for one in found],
        "first": first,
        "total": total,
        "turns": [(label, f"matches.html?{urlencode({**query, 'page': page})}") for label, page in turns],
    }
