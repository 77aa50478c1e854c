"""Which versions share their secret deals. Whoever comes later may have seen those, and so gets others."""

import sqlite3
from collections.abc import Iterable

from ladder.core.hashing import digest
from ladder.store.database import transaction

UNNAMED_COHORT = ""  # all versions in a store from before there were cohorts

Membership = tuple[str, str, str]  # a seed's fingerprint, a version and its cohort


class Cohorts:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def under(self, seed: str) -> dict[str, str]:
        """Each version's cohort, under the secret that has this fingerprint."""
        return dict(self._db.execute("SELECT version, cohort FROM cohorts WHERE seed = ?", (seed,)))

    def enrol(self, seed: str, versions: Iterable[str]) -> dict[str, str]:
        """As `under`, once the versions that had no cohort have formed a new one."""
        newcomers = sorted(set(versions) - self.under(seed).keys())
        # Named after its members, so that no bot can be written to suit the deals that it will get.
        cohort = digest(newcomers)
        self.add((seed, version, cohort) for version in newcomers)
        return self.under(seed)

    def all(self) -> list[Membership]:
        return self._db.execute("SELECT seed, version, cohort FROM cohorts").fetchall()

    def add(self, memberships: Iterable[Membership]) -> None:
        with transaction(self._db):
            self._db.executemany("REPLACE INTO cohorts VALUES (?, ?, ?)", memberships)
