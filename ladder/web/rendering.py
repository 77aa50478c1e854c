"""Turn a page's template and values into HTML."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from ladder.analysis.fairness import edge
from ladder.core import formatting
from ladder.core.escaping import json_line, printable, printable_lines
from ladder.core.standings import (
    Standings,
    fair_result,
    has_bracket,
    has_uneven_tables,
    rating_interval,
    shows_wins,
)
from ladder.core.times import time_text
from ladder.games.registry import game_file
from ladder.review.losses import BLUNDER
from ladder.web import charts, names


class Site(NamedTuple):
    """What stands around every page."""

    name: str
    links: Sequence[tuple[str, str]] = ()  # each page's path, and its label
    unfinished: str | None = None


class Page(NamedTuple):
    path: str
    template: str
    values: Mapping[str, object]


def unfinished_words(standings: Standings) -> str | None:
    if standings.complete:
        return None
    return f"{formatting.played_so_far(standings)} have been played."


def render(page: Page, common: Mapping[str, object]) -> str:
    place = {"root": "../" * page.path.count("/"), "path": page.path}
    return _environment().get_template(page.template).render({**place, **common, **page.values})


def write_page(page: Page, common: Mapping[str, object], folder: Path) -> None:
    (folder / page.path).write_text(render(page, common), "utf-8")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [
                jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
                jinja2.FunctionLoader(_short_rules),
            ]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {
        "bot_page": names.bot_page,
        "match_page": names.match_page,
        "name_key": names.name_key,
        "breakable": names.breakable,
        "script_data": _script_data,
        "grouped": "{:,}".format,
        "lines": printable_lines,
    }
    environment.globals |= {
        "live": None,  # under `ladder serve`, the run's progress
        "hosted": None,  # under `ladder host`, the config
        "inline": None,  # the assets, for a page that is one file
        "layout": "page.html",  # what stands around a board
        "rated": (),  # the bots that have a page
        "script": _script,
        "least_blunder": BLUNDER,
        "formatting": formatting,
        "time_text": time_text,
        "charts": charts,
        "is_long": names.is_long,
        "rating_interval": rating_interval,
        "has_bracket": has_bracket,
        "has_uneven_tables": has_uneven_tables,
        "shows_wins": shows_wins,
        "edge": edge,
        "fair_result": fair_result,
    }
    return environment


def _script(name: str) -> Markup:
    return Markup('<script type="module">import "ladder/web/scripts/{}.js";</script>').format(name)


def _script_data(value: object) -> Markup:
    return Markup(json_line(value).replace("<", "\\u003c"))


def _short_rules(template: str) -> str | None:
    """The template "rules/GAME" is the rules.html in that game's folder."""
    file = game_file(template.removeprefix("rules/"), "rules.html")
    return file.read_text("utf-8") if file else None
