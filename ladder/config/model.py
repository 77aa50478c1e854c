"""A config once it has been read. The annotations are also the schema that it is read by."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from ladder.core.hashing import digest, hashed_form
from ladder.core.limits import MAX_BOT_BYTES, MAX_BOTS, MAX_MATCHES, MB, Limits
from ladder.games.contract import AnyGame
from ladder.games.registry import Origin, game_from

Name = Annotated[str, Meta(min_length=1, max_length=200)]
MatchCount = Annotated[int, Meta(ge=1, le=MAX_MATCHES)]
Share = Annotated[float, Meta(ge=0, le=1, extra={"unit": "share"})]
Payoff = Annotated[float, Meta(ge=-1e15, le=1e15, extra={"unit": "payoff"})]
FormatKind = Literal["round-robin", "gauntlet", "benchmark", "swiss", "adaptive", "knockout", "self-play"]
_USUAL_TOLERANCE = 0.02  # of full marks
NO_FILE = "the config"  # what messages call one that was given as a dict


class Format(Struct, frozen=True):
    always_hashed = ("kind", "tables_per_bot", "challengers", "rounds")

    kind: FormatKind = "round-robin"
    tables_per_bot: MatchCount | None = None
    challengers: tuple[Name, ...] = ()
    rounds: Annotated[int, Meta(ge=1, le=1000)] | None = None
    seeding: str | None = None  # only its last part; `Config.seeding` has the path
    size: Annotated[int, Meta(ge=2, le=MAX_BOTS)] | None = None
    advance: Annotated[int, Meta(ge=1)] | None = None
    baselines: tuple[Name, ...] = ()


class Rating(Struct, frozen=True):
    always_hashed = ("method", "mu", "sigma", "beta", "tau", "draw_probability")

    method: Literal["auto", "trueskill", "batch", "payoff"] = "auto"
    mu: Annotated[float, Meta(ge=-1e6, le=1e6)] = 25.0
    sigma: Annotated[float, Meta(ge=1e-3, le=1e6)] = 25 / 3
    beta: Annotated[float, Meta(ge=1e-3, le=1e6)] = 25 / 6
    tau: Annotated[float, Meta(ge=0, le=1e6)] = 0.0
    draw_probability: Annotated[float, Meta(ge=0, lt=1)] | None = None
    anchor: Annotated[dict[Name, Annotated[float, Meta(ge=-1e6, le=1e6)]], Meta(max_length=1)] = {}
    payoff_range: tuple[Payoff, Payoff] | None = None

    @property
    def is_by_payoff(self) -> bool:
        return self.method == "payoff"

    def settled(self, is_whole_round_robin: bool) -> "Rating":
        """With a method in place of `auto`. TrueSkill's single pass misleads unless all bots meet alike."""
        if self.method != "auto":
            return self
        lets_skills_drift = self.tau > 0  # which the batch fit cannot
        return replace(self, method="trueskill" if is_whole_round_robin or lets_skills_drift else "batch")


class Mark(Struct, frozen=True):
    """Points for reaching a score against a baseline. With a `start`, they rise evenly from there."""

    against: Name
    score: Payoff
    points: Annotated[float, Meta(ge=0, le=1e6)]
    start: Payoff | None = field(default=None, name="from")

    def points_for(self, score: float) -> float:
        if score >= self.score or self.start is None:
            return self.points if score >= self.score else 0.0
        return round(self.points * max(0.0, score - self.start) / (self.score - self.start), 2)


class ShareMark(Mark, frozen=True):
    """As it is read for a ladder of ranks, where a score is a share."""

    score: Share
    points: Annotated[float, Meta(ge=0, le=1e6)]
    start: Share | None = field(default=None, name="from")


