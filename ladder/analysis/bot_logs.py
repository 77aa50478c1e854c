"""Find what one bot printed, its faults, and the time that it takes."""

from ladder.analysis.match_filter import seat_names
from ladder.core.errors import UsageError
from ladder.core.logs import CUT, LOADING, LogEntry, MoveTimes
from ladder.core.records import FaultKind
from ladder.core.standings import Exclusion
from ladder.store.folder import OutputFolder
from ladder.store.logs import open_logs
from ladder.store.store import open_store


def read_bot_logs(output: OutputFolder, bot: str, match: str | None) -> list[LogEntry]:
    """In any one stored match; or else of its present version, in the counted matches and its trials."""
    with open_store(output.store) as store:
        manifest, record = store.manifest(), store.record(match) if match else None
        versions = manifest.versions() | (dict(zip(record.bots, record.versions)) if record else {})
        names = [bot] if record and bot in record.bots else seat_names(manifest, bot)
        entries = _all_entries(output, [versions[name] for name in names if name in versions])
        if record:
            in_match = [entry for entry in entries if entry.match == record.id]
            return in_match or [entry for entry in entries if entry.match == CUT]
        entries = [entry for entry in entries if not entry.is_from_a_match or store.is_planned(entry.match)]
    if entries:
        return sorted(entries, key=lambda entry: entry.kind is not None)  # faults last, where the eye lands
    # Some bots are turned away before any of their code runs.
    return [_refusal(one) for one in manifest.excluded if one.bot == bot]


def read_move_times(output: OutputFolder, bot: str) -> MoveTimes:
    """Of its present version, in all the rated matches that it has played."""
    with open_store(output.store) as store:
        manifest = store.manifest()
    with open_logs(output.logs) as logs:
        by_version = logs.move_times()
    versions = [manifest.lineup.get(name, "") for name in seat_names(manifest, bot)]
    return MoveTimes.total([by_version[version] for version in versions if version in by_version])


def _refusal(exclusion: Exclusion) -> LogEntry:
    kind = next((kind for kind in FaultKind if kind == exclusion.kind), FaultKind.LOAD)
    return LogEntry(exclusion.bot, "", LOADING, seat=0, text="", kind=kind, summary=exclusion.reason)


def _all_entries(output: OutputFolder, versions: list[str]) -> list[LogEntry]:
    if not output.logs.exists():
        raise UsageError(f"there is no {output.logs}; logs stay on the machine that played the matches")
    with open_logs(output.logs) as logs:
        return [entry for version in versions for entry in logs.entries(version)]
