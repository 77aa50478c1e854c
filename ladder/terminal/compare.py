"""What `compare` found."""

from ladder.authoring.evidence import Comparison, verdict_in_words
from ladder.core import formatting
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
    show(verbatim(verdict_in_words(result), "bold"))
