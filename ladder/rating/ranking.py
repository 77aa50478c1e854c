"""Put ratings, rank ranges and tallies together as standings."""

import math
from bisect import bisect_left
from collections.abc import Container, Mapping

from msgspec.structs import replace

from ladder.config.model import Rating
from ladder.core.standings import BotRow, Standings
from ladder.rating import true_skill
from ladder.rating.batch import fit
from ladder.rating.intervals import by_seat
from ladder.rating.outcomes import Outcomes
from ladder.rating.uncertainty import doubts_of_order, rank_ranges, uncertainty
from ladder.rating.warnings import find_warnings


def tabulate(
    outcomes: Outcomes,
    options: Rating,
    with_ratings: bool = True,
    with_seats: bool = True,
    placings: Mapping[str, int] | None = None,
    unlisted: Container[str] = (),
) -> Standings:
    """With `placings`, those are the ranks, whatever the ratings. The `unlisted` get no row."""
    options = options.settled(outcomes.is_whole_round_robin()) if options.method == "auto" else options
    rows, warnings = _rated(outcomes, options, with_seats, placings, unlisted) if with_ratings else ([], [])
    for anchor, mu in options.anchor.items() if with_ratings else ():
        if own := [row for row in rows if row.bot == anchor and row.matches]:
            shift = mu - own[0].mu
            rows = [replace(row, mu=row.mu - own[0].mu + mu, score=row.score + shift) for row in rows]
        else:
            warnings.append(f"The anchor {anchor} has not played, so the scale is not shifted.")
    return Standings(
        method=options.method,
        matches=len(outcomes),
        planned=len(outcomes),
        standings=tuple(sorted(rows, key=lambda row: row.rank)),
        seats=tuple(by_seat(outcomes)),
        forfeits={bot: dict(sorted(kinds.items())) for bot, kinds in sorted(outcomes.forfeit_kinds.items())},
        warnings=tuple(warnings),
    )


def _rated(
    outcomes: Outcomes,
    options: Rating,
    with_seats: bool,
    placings: Mapping[str, int] | None,
    unlisted: Container[str],
) -> tuple[list[BotRow], list[str]]:
    """The rows in the order of their names, and the warnings."""
    names, warnings = outcomes.names, [] if placings else find_warnings(outcomes)
    listed = [bot for bot, name in enumerate(names) if name not in unlisted]
    matches = outcomes.count(outcomes.seated)
    mu, sigma = [options.mu] * len(names), [options.sigma] * len(names)
    ranges: dict[int, tuple[int, int]] = {}
    if len(outcomes):
        fitted = fit(outcomes, with_seats)
        spread = uncertainty(fitted)
        if outcomes.deal_count > 1:
            merits, errors = doubts_of_order(fitted, spread)
            kept = [at for at, bot in enumerate(spread.bots) if names[bot] not in unlisted]
            if unlisted:
                merits, errors = merits[kept], errors[:, kept]
            unplayed = len(listed) - len(kept)  # any of which may be better than all the rest
            spans = rank_ranges(merits, errors)
            ranges = {spread.bots[at]: (low, high + unplayed) for at, (low, high) in zip(kept, spans)}
        if options.method == "trueskill":
            mu, sigma = true_skill.rate(outcomes, options)
        else:
            for bot, variance in zip(spread.bots, spread.variances):
                mu[bot] += options.beta * float(fitted.skills[bot])
                sigma[bot] = options.beta * math.sqrt(variance)
    scores = [mean - 3 * spread for mean, spread in zip(mu, sigma)]
    if placings:
        ranks = {bot: placings[names[bot]] for bot in listed}
    else:
        # The fit's sigma is widest for a bot that never loses, so by score that bot could come last.
        order = scores if options.method == "trueskill" else mu
        ranks = dict(zip(listed, _ranks([order[bot] for bot in listed], [matches[bot] for bot in listed])))
    won, drawn = outcomes.first_places()
    wins, draws = outcomes.count(won), outcomes.count(drawn)
    rows = []
    for bot in listed:
        name = names[bot]
        low, high = ranges.get(bot, (1, len(listed)))
        row = BotRow(
            rank=ranks[bot],
            bot=name,
            mu=mu[bot],
            sigma=sigma[bot],
            score=scores[bot],
            rank_low=min(low, ranks[bot]),
            rank_high=max(high, ranks[bot]),
            matches=matches[bot],
            wins=wins[bot],
            draws=draws[bot],
            losses=matches[bot] - wins[bot] - draws[bot],
            forfeits=sum(outcomes.forfeit_kinds.get(name, {}).values()),
        )
        rows.append(row)
    return rows, warnings


def _ranks(merits: list[float], matches: list[int]) -> list[int]:
    """Those who have not played come last. Merits that differ by a rounding error share a rank."""
    keys = [(count == 0, -round(merit, 9)) for merit, count in zip(merits, matches)]
    ordered = sorted(keys)
    return [1 + bisect_left(ordered, key) for key in keys]
