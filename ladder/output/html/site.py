"""Render the report's pages, and write them to a folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from ladder.analysis.fairness import seat_edge
from ladder.core.errors import RunError
from ladder.core.standings import has_bracket, rating_interval
from ladder.output import formatting
from ladder.output.escaping import json_line, printable
from ladder.output.html import charts
from ladder.output.html.pages import ASSETS, Page, ReportPages, bot_page, match_page
from ladder.store.folder import REPORT_FOLDERS, REPORT_MARK
from ladder.store.store import Store

_TEMPLATES = Path(__file__).parent / "templates"


class LadderLink(NamedTuple):
    name: str  # of the folder that has its report
    has_report: bool
    is_current: bool


def write_site(store: Store, folder: Path, wanted_matches: Sequence[str]) -> None:
    pages = ReportPages(store, wanted_matches)
    environment = make_environment()
    environment.globals |= pages.common_values()
    _prepare_folder(folder)
    for page in pages:
        write_page(environment, page, folder)


def write_page(environment: jinja2.Environment, page: Page, folder: Path) -> None:
    root = "../" * page.path.count("/")
    html = environment.get_template(page.template).render(root=root, path=page.path, **page.values)
    (folder / page.path).write_text(html, "utf-8")


def write_ladder_index(folder: Path, ladders: Sequence[LadderLink]) -> None:
    """The page above the reports of several ladders."""
    html = make_environment().get_template("ladders.html").render(ladders=ladders)
    (folder / "index.html").write_text(html, "utf-8")


def make_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {
        "bot_page": bot_page,
        "match_page": match_page,
        "script_data": _script_data,
        "grouped": "{:,}".format,
    }
    environment.globals |= {
        "is_feedback": False,
        "formatting": formatting,
        "charts": charts,
        "rating_interval": rating_interval,
        "has_bracket": has_bracket,
        "seat_edge": seat_edge,
    }
    return environment


def _script_data(value: object) -> Markup:
    return Markup(json_line(value).replace("<", "\\u003c"))


def _prepare_folder(folder: Path) -> None:
    mark = folder / REPORT_MARK
    if not mark.exists() and any(folder.glob("[!.]*")):
        raise RunError(f"{folder} holds files that are not a report's; move them away first")
    folder.mkdir(exist_ok=True)
    mark.write_text("`ladder report` replaces the pages and folders here.\n")
    for part in REPORT_FOLDERS:
        shutil.rmtree(folder / part, ignore_errors=True)
        (folder / part).mkdir()
    shutil.copytree(ASSETS, folder / "assets", copy_function=shutil.copyfile, dirs_exist_ok=True)
