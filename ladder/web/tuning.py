"""The page that `tune` writes."""

from pathlib import Path

from ladder.authoring.evidence import verdict_in_words
from ladder.authoring.tune import Tuning
from ladder.config.bots import as_typed
from ladder.core.whole_file import replacing_file
from ladder.web.assets import inline_assets
from ladder.web.charts import Scale
from ladder.web.rendering import Page, Site, render


def write_tuning_page(tuning: Tuning, folder: Path) -> Path:
    is_payoff = tuning.comparison.result == "payoffs"
    changes = [effect.change for effects in tuning.effects.values() for effect in effects]
    values = {
        "tuning": tuning,
        "verdict": verdict_in_words(tuning.comparison),
        "is_payoff": is_payoff,
        "as_typed": as_typed,
        # One axis for all, so that the parameters can be compared.
        "scale": Scale([*changes, *(end * 1.2 for end in changes)]),
    }
    common = {"site": Site("ladder tune"), "inline": inline_assets(("charts.css",))}
    with replacing_file(path := folder / "tune.html") as draft:
        draft.write_bytes(render(Page(path.name, "tuning.html", values), common).encode(errors="replace"))
    return path
