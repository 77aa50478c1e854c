"""What `import` did, and what `entries` lists."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from ladder.core.formatting import count
from ladder.core.times import time_text
from ladder.course.entries import EntryList, History
from ladder.course.import_entries import Imported
from ladder.course.import_step import ImportRow
from ladder.hosting.invitations import Invitations
from ladder.terminal.layout import Grid, print_page, show, verbatim
from ladder.terminal.streams import write_json, write_stderr, write_warnings


def _tally(statuses: Iterable[str]) -> str:
    return (
        ", ".join(f"{number:,} {status}" for status, number in Counter(statuses).most_common()) or "nothing"
    )


def print_import(imported: Imported, as_json: bool) -> None:
    if as_json:
        write_json(imported)
    else:
        headers = ("Id", "Bot", "Status", "Remark")
        rows = [
            (row.id or "-", row.bot or "-", row.status + ", late" * row.late, _import_remark(row))
            for row in imported.rows
        ]
        title = f"{'Would import' if imported.dry_run else 'Imported'} into {imported.folder}"
        grid = Grid(headers, rows, "", left=headers, unbroken=headers[:3])
        print_page("table", title, _tally(row.status for row in imported.rows), [grid] if rows else [], [])
    write_warnings(imported.warnings)


def _import_remark(row: ImportRow) -> str:
    source = f"from {row.source}" if row.id and row.source else ""  # an unmatched row's reason names it
    return f"{row.reason} ({source})" if row.reason and source else row.reason or source


def _details(source: str | None, time: datetime | None, reason: str | None) -> str:
    return "; ".join(filter(None, [source, time_text(time) if time else None, reason]))


def print_entries(entries: EntryList, as_json: bool) -> None:
    if as_json:
        write_json(entries)
    else:
        headers = ("Id", "Bot", "No.", "Status", "Source")
        rows = [
            (
                row.id or "-",
                row.bot or "-",
                str(row.submission or "-"),
                row.status + ", late" * (row.late and row.status != "too-late"),
                _details(row.source, row.time, row.reason),
            )
            for row in entries.rows
        ]
        grid = Grid(
            headers,
            rows,
            "No. is the submission that plays.",
            left=("Id", "Bot", "Status", "Source"),
            unbroken=("Id", "Bot", "Status"),
        )
        print_page(
            "table", entries.folder, _tally(row.status for row in entries.rows), [grid] if rows else [], []
        )
    write_warnings(entries.warnings)


def print_invitations(invitations: Invitations, as_json: bool) -> None:
    """A link is never wrapped or cut, so that it can be copied."""
    if as_json:
        write_json(invitations)
    else:
        names = [row.id or "anyone" for row in invitations.rows]
        width = max(map(len, names), default=0)
        show(*(verbatim(f"{name:<{width}}  {row.link}") for name, row in zip(names, invitations.rows)))
        is_to_join = not all(row.id for row in invitations.rows)
        advice = "Whoever has this link can join." if is_to_join else "Send each link to its owner alone."
        write_stderr(f"{advice} It cannot be shown again.")
    write_warnings(invitations.warnings)


def print_history(history: History, as_json: bool) -> None:
    if as_json:
        write_json(history)
        return
    headers = ("No.", "Current", "Status", "Source")
    rows = [
        (
            str(row.submission),
            "yes" * row.playing,
            row.status + ", late" * row.late,
            _details(
                row.source if row.time else f"{row.source}; recorded {time_text(row.received.astimezone())}",
                row.time,
                row.reason,
            ),
        )
        for row in history.rows
    ]
    grid = Grid(
        headers,
        rows,
        "With --json, each row names a zip of what was handed in.",
        left=headers[1:],
        unbroken=headers[1:3],
    )
    print_page("table", history.bot, count(len(rows), "submission"), [grid] if rows else [], [])
