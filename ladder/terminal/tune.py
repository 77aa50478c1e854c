"""What `tune` found."""

from collections import Counter

from ladder.authoring.tune import Tuning
from ladder.config.bots import as_typed
from ladder.core import formatting
from ladder.terminal.compare import print_comparison
from ladder.terminal.layout import show, table, text

_LEGEND = (
    "Worst is a value that did clearly worse than the best during the search, if any did. Its cost is"
    " the score that it lost there, on average over the other parameters' values."
)
_POOLED = " Nearby values are pooled, so a cost is measured from the values around the best."


def print_tuning(tuning: Tuning, has_rivals: bool) -> None:
    is_payoff = tuning.comparison.result == "payoffs"
    rows = table("Parameter", "Best", "Worst", "Its cost", left=["Parameter"])
    for name, effects in tuning.effects.items():
        worst, cells = min(effects, key=lambda effect: effect.high), ("-", "-")
        if worst.high < 0:
            cells = worst.label, formatting.change(-worst.change, is_payoff)[1:]
        rows.add_row(text(name), text(as_typed(tuning.best[name]), "bold"), *map(text, cells))
    searched = f"The search tried {tuning.candidates:,} candidates in {formatting.matches(tuning.matches)}."
    show(searched, "", rows, "", text(_LEGEND + (_POOLED if tuning.pools_values else ""), "dim"))
    if forfeits := Counter(tuning.forfeits):
        often, worst_bot = formatting.count(forfeits.total(), "time"), forfeits.most_common(1)[0][0]
        cure = "To see why, give the same parameters to `ladder check`."
        show(text(f"Candidates forfeited {often}, and {worst_bot} most often. {cure}", "yellow"))
    if tuning.comparison.deals:
        show("", "The final test, on deals that the search never used:")
        print_comparison(tuning.comparison)
    else:
        show("", text("The bot has these values already, so there is nothing to test.", "bold"))
    is_flat = not any(one.change for effects in tuning.effects.values() for one in effects)
    if is_flat and forfeits:
        show(text("No value changed any score. Mend the forfeits, or give other values, and tune again."))
    elif is_flat and tuning.comparison.verdict == "stronger":
        cure = " To tell them apart, name stronger rivals with --against." if has_rivals else ""
        show(text(f"All the values scored alike.{cure}"))
    elif is_flat:
        cure = "Check that the bot reads these parameters, and their spelling"
        otherwise = " If it does, name rivals closer to its strength with --against." if has_rivals else ""
        show(text(f"No value changed any score. {cure}.{otherwise}"))
    elif tuning.comparison.verdict == "undecided":
        show(text("No gain is shown yet. To go on with the test, run this again with more --max-deals."))
    elif tuning.comparison.verdict != "stronger":
        show(
            text(
                "No gain is shown, so keep the defaults. A longer search, with more --matches, may find one."
            )
        )
