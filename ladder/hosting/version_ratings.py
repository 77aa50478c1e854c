"""The rating of each submission that has played. It is in the register, since old matches are dropped."""

from contextlib import suppress

from ladder.core.hashing import digest, hashed_form
from ladder.core.standings import Standings, rating_margin
from ladder.entrants.entries_folder import EntriesFolder
from ladder.entrants.find import read_entry
from ladder.entrants.versions import content_hash, version_of
from ladder.runtime.bot_files import UnusableFiles
from ladder.store.schema import Manifest
from ladder.submissions.register import VersionRating


def record_versions(folder: EntriesFolder) -> frozenset[str]:
    """Record which version each current submission plays as. The folder must be up to date.

    Return those that passed their check as uploads.
    """
    register, checked = folder.register, set()
    for entry in filter(folder.holds, folder.found):
        key = entry.name.casefold()
        if submission := folder.current(key).submission:
            with suppress(UnusableFiles):
                version = version_of(entry, content_hash(read_entry(entry).files), folder.config)
                known = register.ratings.get(key, {})
                if submission.content not in known or known[submission.content].version != version:
                    register.ratings[key] = known | {submission.content: VersionRating(version)}
                if submission.check and submission.status == "plays":
                    checked.add(version)
    return frozenset(checked)


def record_ratings(latest: dict[str, VersionRating], folder: EntriesFolder) -> None:
    for bot, known in folder.register.ratings.items():
        if (renewed := {content: latest.get(one.version, one) for content, one in known.items()}) != known:
            folder.register.ratings[bot] = renewed


def ratings_by_version(standings: Standings, manifest: Manifest) -> dict[str, VersionRating]:
    """Of those that have played."""
    size, lineup, conditions = len(standings.standings), manifest.lineup, conditions_of(manifest)
    return {
        lineup[row.bot]: VersionRating(
            lineup[row.bot], row.matches, row.mu, rating_margin(row), row.rank, size, conditions
        )
        for row in standings.standings
        if row.matches
    }


def conditions_of(manifest: Manifest) -> str:
    return digest(hashed_form(manifest.conditions))
