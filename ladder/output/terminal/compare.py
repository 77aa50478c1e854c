"""What `compare` found."""

from ladder.authoring.compare import Comparison
from ladder.output import formatting
from ladder.output.terminal.layout import show, text, verbatim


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
    verdict = {
        "stronger": f"{new} is stronger than {old}",
        "not-stronger": f"{new} is not stronger than {old}",
        "undecided": f"It is undecided whether {new} is stronger than {old}",
    }[result.verdict]
    # A clean sweep has no finite Elo, so one end of its interval is open.
    low = "-inf" if result.elo_low == result.elo < 0 else f"{result.elo_low:+.0f}"
    high = "+inf" if result.elo_high == result.elo > 0 else f"{result.elo_high:+.0f}"
    show(verbatim(f"{verdict}: {result.elo:+.0f} Elo (95% interval {low} to {high}).", "bold"))
