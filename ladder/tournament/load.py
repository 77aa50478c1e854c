"""Read a config and find its bots, with every mistake in either reported at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ladder.config.load import Source, read_config
from ladder.config.model import Config, Settings
from ladder.core.errors import Problems, listed, suggest
from ladder.core.limits import MAX_BOTS_BY_PAYOFF
from ladder.entrants.find import Entry, Found, find_entries, globs_of, is_called
from ladder.entrants.readiness import ready_to_play
from ladder.formats.base import Problem
from ladder.formats.registry import format_class, format_problems


class Tournament(NamedTuple):
    config: Config
    entries: list[Entry]
    misfits: list[Entry]  # what a glob matched that is no bot, but looks like someone's entry
    notices: list[str]


def load_tournament(source: Source, overrides: Sequence[str] = ()) -> Tournament:
    problems, bot_problems = Problems(), Problems()
    config = read_config(source, overrides, problems, bot_problems)
    config, warnings = (config, []) if problems.found or bot_problems.found else ready_to_play(config)
    tournament = find_tournament(config, problems, bot_problems)
    return tournament._replace(notices=[*warnings, *tournament.notices])


def find_tournament(
    config: Config, problems: Problems, bot_problems: Problems, awaits_entrants: bool = False
) -> Tournament:
    """Raise UsageError with these problems and any more. A ladder that `awaits_entrants` may be empty."""
    found = find_entries(config, bot_problems)
    names = [entry.name for entry in (*found.entries, *found.misfits)]
    unknown = [
        f"no bot is named {name!r}; {suggest(name, names)}"
        for name in config.exclude
        if not any(is_called(bot, name) for bot in names)
    ]
    mistakes = [*format_problems(config.settings, bool(config.marks_to_settle)), *mark_problems(config)]
    if not bot_problems.found:  # or a missing file would also count as a missing bot
        able = [entry.name for entry in found.entries]
        mistakes += [] if awaits_entrants else _size_problems(config.settings, able, found.misfits)
        mistakes += _name_problems(config.settings, able, found.misfits)
        if not globs_of(config):  # or a disqualified entrant could stop the run by taking their file away
            mistakes += [("exclude", why) for why in unknown]
    for key, why in mistakes:
        problems.add(config.where(key), key, why)
    problems.found += bot_problems.found
    problems.check()
    notices = [f"exclude: {why}" for why in unknown]
    if passed_over := _passed_over_names(found):
        notices.append(f"Passed over, since they are no bots: {listed(passed_over)}")
    return Tournament(config, found.entries, found.misfits, notices)


def mark_problems(config: Config) -> Iterator[Problem]:
    rating = config.settings.rating
    for mark in config.marks:
        if mark.start is not None and mark.start >= mark.score:
            yield "marks", "the points rise between `from` and `score`, so `from` must be the lower"
        if rating.is_by_payoff and (bounds := rating.payoff_range) and mark.score > bounds[1]:
            why = f"nobody can reach a score of {mark.score:g}, since the best payoff is {bounds[1]:g}"
            yield "marks", f"{why}; give a mean payoff up to that"
    if baselines := format_class(config.settings).baselines(config.settings):
        for mark in config.marks:
            if mark.against not in baselines:
                yield "marks", f"{mark.against!r} is no baseline; {suggest(mark.against, baselines)}"


def _passed_over_names(found: Found) -> list[str]:
    excluded = {entry.path for entry in found.misfits}  # the standings name those
    return [path.name for path in dict.fromkeys(found.passed_over) if path not in excluded]


def _size_problems(settings: Settings, names: list[str], misfits: list[Entry]) -> Iterator[Problem]:
    if settings.rating.is_by_payoff and len(names) > MAX_BOTS_BY_PAYOFF:
        yield (
            "bots",
            f"{len(names):,} are over the limit of {MAX_BOTS_BY_PAYOFF:,} for payoffs; split the field",
        )
    needed = format_class(settings).bots_needed(settings)
    if len(names) < needed:
        cure = "add bots, or enter one again under another `name`"
        yield "bots", f"{len(names)} cannot fill {needed} seats; {cure}"
        yield from (("bots", f"{entry.name} is excluded: {entry.refusal}") for entry in misfits)


def _name_problems(settings: Settings, names: list[str], misfits: list[Entry]) -> Iterator[Problem]:
    yield from format_class(settings).name_problems(settings, names)
    for anchor in settings.rating.anchor.keys() - {*names, *(entry.name for entry in misfits)}:
        yield "rating.anchor", f"no bot is named {anchor!r}; {suggest(anchor, names)}"
