"""What `verify` found."""

from ladder.analysis.audit import Audit
from ladder.core import formatting
from ladder.terminal.layout import show, verbatim

_MAX_LISTED = 20


def print_audit(audit: Audit) -> None:
    for problem in audit.problems[:_MAX_LISTED]:
        show(verbatim(problem, "red"))
    if audit.skipped:
        show(f"Not replayed, being from another version of the rules: {formatting.matches(audit.skipped)}.")
    if audit.problems:
        problems = formatting.count(len(audit.problems), "problem")
        show(f"Found {problems} in {formatting.matches(audit.matches)}.")
    else:
        show(f"Verified {formatting.matches(audit.matches - audit.skipped)}: moves, scores and ranks agree.")
