"""What `tune` found."""

from ladder.authoring.tune import Tuning
from ladder.core import formatting
from ladder.terminal.compare import print_comparison
from ladder.terminal.layout import show, table, text, verbatim


def print_tuning(tuning: Tuning) -> None:
    is_payoff = tuning.comparison.result == "payoffs"
    rows = table("Parameter", "Best", "Worst", "Its cost", left=["Parameter"])
    for name, effects in tuning.effects.items():
        worst = min(effects, key=lambda effect: effect.high)
        cells = (
            (str(worst.value), formatting.change(-worst.change, is_payoff)[1:])
            if worst.high < 0
            else ("-", "-")
        )
        rows.add_row(text(name), text(str(tuning.best[name]), "bold"), *map(text, cells))
    searched = f"The search tried {tuning.candidates:,} candidates in {formatting.matches(tuning.matches)}."
    show(
        searched,
        "",
        rows,
        "",
        text(
            "Worst is the value that most surely did worse than the best. Its cost is the fall in score.",
            "dim",
        ),
    )
    if tuning.forfeits:
        show(text(f"Candidates forfeited {formatting.count(tuning.forfeits, 'time')}.", "yellow"))
    show("", "The final test, on deals that the search never used:")
    print_comparison(tuning.comparison)
    if tuning.comparison.verdict != "stronger":
        show(verbatim("No gain is shown, so keep the defaults, or search longer with more --matches."))
