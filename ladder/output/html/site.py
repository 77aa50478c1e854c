"""Write the site. It reads only ladder.db, so it can hold no log, source or secret."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from ladder.analysis.highlights import survey
from ladder.analysis.standings import counted_outcomes, read_standings
from ladder.analysis.transcripts import game_of
from ladder.core.errors import RunError
from ladder.core.hashing import digest
from ladder.games.contract import plain
from ladder.output import formatting
from ladder.output.escaping import json_line, printable
from ladder.output.html import charts
from ladder.output.html.frames import match_frames
from ladder.store.store import Store

_HERE = Path(__file__).parent
_MAX_IN_HEAT_MAP = 150
_MAX_RUNS = 60


def _bot_page(name: str) -> str:
    """The hash keeps apart names that differ only in case or in odd characters."""
    return f"bots/{re.sub(r'[^a-z0-9_]+', '-', name.lower())[:40].strip('-')}-{digest(name)[:8]}.html"


def _match_page(identity: str) -> str:
    return f"matches/{re.sub(r'[^0-9a-f]', '', identity)}.html"


def _script_data(value: object) -> Markup:
    return Markup(json_line(value).replace("<", "\\u003c"))


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"bot_page": _bot_page, "match_page": _match_page, "script_data": _script_data}
    environment.filters["grouped"] = "{:,}".format
    environment.globals |= {"formatting": formatting, "charts": charts}
    return environment


def _make_room(folder: Path) -> None:
    mark = folder / "made-by-ladder.txt"
    if not mark.exists() and any(folder.glob("[!.]*")):
        raise RunError(f"{folder} holds files that are not a report's; move them away first")
    folder.mkdir(exist_ok=True)
    mark.write_text("`ladder report` replaces the pages and folders here.\n")
    for part in ("assets", "bots", "matches"):
        shutil.rmtree(folder / part, ignore_errors=True)
        (folder / part).mkdir()
    shutil.copytree(_HERE / "assets", folder / "assets", copy_function=shutil.copyfile, dirs_exist_ok=True)


def write_site(store: Store, folder: Path, wanted_matches: Sequence[str]) -> None:
    manifest, standings = store.manifest(), read_standings(store)
    game, rows = game_of(manifest.conditions), standings.standings
    wanted = {record.id: record for record in map(store.record, wanted_matches)}
    found = survey(store.records(), {row.bot: row.mu for row in rows})
    bots = [row.bot for row in rows] or list(manifest.roster)
    replays = wanted | found.replays(bots)
    meetings = charts.meetings(counted_outcomes(store, manifest))
    careers = charts.careers(store.history.latest(_MAX_RUNS))
    art = game.name if (_HERE / "assets/art" / f"{game.name}.js").exists() else "plain"
    environment = _environment()
    environment.globals |= {
        "s": standings,
        "manifest": manifest,
        "replays": replays,
        "rated": {*bots} if rows else (),
    }

    _make_room(folder)

    def write(path: str, template: str | None = None, **values: object) -> None:
        page = environment.get_template(template or path).render(
            root="../" * path.count("/"), path=path, **values
        )
        (folder / path).write_text(page, "utf-8")

    write(
        "index.html", scale=charts.Scale(end for row in rows if row.matches for end in charts.interval(row))
    )
    write("head-to-head.html", meetings=meetings, shown=rows[:_MAX_IN_HEAT_MAP])
    write("fairness.html", lengths=charts.summarise_lengths(found.lengths), draws=found.draws)
    reasons = {
        record.id: (kind, bot) for bot in reversed(bots) for kind, record in reversed(found.telling(bot))
    }
    write("replays.html", reasons=reasons)
    for row in rows:
        stages = careers.get(row.bot, [])
        scale = charts.Scale(end for stage in stages for end in charts.interval(stage.row))
        rivals = sorted(meetings[row.bot].values(), key=lambda meeting: -meeting.share)
        write(
            _bot_page(row.bot),
            "bot.html",
            row=row,
            stages=stages,
            scale=scale,
            rivals=rivals,
            telling=found.telling(row.bot),
        )
    rules = plain(game.rules)
    for record in replays.values():
        match = {
            "bots": [printable(bot) for bot in record.bots],
            "ranks": record.ranks,
            "faults": record.faults,
        }
        data = match | {"rules": rules, "frames": match_frames(game, record, art != "plain")}
        write(_match_page(record.id), "match.html", record=record, data=data, art=art)
