"""What `prune` would drop, and what it has."""

from ladder.core import formatting
from ladder.core.limits import MB
from ladder.terminal.layout import show, verbatim
from ladder.tournament.prune import Prunable, Pruned


def print_prunable(prunable: Prunable) -> None:
    name, _, counted, waiting, reasons = prunable
    if reasons:
        dropped = formatting.matches(reasons.total())
        show(verbatim(f"{name}: would drop {dropped}, and keep the {counted:,} that count."))
        show(*(verbatim(f"{count:>9,}  {reason}") for reason, count in reasons.most_common()))
    else:
        every = "" if waiting else "; the last run counted every stored match"
        show(verbatim(f"{name}: nothing to drop{every}."))
    if waiting:
        show(f"It keeps {formatting.matches(waiting)} of excluded bots, for when those are back.")


def print_pruned(pruned: Pruned) -> None:
    freed = f"{pruned.freed / MB:,.1f} MB" if pruned.freed >= MB else f"{pruned.freed // 1024} kB"
    show(f"Dropped {formatting.matches(pruned.matches)}, which freed {freed}.")
