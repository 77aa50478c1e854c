"""The best at each table go on, until one table is left. The rules are in docs/organisers/events.md."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil

from ladder.config.model import Settings
from ladder.core.standings import Rounds, RoundTable
from ladder.formats.base import Batch, Points, Problem, TournamentFormat, points_at

_MAX_PLAY_OFFS = 3


@dataclass
class _Table:
    bots: list[str]  # the better seed first
    lines: list[int]  # of the bracket, rising; those who go on take the first of them
    going_on: int
    points: list[tuple[float, ...]] = field(default_factory=list)  # of its deals, and then of each play-off

    def merit(self, bot: str) -> list[float]:
        """The lower the better. A play-off only parts those who were level before it."""
        return [-points[self.bots.index(bot)] for points in self.points]

    def best_first(self) -> list[str]:
        return sorted(self.bots, key=self.merit)

    def is_decided(self) -> bool:
        last_in, first_out = self.best_first()[self.going_on - 1 : self.going_on + 1]
        return self.merit(last_in) != self.merit(first_out) or len(self.points) > _MAX_PLAY_OFFS


class Knockout(TournamentFormat):
    options = ("seeding", "size", "advance")
    needs_results = True
    is_seeded = True
    has_rounds = True

    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        super().__init__(settings, names)
        self._seeds = {name: seed for seed, name in enumerate(names, 1)}
        self._alive = list(names[: settings.format.size])  # by their lines in the bracket
        self._shapes = list(
            _shapes(len(self._alive), self.players, settings.format.advance or self.players // 2)
        )
        self._deals = self.deals_for(sum(map(len, self._shapes)))
        self._rounds: list[list[_Table]] = []
        self._playing: list[_Table] = []
        self._byes = Counter[str]()

    @classmethod
    def settings_problems(cls, settings: Settings) -> Iterator[Problem]:
        players, size, advance = settings.players, settings.format.size, settings.format.advance
        if size and size < players:
            yield "format.size", f"{size} bots cannot fill {players} seats; give at least {players}"
        if advance and advance >= players:
            yield "format.advance", f"nobody would go out of a table of {players}; give at most {players - 1}"

    def next_batch(self) -> Batch:
        if self._playing:  # the tables that are tied
            deals = ceil(self._deals / 2)
            self.total += len(self._playing) * deals * self.players
        elif len(self._rounds) < len(self._shapes):
            deals, self._playing = self._deals, self._seat(self._shapes[len(self._rounds)])
            self._rounds.append(self._playing)
            self.stage = f"knockout round {len(self._rounds)}"
        return [(tuple(sorted(table.bots)), deals) for table in self._playing]

    def _seat(self, shape: list[int]) -> list[_Table]:
        """Byes go to the top lines that have had fewest. The rest are dealt to the tables back and forth."""
        count = len(shape)
        by_claim = sorted(range(len(self._alive)), key=lambda line: self._byes[self._alive[line]])
        resting = len(self._alive) - count * self.players
        self._byes.update(self._alive[line] for line in by_claim[:resting])
        playing = sorted(by_claim[resting:])
        tables = []
        for number, going_on in enumerate(shape):
            places = (count - 1 - number if row % 2 else number for row in range(self.players))
            lines = [playing[row * count + place] for row, place in enumerate(places)]
            bots = sorted((self._alive[line] for line in lines), key=self._seeds.__getitem__)
            tables.append(_Table(bots, lines, going_on))
        return tables

    def take_points(self, points: Points) -> None:
        for table in self._playing:
            table.points.append(points_at(table.bots, points))
        self._playing = [table for table in self._playing if not table.is_decided()]
        if not self._playing:
            by_line = dict(enumerate(self._alive))
            for table in self._rounds[-1]:
                by_line.update(zip(table.lines, table.best_first()))
                for line in table.lines[table.going_on :]:
                    del by_line[line]
            self._alive = list(by_line.values())

    def rounds(self, unfinished: Points) -> Rounds:
        return tuple(tuple(self._shown(table, unfinished) for table in tables) for tables in self._rounds)

    def _shown(self, table: _Table, unfinished: Points) -> RoundTable:
        is_decided = table.is_decided()
        points, *play_offs = (
            table.points if is_decided else [*table.points, points_at(table.bots, unfinished)]
        )
        return RoundTable(
            bots=tuple(table.bots),
            points=points,
            seeds=tuple(self._seeds[bot] for bot in table.bots),
            play_off=tuple(map(sum, zip(*play_offs))) if any(map(any, play_offs)) else None,
            through=tuple(table.best_first()[: table.going_on]) if is_decided else (),
        )

    def placings(self) -> dict[str, int]:
        """By the round in which a bot went out, and then by how many at its table went out behind it."""
        playing = set(self.names[: self.settings.format.size])
        keys = {
            name: (-len(self._shapes), 0) if name in playing else (1, seed)
            for name, seed in self._seeds.items()
        }
        for number, tables in enumerate(self._rounds):
            for table in filter(_Table.is_decided, tables):
                out = table.best_first()[table.going_on :]
                for bot in out:
                    keys[bot] = -number, -sum(table.merit(other) > table.merit(bot) for other in out)
        ordered = sorted(keys.values())
        return {name: 1 + bisect_left(ordered, key) for name, key in keys.items()}


def _shapes(bots: int, players: int, advance: int) -> Iterator[list[int]]:
    """For each round, how many go on from each of its tables.

    Working back from the final gives the largest field that each round can take: 4, 8, 16 for four players.
    A round has just the tables that bring the field down to the next of those, so that 9 bots
    give [3], then [2, 2], then [1].
    """
    full_sizes = [players]
    while full_sizes[-1] < bots:
        full_sizes.append(full_sizes[-1] + full_sizes[-1] // advance * (players - advance))
    while bots > players:
        too_many = bots - max(size for size in full_sizes if size < bots)
        shape = [advance] * min(ceil(too_many / (players - advance)), bots // players)
        shape[0] += max(0, len(shape) * (players - advance) - too_many)
        yield shape
        bots -= len(shape) * players - sum(shape)
    yield [1]
