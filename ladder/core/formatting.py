"""Phrases that the terminal, Markdown and HTML have in common."""

import math
from collections.abc import Iterator, Sequence

from ladder.core.errors import listed
from ladder.core.logs import LOADING, TRIAL
from ladder.core.standings import (
    BotRow,
    FactRow,
    Mean,
    Movement,
    PastRun,
    RoundTable,
    SeatRow,
    Standings,
    fair_result,
    has_bracket,
    has_uneven_tables,
    is_open_ended,
    rating_margin,
)

_METHODS = {"trueskill": "TrueSkill", "batch": "batch fit", "payoff": "mean payoff"}
_ORDERS = {"trueskill": "Score = Mu - 3 Sigma sets the rank.", "batch": "Bots are ranked by Mu."}


def count(number: int, singular: str, plural: str | None = None) -> str:
    if number == 1:
        return f"1 {singular}"
    return f"{number:,} {plural or singular + 's'}"


def matches(number: int) -> str:
    return count(number, "match", "matches")


def plain_number(number: float) -> str:
    """With no exponent, and no zeros after the last digit that matters."""
    return f"{number:z.5f}".rstrip("0").rstrip(".")


def count_points(points: float) -> str:
    return f"{plain_number(points)} point{'' if abs(points) == 1 else 's'}"


def duration(seconds: float) -> str:
    if 0 < seconds < 0.0001:
        return f"{seconds * 1000:.3f} ms"
    if seconds < 0.01:
        return f"{seconds * 1000:.1f} ms"
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 10:
        return f"{seconds:.1f} s"
    if seconds < 100:
        return f"{seconds:.0f} s"
    if seconds < 6000:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"


def size(number_of_bytes: int) -> str:
    kilobytes = number_of_bytes / 1024
    return f"{kilobytes:.4g} KB" if kilobytes < 1024 else f"{kilobytes / 1024:.4g} MB"


def percent(part: float, whole: float = 1) -> str:
    """Only all is 100%, and only none is 0%."""
    if not whole:
        return "-"
    rounded = round(100 * part / whole)
    if part not in (0, whole):
        rounded = min(99, max(1, rounded))
    return f"{rounded}%"


def exact_percent(share: float) -> str:
    """Rounded down, so that a score just under a threshold never looks as if it had reached it."""
    return f"{math.floor(share * 1000 + 1e-6) / 10:.1f}%"


def decimals(margin: float) -> int:
    """Enough to show the first digit of a margin, and at least one."""
    return min(6, max(1, -math.floor(math.log10(margin)))) if margin > 0 else 1


def give_or_take(value: float, margin: float) -> str:
    return f"{value:z.{decimals(margin)}f} ± {margin:.{decimals(margin)}f}"


def rating(row: BotRow) -> str:
    return give_or_take(row.mu, rating_margin(row))


def payoff(mean: float) -> str:
    """To about three digits, and at least two."""
    size = round(abs(mean), 7)
    places = 0 if size >= 100 else 1 if size >= 10 else 2 if size >= 1 else max(3, 1 + decimals(size))
    return f"{mean:z.{places}f}"


def change(amount: float, is_payoff: bool) -> str:
    """In a score, with its sign."""
    return f"{'-' if amount < 0 else '+'}{payoff(abs(amount))}" if is_payoff else f"{amount:+z.1%}"


def payoff_and_interval(found: Mean) -> list[str]:
    places = 1 + decimals(found.high - found.mean)
    return [f"{value:z.{places}f}" for value in (found.mean, found.low, found.high)]


def exact_score(score: float, is_payoff: bool) -> str:
    return plain_number(math.floor(score * 1000 + 1e-6) / 1000) if is_payoff else exact_percent(score)


def threshold(score: float, is_payoff: bool) -> str:
    return plain_number(score) if is_payoff else f"{100 * score:g}%"


def rank_range(row: BotRow) -> str:
    return span(row.rank_low, row.rank_high)


def span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def movement(moved: Movement | None) -> str:
    if not moved:
        return ""
    places = f"{moved.places:+}" if moved.places else ""
    return places if moved.status == "same" else f"{moved.status} {places}".strip()


def so_far(played: int, planned: int, is_ceiling: bool = False) -> str:
    return f"{played:,} of {'at most ' * is_ceiling}{matches(planned)}"


def played_so_far(standings: Standings) -> str:
    return so_far(standings.matches, standings.planned, is_open_ended(standings))


