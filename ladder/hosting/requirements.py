"""What a config must be for strangers to hand bots in to it."""

from ladder.config.model import Config
from ladder.core.errors import Problems, UsageError
from ladder.entrants.place import place_for
from ladder.formats.registry import format_class
from ladder.runtime import machine
from ladder.runtime.isolation import choose_runtime, why_no_sandbox
from ladder.tournament.load import find_tournament
from ladder.tournament.prepare import check_can_go_on


def check_can_be_hosted(config: Config) -> None:
    """Raise now whatever would keep the runner from ever playing."""
    settings, problems = config.settings, Problems()
    if settings.seed != "secret":
        why = "a number makes the deals public, so an entrant could know the cards; remove it"
        problems.add(config.where("seed"), "seed", why)
    if settings.isolation in ("process", "none"):
        why = "uploaded bots must run in the sandbox; remove this line"
        problems.add(config.where("isolation"), "isolation", why)
    elif not machine.has_sandbox():
        cure = "host it on Linux 5.13 or later, where `ladder doctor` says more"
        problems.add(
            config.source, "", f"uploaded bots must run in the sandbox, but {why_no_sandbox()}; {cure}"
        )
    chosen = format_class(settings)
    if chosen.needs_results or not chosen.is_rated:
        why = f"{settings.format.kind} cannot take bots as they come; host a round-robin or a benchmark"
        problems.add(config.where("format"), "format", f"{why}, and play this one with `ladder run`")
    if settings.stop.is_early:
        problems.add(
            config.where("stop"), "stop", "a hosted ladder takes bots as they come; keep this for the final"
        )
    try:
        place_for("a.py", config)
    except UsageError:
        why = "uploads need a folder to go to; add one, as in `bots: ../entries/*`"
        problems.add(config.where("bots"), "bots", why)
    find_tournament(config, problems, Problems(), awaits_entrants=True)
    choose_runtime(config)
    check_can_go_on(config)
