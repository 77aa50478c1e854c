"""Put ratings, rank ranges and tallies together as standings."""

import math
from bisect import bisect_left

from ladder.config.model import Rating
from ladder.core.standings import Row, Standings
from ladder.rating import true_skill
from ladder.rating.batch import fit
from ladder.rating.outcomes import Outcomes
from ladder.rating.seat_advantage import by_seat
from ladder.rating.uncertainty import uncertainty
from ladder.rating.warnings import find_warnings


def tabulate(
    outcomes: Outcomes, options: Rating, with_ratings: bool = True, with_seats: bool = True
) -> Standings:
    return Standings(
        method=options.method,
        matches=len(outcomes),
        planned=len(outcomes),
        standings=_rows(outcomes, options, with_seats) if with_ratings else (),
        seats=tuple(by_seat(outcomes)),
        forfeits={bot: dict(sorted(kinds.items())) for bot, kinds in sorted(outcomes.forfeit_kinds.items())},
        warnings=tuple(find_warnings(outcomes) if with_ratings else ()),
    )


def _rows(outcomes: Outcomes, options: Rating, with_seats: bool) -> tuple[Row, ...]:
    names = outcomes.names
    matches = outcomes.count(outcomes.seated)
    played = [bot for bot, count in enumerate(matches) if count]
    mu, sigma = [options.mu] * len(names), [options.sigma] * len(names)
    ranges: dict[int, tuple[int, int]] = {}
    if played:
        fitted = fit(outcomes, with_seats)
        variances, ranges = uncertainty(fitted)
        if options.method == "trueskill":
            mu, sigma = true_skill.rate(outcomes, options)
        else:
            for bot in played:
                mu[bot] += options.beta * float(fitted.skills[bot])
                sigma[bot] = options.beta * math.sqrt(variances[bot])
    scores = [mean - 3 * spread for mean, spread in zip(mu, sigma)]
    # The fit's sigma is widest for a bot that never loses, so by score that bot could come last.
    ranks = _ranks(scores if options.method == "trueskill" else mu, matches)
    won, drawn = outcomes.first_places()
    wins, draws = outcomes.count(won), outcomes.count(drawn)
    rows = []
    for bot, name in enumerate(names):
        low, high = ranges.get(bot, (1, len(names)))
        row = Row(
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
    return tuple(sorted(rows, key=lambda row: row.rank))


def _ranks(merits: list[float], matches: list[int]) -> list[int]:
    """Those who have not played come last. Merits that differ by a rounding error share a rank."""
    keys = [(count == 0, -round(merit, 9)) for merit, count in zip(merits, matches)]
    ordered = sorted(keys)
    return [1 + bisect_left(ordered, key) for key in keys]