def facts(standings: Standings) -> str:
    played = matches(standings.matches)
    if not standings.complete:
        played = f"{played_so_far(standings)} so far"
    method = _METHODS.get(standings.method) if standings.standings else standings.format
    isolation = standings.isolation and f"isolation: {standings.isolation}"
    run = _named(standings.run) if standings.run else None
    return ", ".join(filter(None, [run, standings.game, played, method, isolation]))


def legend(standings: Standings) -> str:
    order = _ORDERS.get(standings.method, "Score = Mu - 3 Sigma.")
    change = f" Change is since {compared_run(standings)}." if has_movement(standings) else ""
    ranges = "Range holds the true rank with 95% confidence."
    if has_uneven_tables(standings):
        ranges += " Bots may have played some rivals far more than others, so do not compare their wins."
    meaning = "Mu is the estimated skill and Sigma its uncertainty."
    if standings.method == "payoff":
        meaning, order = (
            "Mu is the mean payoff a match against the field, and Sigma its standard error.",
            _ORDERS["batch"],
        )
    if has_bracket(standings):
        still_in = "" if standings.complete else ", and all who are still in share first place"
        order = f"Bots are ranked by how far they got{still_in}."
        here = (
            meaning
            if standings.method == "payoff"
            else "Mu is the skill shown here, and Sigma its uncertainty."
        )
        return f"{order} {here}{change}"
    return f"{meaning} {order} {ranges}{change}"


def compared_run(standings: Standings) -> str:
    return _named(standings.compared_with) if standings.compared_with else "an earlier run"


def _named(run: PastRun) -> str:
    return f"run {run.number} of {run.time[:10]} {run.time[11:16]} UTC"


def has_movement(standings: Standings) -> bool:
    return any(map(movement, standings.movement.values()))


def tally_legend(standings: Standings, rows: Sequence[SeatRow | FactRow], what: str) -> str:
    even = " Bots that played longer weigh no more than the rest." if standings.stops_early else ""
    if standings.method == "payoff":
        return (
            f"Payoff is the mean a match.{even} A fair {what}'s interval holds {payoff(fair_result(rows))}."
        )
    fair = f" A fair {what}'s interval holds {fair_result(rows):.1%}." if rows else ""
    return f"Share counts first places, a shared one in part.{even}{fair}"


def left_out_of_facts(number: int) -> str:
    return f"This leaves out the {matches(number)} in which a bot forfeited."


def forfeits(kinds: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {kind}" for kind, number in kinds.items())


def when_it_stopped(standings: Standings) -> str | None:
    """A page says only this, since the rest is advice for the organiser."""
    if not (stopped := standings.stopped):
        return None
    when = f"Play stopped after {so_far(standings.matches, stopped.ceiling, is_ceiling=True)}"
    if stopped.unsure:
        return f"{when}."
    if stopped.has_open_ranks:
        return f"{when}, since more could not settle the ranks that are still in doubt."
    return f"{when}, since all the {stopped.about} are sure."


def how_to_settle(about: str) -> str:
    keys = "`deals`, `matches` or `stop.tolerance`" if about == "marks" else "`deals` or `matches`"
    return f"To settle them, raise {keys}, and run again."


def footnotes(standings: Standings) -> Iterator[str]:
    yield from filter(None, [when_it_stopped(standings)])
    if (stopped := standings.stopped) and stopped.unsure:
        yield f"These ran out of deals before their {stopped.about} were sure: {listed(stopped.unsure, 10)}."
        yield how_to_settle(stopped.about)
    for bot, kinds in standings.forfeits.items():
        yield f"{bot} forfeited {matches(sum(kinds.values()))}: {forfeits(kinds)}"
    for one in standings.excluded:
        yield f"{one.bot} is excluded ({one.kind}): {one.reason}"
    for warning in standings.warnings:
        yield f"Warning: {warning}"


def points_legend(standings: Standings) -> str:
    if standings.method == "payoff":
        return "A bot's points are the sum of its payoffs."
    return "A bot gets a point for each rival that it outranks in a match, and a half for a tie."


def points_text(table: RoundTable, at: int) -> str:
    points = plain_number(table.points[at])
    return f"{points} ({plain_number(table.play_off[at])})" if table.play_off else points


def round_name(standings: Standings, number: int) -> str:
    first, *others = standings.rounds[number - 1]
    still_in = {row.bot for row in standings.standings if row.rank == 1}
    is_final = number == len(standings.rounds) and not others and still_in <= set(first.bots)
    return "Final" if is_final else f"Round {number}"


def log_heading(match: str, seat: int | None, step: int | None) -> str:
    if match == LOADING:
        return "on loading"
    name = match if match.startswith(TRIAL) else f"match {match}".strip()
    return f"{name}, seat {seat}" + ("" if step is None else f", step {step}")
