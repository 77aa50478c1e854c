"""What `compare` found."""

from ladder.authoring.compare import Comparison
from ladder.core import formatting
from ladder.core.errors import listed
from ladder.terminal.layout import show, text, verbatim


def print_comparison(result: Comparison) -> None:
    new, old = result.new, result.old
    if new == old:
        new, old = f"{new} (new)", f"{old} (old)"
    played = f"{formatting.count(result.deals, 'deal')}, {formatting.matches(result.matches)}"
    show(f"{played}; log-likelihood ratio {result.llr:+.2f}, bounds +/-{result.bound:.2f}.")
    for name, forfeits in zip((new, old), result.forfeits.values()):
        if forfeits:
            show(
                text(f"{name} forfeited {formatting.count(forfeits, 'time')}; see `ladder check`.", "yellow")
            )
    rivals = f" against {listed(result.against, 5)}" if result.against else ""
    show(verbatim(f"{_in_words(result, new, old)}{rivals}: {gain_in_words(result)}.", "bold"))


def gain_in_words(result: Comparison) -> str:
    if result.elo is not None:
        # A clean sweep has no finite Elo, so one end of its interval is open.
        low = "-inf" if result.elo_low == result.elo < 0 else f"{result.elo_low:+.0f}"
        high = "+inf" if result.elo_high == result.elo > 0 else f"{result.elo_high:+.0f}"
        return f"{result.elo:+.0f} Elo (95% interval {low} to {high})"
    figures = [figure or 0.0 for figure in (result.lead, result.lead_low, result.lead_high)]
    places = 1 + formatting.decimals(figures[2] - figures[0])
    lead, low, high = (
        f"{one:+z.{places}f}" if result.result == "payoffs" else f"{one:+z.1%}" for one in figures
    )
    return f"{lead} {'a match' if result.result == 'payoffs' else 'in score'} (95% interval {low} to {high})"


def _in_words(result: Comparison, new: str, old: str) -> str:
    """A test that passes rules out a gain of `elo0` or less, and one that fails a gain of `elo1` or more."""
    if result.elo0 >= 0:
        claim = f"{new} is stronger than {old}"
    else:
        claim = f"{new} is not weaker than {old} by {-result.elo0:g} or more"
    if result.verdict == "stronger":
        return claim
    if result.verdict == "undecided":
        return f"It is undecided whether {claim}"
    if result.elo1 <= 0:
        return f"{new} is weaker than {old}"
    return f"{new} is not stronger than {old}" + (f" by {result.elo1:g} or more" if result.elo0 else "")
