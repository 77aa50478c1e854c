"""Read one version's private log while the runner is writing to it."""

import threading
from collections.abc import Iterator
from pathlib import Path

from ladder.authoring.check import CheckReport
from ladder.core.escaping import printable, quoted_lines
from ladder.core.formatting import log_heading
from ladder.core.logs import CUT, LogEntry, MoveTimes
from ladder.hosting.own_entry import Checked
from ladder.store.logs import open_logs


class OwnLogs:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()  # since closing a file drops all its process's locks on it

    def of(self, version: str | None) -> tuple[list[LogEntry], MoveTimes | None]:
        if not (version and self._path.exists()):
            return [], None
        with self._lock, open_logs(self._path, briefly=True) as logs:
            return logs.entries(version), logs.move_times().get(version)


def log_as_text(entries: list[LogEntry], latest_upload: Checked | None) -> str:
    """A broken upload has never played, so its check is all the log that it has."""
    lines = [line for entry in entries for line in _entry_lines(entry)]
    if latest_upload and latest_upload.status == "broken":
        lines.append(printable(f"Submission {latest_upload.submission} is broken: {latest_upload.reason}"))
        lines += _check_lines(latest_upload.check) if latest_upload.check else []
    return "".join(f"{line}\n" for line in lines or ["Your bot has printed nothing, and has had no faults."])


def _entry_lines(entry: LogEntry) -> Iterator[str]:
    if entry.match != CUT:
        what = f"{entry.kind}: {entry.summary}" if entry.kind else "printed"
        yield printable(f"{log_heading(entry.match, entry.seat, entry.step)}: {what}")
    yield from quoted_lines(entry.text)


def _check_lines(report: CheckReport) -> Iterator[str]:
    for fault in report.faults[:1]:
        yield from quoted_lines(fault.printed)
        yield from quoted_lines(fault.detail)
