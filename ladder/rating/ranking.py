"""Put ratings, rank ranges and tallies together as standings."""

import math
from bisect import bisect_left
from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ladder.config.model import Rating
from ladder.core.standings import BotRow, Standings
from ladder.rating import true_skill
from ladder.rating.batch import fit
from ladder.rating.intervals import by_seat
from ladder.rating.outcomes import Floats, Outcomes
from ladder.rating.payoffs import fit_payoffs, payoff_warnings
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


class _Estimates(NamedTuple):
    mu: list[float]  # by bot
    sigma: list[float]
    doubts: (
        tuple[list[int], Floats, Floats] | None
    )  # those that played, their merits, and draws of the errors
    warnings: list[str]


def _by_rank(outcomes: Outcomes, options: Rating, with_seats: bool) -> _Estimates:
    mu, sigma = [options.mu] * len(outcomes.names), [options.sigma] * len(outcomes.names)
    if not len(outcomes):
        return _Estimates(mu, sigma, None, [])
    fitted = fit(outcomes, with_seats)
    spread = uncertainty(fitted)
    doubts = (spread.bots, *doubts_of_order(fitted, spread)) if outcomes.deal_count > 1 else None
    if options.method == "trueskill":
        mu, sigma = true_skill.rate(outcomes, options)
    else:
        for bot, variance in zip(spread.bots, spread.variances):
            mu[bot] += options.beta * float(fitted.skills[bot])
            sigma[bot] = options.beta * math.sqrt(variance)
    return _Estimates(mu, sigma, doubts, [])


def _by_payoff(outcomes: Outcomes, unlisted: Container[str]) -> _Estimates:
    low, high = outcomes.payoff_range
    mu, sigma = [(low + high) / 2] * len(outcomes.names), [(high - low) / 2] * len(outcomes.names)
    if not len(outcomes):
        return _Estimates(mu, sigma, None, [])
    fitted = fit_payoffs(outcomes)
    for bot, mean, variance in zip(fitted.bots, fitted.means.tolist(), np.diag(fitted.covariance)):
        mu[bot], sigma[bot] = mean, math.sqrt(max(0.0, variance))
    has_doubts = outcomes.deal_count > 1 and low < high
    doubts = (fitted.bots, fitted.means, fitted.errors_for_ranks()) if has_doubts else None
    warnings = list(payoff_warnings(outcomes, fitted, unlisted)) if has_doubts else []
    return _Estimates(mu, sigma, doubts, warnings)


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
    found = (
        _by_payoff(outcomes, unlisted) if options.is_by_payoff else _by_rank(outcomes, options, with_seats)
    )
    mu, sigma, ranges = found.mu, found.sigma, dict[int, tuple[int, int]]()
    warnings += found.warnings
    if found.doubts:
        played, merits, errors = found.doubts
        kept = [at for at, bot in enumerate(played) if names[bot] not in unlisted]
        if unlisted:
            merits, errors = merits[kept], errors[:, kept]
        unplayed = len(listed) - len(kept)  # any of which may be better than all the rest
        spans = rank_ranges(merits, errors)
        ranges = {played[at]: (low, high + unplayed) for at, (low, high) in zip(kept, spans)}
    if (
        placings
        and outcomes.payoffs is not None
        and len(outcomes)
        and not np.ptp(outcomes.payoffs, axis=1).any()
    ):
        warnings.append(
            "All at a table got the same payoff, so only the seeding decided; play a round robin."
        )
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
