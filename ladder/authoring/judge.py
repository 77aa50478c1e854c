"""The bot that `--with` names. It is admitted and isolated as an entrant is."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from msgspec.structs import replace

from ladder.analysis.score_lines import ScoreLines, score_lines
from ladder.authoring.load_bots import for_author, load_bots
from ladder.config.model import Config
from ladder.core.errors import RunError, UsageError
from ladder.core.limits import Limits
from ladder.core.progress import ProgressListener
from ladder.core.records import Record
from ladder.core.review import JudgedMove
from ladder.entrants.admission import Entrants, admit
from ladder.entrants.find import Entry
from ladder.entrants.work_folders import temporary_work_folders
from ladder.games.contract import AnyGame
from ladder.play.job_runner import InlineExecutor
from ladder.play.jobs import Executor, ReviewJob, ReviewResult
from ladder.play.local_workers import LocalExecutor
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.connection import BotConnection
from ladder.runtime.isolation import choose_runtime
from ladder.store.schema import MatchConditions

_SECONDS_FOR_A_MOVE = 10.0


class Judge:
    def __init__(self, snapshot: BotSnapshot, game: AnyGame, executor: Executor) -> None:
        self.name, self._snapshot, self._game, self._executor = snapshot.name, snapshot, game, executor

    def review(
        self, matches: Sequence[tuple[Record, Sequence[int]]], progress: ProgressListener
    ) -> dict[str, list[JudgedMove]]:
        """By match, the moves of the seats that are given with it. A fault of the judge's is a RunError."""
        moves = {}
        jobs = (ReviewJob((self._snapshot,), record, tuple(seats)) for record, seats in matches)
        with progress.step("matches reviewed"):
            for results in self._executor.run(jobs):
                for result in results:
                    assert isinstance(result, ReviewResult)
                    if result.failure:
                        failure = f"{self.name}'s move_values failed {result.failure}"
                        raise RunError(failure, *result.detail.splitlines())
                    moves[result.match] = result.moves
                progress.update(len(moves), len(matches))
        return moves

    def score_lines(
        self, matches: Iterable[tuple[Record, MatchConditions]], progress: ProgressListener
    ) -> dict[str, ScoreLines]:
        """By match, for those that were played under its rules."""
        records = [record for record, conditions in matches if self._knows(conditions)]
        moves = self.review([(record, range(len(record.bots))) for record in records], progress)
        return {record.id: score_lines(self.name, record, moves[record.id]) for record in records}

    def _knows(self, conditions: MatchConditions) -> bool:
        if not conditions.can_be_replayed():
            return False
        game = conditions.make_game()
        return (game.name, game.players, game.rules) == (
            self._game.name,
            self._game.players,
            self._game.rules,
        )


@contextmanager
def judge_in_workers(entry: Entry, config: Config, progress: ProgressListener) -> Iterator[Judge]:
    """For many matches."""
    entry, config = _with_easy_limits(entry, config)
    runtime = choose_runtime(config)
    with temporary_work_folders() as work, closing(LocalExecutor(runtime, config.workers)) as executor:
        entrants = admit([entry], config, runtime, executor, work, progress, raise_for_named=False)
        yield Judge(_admitted(entry, entrants), runtime.make_game(), executor)


@contextmanager
def judge_in_this_thread(entry: Entry, config: Config, progress: ProgressListener) -> Iterator[Judge]:
    """For a server, whose threads make it unsafe to fork workers."""
    entry, config = _with_easy_limits(entry, config)
    with load_bots([entry], config, progress, raise_for_named=False) as (_, entrants, job_runner):
        yield Judge(_admitted(entry, entrants), job_runner.game, InlineExecutor(job_runner))


@contextmanager
def judge_for_hints(
    entry: Entry, config: Config, seat: int, progress: ProgressListener
) -> Iterator[BotConnection]:
    entry, config = _with_easy_limits(entry, config)
    with load_bots([entry], config, progress, raise_for_named=False) as (_, entrants, job_runner):
        yield job_runner.pool.connection(_admitted(entry, entrants), seat)


def _with_easy_limits(entry: Entry, config: Config) -> tuple[Entry, Config]:
    """A judge is no entrant, so a ladder's tight limits do not bind it."""
    own, usual = config.settings.limits, Limits()
    limits = replace(
        own,
        move=max(own.move, _SECONDS_FOR_A_MOVE),
        match=None,
        load=max(own.load, usual.load),
        memory=max(own.memory, usual.memory),
    )
    settings = replace(for_author(config).settings, limits=limits, trials=0)
    return replace(entry, limits={}), replace(config, settings=settings)


def _admitted(entry: Entry, entrants: Entrants) -> BotSnapshot:
    for refusal in entrants.refused:
        logged = [line for one in entrants.log_entries for line in one.text.splitlines()]
        raise UsageError(f"--with: {entry.name} cannot judge: {refusal.reason}", *logged)
    if entry.name not in entrants.judges:
        cure = "name a Python bot that defines it, as thieves_solver and sticky_net do"
        raise UsageError(f"--with: {entry.name} has no move_values(view); {cure}")
    return entrants.admitted[entry.name]
