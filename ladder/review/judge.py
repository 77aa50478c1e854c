"""The bot that `--with` names. It is admitted and isolated as an entrant is."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from msgspec.structs import astuple, replace

from ladder.config.model import Config
from ladder.core.errors import LadderError, RunError, UsageError
from ladder.core.escaping import quoted_lines
from ladder.core.limits import Limits
from ladder.core.progress import ProgressListener
from ladder.core.records import Record
from ladder.entrants.admission import Entrants
from ladder.entrants.bot_argument import find_bot
from ladder.entrants.find import Entry, find_entries
from ladder.entrants.set_up import in_own_processes, load_bots, load_bots_in_workers
from ladder.games.contract import AnyGame
from ladder.play.jobs import Executor, ValuesJob, ValuesResult
from ladder.review.losses import JudgedMove, NoReview, Reviewed, judged, score_lines
from ladder.runtime.connection import BotConnection
from ladder.runtime.settings import BotSnapshot
from ladder.store.schema import MatchConditions

_SECONDS_FOR_A_MOVE = 10.0

_MOST_REVIEWS_KEPT = 200


class Judge:
    def __init__(self, snapshot: BotSnapshot, game: AnyGame, executor: Executor) -> None:
        self.name, self._snapshot, self._game, self._executor = snapshot.name, snapshot, game, executor

    def review(
        self, matches: Sequence[tuple[Record, Sequence[int]]], progress: ProgressListener
    ) -> dict[str, list[JudgedMove]]:
        """By match, the moves of the seats that are given with it. A fault of the judge's is a RunError."""
        moves = {}
        jobs = (ValuesJob((self._snapshot,), record, tuple(seats)) for record, seats in matches)
        with progress.step("matches reviewed"):
            for results in self._executor.run(jobs):
                for result in results:
                    assert isinstance(result, ValuesResult)
                    if result.failure:
                        failure = f"{self.name}'s move_values failed {result.failure}"
                        raise RunError(failure, *quoted_lines(result.detail))
                    moves[result.match] = [judged(*astuple(move)) for move in result.moves]
                progress.update(len(moves), len(matches))
        return moves

    def score_lines(
        self, matches: Iterable[tuple[Record, MatchConditions]], progress: ProgressListener
    ) -> dict[str, Reviewed]:
        """By match. It judges only those that were played under its rules."""
        records = []
        reviews: dict[str, Reviewed] = {}
        for record, conditions in matches:
            if self._knows(conditions):
                records.append(record)
            else:
                reviews[record.id] = NoReview("it was played under other rules than the present ones")
        moves = self.review([(record, range(len(record.bots))) for record in records], progress)
        return reviews | {record.id: score_lines(self.name, record, moves[record.id]) for record in records}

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
def judge_in_workers(bot: str, config: Config, progress: ProgressListener) -> Iterator[Judge]:
    """Load a judge for many matches. `bot` is the argument of `--with`."""
    entry, config = _find_judge(bot, config)
    with load_bots_in_workers([entry], config, progress, raise_for_named=False) as bots:
        yield Judge(_admitted(entry, bots.entrants), bots.runtime.make_game(), bots.executor)


@contextmanager
def _judge_in_this_thread(bot: str, config: Config, progress: ProgressListener) -> Iterator[Judge]:
    entry, config = _find_judge(bot, config)
    with load_bots([entry], config, progress, raise_for_named=False) as bots:
        yield Judge(_admitted(entry, bots.entrants), bots.runtime.make_game(), bots.executor)


@contextmanager
def judge_for_hints(
    bot: str, config: Config, seat: int, progress: ProgressListener
) -> Iterator[BotConnection]:
    entry, config = _find_judge(bot, config)
    with load_bots([entry], config, progress, raise_for_named=False) as bots:
        yield bots.executor.job_runner.pool.connection(_admitted(entry, bots.entrants), seat)


def _find_judge(bot: str, config: Config) -> tuple[Entry, Config]:
    """A judge is no entrant, so it comes with a config whose limits are easy."""
    try:
        entry = find_bot(bot, find_entries(config).entries)
    except UsageError as error:
        raise UsageError(*(f"--with: {line}" for line in error.args)) from None
    own, usual = config.settings.limits, Limits()
    limits = replace(
        own,
        move=max(own.move, _SECONDS_FOR_A_MOVE),
        match=None,
        load=max(own.load, usual.load),
        memory=max(own.memory, usual.memory),
    )
    return replace(entry, limits={}), in_own_processes(config).with_settings(limits=limits, trials=0)


def _admitted(entry: Entry, entrants: Entrants) -> BotSnapshot:
    for refusal in entrants.refused:
        logged = [line for one in entrants.log_entries for line in quoted_lines(one.text)]
        raise UsageError(f"--with: {entry.name} cannot judge: {refusal.reason}", *logged)
    if not entrants.info[entry.name].gives_values:
        cure = "name a Python bot that defines it, as thieves_solver and sticky_net do"
        raise UsageError(f"--with: {entry.name} has no move_values(view); {cure}")
    return entrants.admitted[entry.name]


class BackgroundJudge:
    """Reviews each replay as a server is asked for it.

    It is unsafe to fork workers beside a server's threads, and a bot's process ends with the thread that
    started it. So one thread does all the work.
    """

    def __init__(self, bot: str, config: Config, organiser: ProgressListener) -> None:
        self._organiser, self._thread, self._open = organiser, ThreadPoolExecutor(1), ExitStack()
        self._kept: dict[str, Reviewed] = {}
        loading = _judge_in_this_thread(bot, config, organiser)
        self._judge = self._thread.submit(self._open.enter_context, loading).result()

    def of(self, record: Record, conditions: MatchConditions) -> Reviewed:
        """A failure is not kept, so the judge tries again when the page is next opened."""
        return self._kept.get(record.id) or self._thread.submit(self._review, record, conditions).result()

    def close(self) -> None:
        self._thread.submit(self._open.close)
        self._thread.shutdown()

    def _review(self, record: Record, conditions: MatchConditions) -> Reviewed:
        try:
            self._kept |= self._judge.score_lines([(record, conditions)], ProgressListener())
        except LadderError as error:
            self._organiser.warn_of(error)
            return NoReview(f"{self._judge.name} failed while judging it")
        if len(self._kept) > _MOST_REVIEWS_KEPT:
            del self._kept[next(iter(self._kept))]
        return self._kept[record.id]
