"""Find what one bot printed, and its faults."""

from ladder.analysis.transcripts import seat_names
from ladder.core.errors import UsageError
from ladder.core.logs import CUT, LOADING, TRIAL, LogEntry
from ladder.core.records import FaultKind
from ladder.store.folder import OutputFolder
from ladder.store.logs import open_logs
from ladder.store.store import open_store

_NO_MATCH = LOADING, TRIAL, CUT


def read_bot_logs(output: OutputFolder, bot: str, match: str | None) -> list[LogEntry]:
    """Of its present version, in the counted matches and its trials."""
    with open_store(output.store) as store:
        manifest = store.manifest()
        names, only = seat_names(manifest, bot), match and store.record(match).id
        if not output.logs.exists():
            raise UsageError(f"there is no {output.logs}; logs stay on the machine that played the matches")
        versions = manifest.excluded_versions | manifest.roster
        with open_logs(output.logs) as logs:
            log_entries = [
                log_entry
                for name in names
                if name in versions
                for log_entry in logs.log_entries(versions[name])
            ]
        if only:
            return [log_entry for log_entry in log_entries if log_entry.match == only] or [
                n for n in log_entries if n.match == CUT
            ]
        log_entries = [
            log_entry
            for log_entry in log_entries
            if log_entry.match.startswith(_NO_MATCH) or store.is_planned(log_entry.match)
        ]
    if log_entries:
        return sorted(
            log_entries, key=lambda log_entry: log_entry.kind is not None
        )  # faults last, where the eye lands
    # Some bots are turned away before any of their code runs.
    refusals = [one for one in manifest.excluded if one.bot == bot]
    return [LogEntry(bot, "", LOADING, 0, "", FaultKind(one.kind), None, one.reason) for one in refusals]
