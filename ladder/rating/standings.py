"""Put ratings, rank ranges and tallies together as standings."""

import math
from bisect import bisect_left

from ladder.config.model import Rating
from ladder.core.standings import Row, Standings
from ladder.rating import true_skill
from ladder.rating.batch import fit, rank_ranges
from ladder.rating.outcomes import Outcomes
from ladder.rating.seats import by_seat
from ladder.rating.warnings import find_warnings


def tabulate(
    outcomes: Outcomes, options: Rating, with_ratings: bool = True, with_seats: bool = True
) -> Standings:
    return Standings(
        method=options.method,
        matches=len(outcomes),
        planned=len(outcomes),
        standings=tuple(_rows(outcomes, options, with_seats) if with_ratings else ()),
        seats=tuple(by_seat(outcomes)),
        forfeits={bot: dict(sorted(kinds.items())) for bot, kinds in sorted(outcomes.forfeit_kinds.items())},
        warnings=tuple(find_warnings(outcomes) if with_ratings else ()),
    )


def _rows(outcomes: Outcomes, options: Rating, with_seats: bool) -> list[Row]:
    names, matches = outcomes.names, outcomes.count(outcomes.seated)
    played = [bot for bot, count in enumerate(matches) if count]
    mu, sigma = [options.mu] * len(names), [options.sigma] * len(names)
    ranges = {}
    if played:
        fitted = fit(outcomes, with_seats)
        ranges = dict(zip(played, rank_ranges(fitted, played)))
        if options.method == "trueskill":
            mu, sigma = true_skill.rate(outcomes, options)
        else:
            for bot in played:
                mu[bot] += options.beta * float(fitted.skills[bot])
                sigma[bot] = options.beta * math.sqrt(fitted.covariance[bot, bot])
    scores = [mean - 3 * spread for mean, spread in zip(mu, sigma)]
    # The fit's sigma is widest for a bot that never loses, so by score that bot could come last.
    merits = scores if options.method == "trueskill" else mu
    keys = [(not count, -round(merit, 9)) for count, merit in zip(matches, merits)]
    ordered = sorted(keys)
    wins, draws = map(outcomes.count, outcomes.first_places())
    rows = []
    for bot, name in enumerate(names):
        rank = 1 + bisect_left(ordered, keys[bot])
        low, high = ranges.get(bot, (1, len(names)))
        tally = matches[bot], wins[bot], draws[bot], matches[bot] - wins[bot] - draws[bot]
        forfeits = sum(outcomes.forfeit_kinds.get(name, {}).values())
        rating = mu[bot], sigma[bot], scores[bot]
        rows.append(Row(rank, name, *rating, min(low, rank), max(high, rank), *tally, forfeits))
    return sorted(rows, key=lambda row: row.rank)
