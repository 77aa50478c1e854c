"""Find what one bot printed, and its faults."""

from ladder.archive.transcripts import seat_names
from ladder.errors import UsageError
from ladder.records import LOADING, TRIAL, FaultKind, Note
from ladder.store.folder import Output
from ladder.store.logs import CUT, open_logs
from ladder.store.store import open_store

_NO_MATCH = LOADING, TRIAL, CUT


def notes_of(output: Output, bot: str, match: str | None) -> list[Note]:
    """Of its present version, in the counted matches and its trials."""
    with open_store(output.store) as store:
        manifest = store.manifest()
        names, only = seat_names(manifest, bot), match and store.record(match).id
        if not output.logs.exists():
            raise UsageError(f"there is no {output.logs}; logs stay on the machine that played the matches")
        versions = manifest.excluded_versions | manifest.roster
        with open_logs(output.logs) as logs:
            notes = [note for name in names if name in versions for note in logs.notes(versions[name])]
        if only:
            return [note for note in notes if note.match == only] or [n for n in notes if n.match == CUT]
        notes = [note for note in notes if note.match.startswith(_NO_MATCH) or store.is_planned(note.match)]
    if notes:
        return sorted(notes, key=lambda note: note.kind is not None)  # faults last, where the eye lands
    # Some bots are turned away before any of their code runs.
    refusals = [one for one in manifest.excluded if one.bot == bot]
    return [Note(bot, "", LOADING, 0, "", FaultKind(one.kind), None, one.reason) for one in refusals]