class Stop(Struct, frozen=True):
    """When a run ends: once all its deals are played, or as soon as its result is sure."""

    when: Literal["done", "sure"] = "done"
    tolerance: Annotated[float, Meta(ge=0, le=1e6)] | None = None  # in points

    @property
    def is_early(self) -> bool:
        return self.when == "sure"

    def tolerance_for(self, marks: Sequence[Mark]) -> float:
        """By how many points a mark may be off, and still be sure."""
        usual = _USUAL_TOLERANCE * sum(mark.points for mark in marks)
        return usual if self.tolerance is None else self.tolerance


class Settings(Struct, frozen=True):
    """The keys that name no file, and so may be published with the results."""

    name: Name = "ladder"
    game: str = ""
    players: int = 2
    rules: dict[str, Any] = {}
    format: Format = Format()
    matches: MatchCount = 1000
    deals: MatchCount | None = None
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | Literal["secret"] = "secret"
    limits: Limits = Limits()
    trials: Annotated[int, Meta(ge=0, le=1000)] = 3
    isolation: Literal["auto", "best", "sandbox", "process", "none"] = "auto"
    rating: Rating = Rating()
    stop: Stop = Stop()


class Late(Struct, frozen=True):
    """What late work costs, and how late it may be."""

    per_day: Share = 0.0
    at_most: Annotated[float, Meta(ge=0, le=1e9, extra={"unit": "seconds"})] | None = None


class Host(Struct, frozen=True):
    """How `ladder host` takes entrants and their uploads."""

    url: Annotated[str, Meta(max_length=300)] | None = None  # as the entrants' browsers have it
    join: bool = False
    most_entrants: Annotated[int, Meta(ge=1, le=MAX_BOTS)] = 300  # beyond which nobody can join
    uploads_per_day: Annotated[int, Meta(ge=1, le=10_000)] = 20
    upload_size: Annotated[int, Meta(ge=1024, le=MAX_BOT_BYTES, extra={"unit": "bytes"})] = 20 * MB
    total_size: Annotated[int, Meta(ge=1024, le=2**50, extra={"unit": "bytes"})] = 500 * MB  # for an entrant


class BotSpec(Struct, frozen=True):
    """One item under `bots`, as it was written. Its paths are relative to the config's folder."""

    where: str  # its place in the config, for messages
    path: Path  # a file, a folder or a glob
    name: str | None = None
    params: dict[str, Any] = {}
    grid: dict[str, list[Any]] = {}
    limits: dict[str, Any] = {}  # those that it has in place of the config's


class Config(Struct, frozen=True):
    settings: Settings
    game: Origin
    source: str  # the config's own name, for messages
    folder: Path
    output: Path
    workers: int | None  # None for every usable CPU
    bots: tuple[BotSpec, ...]
    exclude: tuple[str, ...]
    toolchains: tuple[Path, ...]
    seeding: Path | None  # a WHERE
    roster: Path | None  # private, so it need not be there for a run
    marks: tuple[Mark, ...]
    deadline: datetime | None
    late: Late
    adjustments: Path | None  # private, like the roster
    host: Host
    rule_files: tuple[Path, ...]  # such as a card set, or the game itself
    places: dict[str, str]  # where keys such as `deals` and `format.rounds` were written

    @property
    def file(self) -> Path | None:
        """None for a config that was given as a dict."""
        return None if self.source == NO_FILE else Path(self.source)

    @property
    def marks_to_settle(self) -> tuple[Mark, ...]:
        """The marks, if they decide when to stop."""
        return self.marks if self.settings.stop.is_early else ()

    @property
    def marks_digest(self) -> str:
        """Enough to tell that `marks_to_settle` have changed, for a store that may be published."""
        return digest(hashed_form(self.marks_to_settle)) if self.marks_to_settle else ""

    def make_game(self) -> AnyGame:
        return game_from(self.game)(self.settings.players, self.settings.rules)

    def with_settings(self, **changes: Any) -> "Config":
        return replace(self, settings=replace(self.settings, **changes))

    def where(self, key: str) -> str:
        """The line of a key, or else of the key above it, for messages."""
        return self.places.get(key) or self.places.get(key.partition(".")[0], self.source)
