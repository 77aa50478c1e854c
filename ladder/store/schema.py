"""The format of ladder.db. To change it, add a migration: see docs/maintainers/architecture.md."""

from typing import Any

from msgspec import UNSET, Struct, UnsetType, field
from msgspec.structs import replace

from ladder.config.model import Settings
from ladder.core.errors import UsageError
from ladder.core.limits import Isolation, Limits
from ladder.core.standings import BotRow, Exclusion, Rounds, SeatRow, Standings, Stopped
from ladder.games.contract import AnyGame
from ladder.games.registry import origin_of, stored_game
from ladder.store.database import Schema

_FORMAT_1 = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE terms (number INTEGER PRIMARY KEY, value TEXT NOT NULL UNIQUE);
CREATE TABLE matches (
    id TEXT NOT NULL PRIMARY KEY,
    deal INTEGER NOT NULL,
    deal_id TEXT NOT NULL,
    bots TEXT NOT NULL,
    versions TEXT NOT NULL,
    scores TEXT NOT NULL,
    ranks TEXT NOT NULL,
    faults TEXT NOT NULL,
    length INTEGER NOT NULL,
    decisions INTEGER NOT NULL,
    isolation TEXT NOT NULL,
    script BLOB NOT NULL,
    terms INTEGER NOT NULL REFERENCES terms,
    checksum BLOB NOT NULL
);
CREATE TABLE plan (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE passed_trials (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE history (number INTEGER PRIMARY KEY, value TEXT NOT NULL)
"""

_FORMAT_2 = """
ALTER TABLE history ADD COLUMN checksum TEXT;
CREATE TABLE history_chain (unchecked_rows INTEGER NOT NULL, last_checksum TEXT NOT NULL);
INSERT INTO history_chain SELECT count(*), '' FROM history
"""

# In a secret benchmark of an earlier format everyone had the same deals: those of the cohort with no name.
_FORMAT_3 = """
CREATE TABLE cohorts (
    seed TEXT NOT NULL, version TEXT NOT NULL, cohort TEXT NOT NULL, PRIMARY KEY (seed, version)
) WITHOUT ROWID;
WITH manifest AS (
    SELECT value FROM meta WHERE key = 'manifest'
    AND json_extract(value, '$.settings.seed') = 'secret'
    AND json_extract(value, '$.settings.format.kind') = 'benchmark'
), versions AS (
    SELECT one.value AS version FROM manifest, json_each(manifest.value, '$.roster') AS one
    UNION SELECT one.value FROM manifest CROSS JOIN matches, json_each(matches.versions) AS one
)
INSERT INTO cohorts SELECT json_extract(value, '$.seed_fingerprint'), version, '' FROM manifest, versions
"""

SCHEMA = Schema(
    application_id=int.from_bytes(b"LADR"),
    migrations=[_FORMAT_1, _FORMAT_2, _FORMAT_3],
    cure="restore a copy, or start again with `ladder run --fresh`",
)


class MatchConditions(Struct, frozen=True, omit_defaults=True):
    """What some matches were played under."""

    game: str
    players: int
    rules: dict[str, Any]
    rules_version: int
    limits: Limits | None
    code: str = ""  # as the game's Origin has it

    @classmethod
    def of(cls, game: AnyGame, rules: dict[str, Any], limits: Limits | None) -> "MatchConditions":
        return cls(game.name, game.players, rules, game.version, limits, origin_of(game).code)

    def game_type(self) -> type[AnyGame]:
        """Raises UsageError unless the game is installed, or someone has named it."""
        return stored_game(self.game, self.code)

    def make_game(self) -> AnyGame:
        return self.game_type()(self.players, self.rules)

    def can_be_replayed(self) -> bool:
        try:
            kind = self.game_type()
        except UsageError:
            return False
        return kind.version == self.rules_version and self.code in ("", origin_of(kind).code)

    def change_from(self, before: "MatchConditions") -> str | None:
        """The first difference, in words."""
        for name in self.__struct_fields__:
            if getattr(self, name) != getattr(before, name):
                return "the game changed" if name == "code" else f"the {name.replace('_', ' ')} changed"
        return None


class Manifest(Struct, frozen=True):
    """The last run. With the `plan` table, it says which matches count."""

    settings: Settings
    conditions: MatchConditions = field(name="terms")
    isolation: Isolation
    seed_fingerprint: str
    planned: int  # the plan table holds fewer until a format that plans from results ends
    lineup: dict[str, str] = field(name="roster")  # the version of each bot that plays
    excluded: tuple[Exclusion, ...]
    excluded_versions: dict[str, str]
    seeding: tuple[str, ...] = ()  # best first, with those that cannot play for now
    is_comparison: bool = False
    is_tuning: bool = False
    stopped: Stopped | None = None  # under `stop: sure`, once it has; `planned` is then what it took
    marks_digest: str = ""  # under `stop: sure`, of the marks that decide when
    is_anonymous: bool = False  # its config has a roster
    passed_over: tuple[str, ...] = ()  # the versions of the bots that are for another game
    earlier_secret: str | None = None  # under a public seed: the fingerprint of the last secret before it
    was_public: bool = False  # under a secret: whether an earlier run had a public seed
    skips_final_test: bool = False  # in a tuning that found the values that the bot had already

    def versions(self) -> dict[str, str]:
        """Of the bots that play, and of the excluded ones that have one."""
        return self.excluded_versions | self.lineup

    def is_unfinished_tuning(self) -> bool:
        """Only the matches of its final test count, and they are planned once that has ended."""
        return self.is_tuning and not (self.planned or self.skips_final_test)

    def secret_fingerprint(self) -> str | None:
        """That of the latest secret that the store was played with."""
        return self.seed_fingerprint if self.settings.seed == "secret" else self.earlier_secret

    def has_had_a_public_seed(self) -> bool:
        return self.was_public or self.settings.seed != "secret"

    def following(self, earlier: "Manifest | None") -> "Manifest":
        """This one, with what the store must remember of the seeds of the run before."""
        if not earlier:
            return self
        if self.settings.seed == "secret":
            return replace(self, was_public=self.was_public or earlier.has_had_a_public_seed())
        return replace(self, earlier_secret=earlier.secret_fingerprint())


class FinishedRun(Struct, frozen=True):
    fingerprint: str  # of all that its standings depend on
    plan: str  # a digest of its ids
    time: str
    matches: int
    lineup: dict[str, str] = field(name="roster")
    standings: tuple[BotRow, ...]
    method: str | None = None  # None from releases that did not keep it
    bracket: Rounds = ()
    # Unset from releases that did not keep them, so that such a run is copied with the same checksum.
    seats: tuple[SeatRow, ...] | UnsetType = UNSET
    stopped: Stopped | UnsetType = UNSET  # only under `stop: sure`


class CachedStandings(Struct, frozen=True, array_like=True):
    """Kept because rating is slow."""

    fingerprint: str  # of all that they depend on
    standings: Standings
