"""Play on a Dask cluster. Its workers need this package, and get the bots with the work."""

import logging
import secrets
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import msgspec

import ladder
from ladder.core.errors import RunError, UsageError
from ladder.games.own_game import read_file, with_its_name
from ladder.play.dask_task import Answer, Task, end_run, run_task
from ladder.play.jobs import Executor, Job, JobResult, JobSource, unreadable_result
from ladder.runtime.bot_files import BotFile, read_files
from ladder.runtime.room import Sharing
from ladder.runtime.settings import RuntimeSettings

_TICK = 0.1
_RECOUNT_SECONDS = 2
_CONNECT_SECONDS = 10
_ANSWER_SECONDS = 60
_FETCH_SECONDS = 15
_EMPTY_CLUSTER_SECONDS = 120
_MOST_WIPEOUTS = 3  # in a row, since the work itself may be what kills the workers


class _Thread(NamedTuple):
    """It has one task at a time, and keeps its own bots warm."""

    worker: str
    number: int


class DaskExecutor(Executor):
    def __init__(self, runtime: RuntimeSettings, address: str) -> None:
        try:
            from distributed import Client  # noqa: PLC0415 (an extra)
        except ImportError:
            raise UsageError(
                "--dask needs the dask extra; in ladder's folder: pip install '.[dask]'"
            ) from None
        for name in ("distributed", "distributed.client"):  # its failures reach the user as ours
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise RunError(f"no Dask scheduler answers at {address} ({error}); check the address") from None
        self._runtime, self._address = runtime, address
        self._run = secrets.token_hex(8)
        self._has_files = defaultdict[str, set[str]](set)  # by worker, the bots' roots
        self._kept: dict[_Thread, Sequence[str]] = {}
        self._running: dict[_Thread, tuple[Job, Any]] = {}
        self._has_news = threading.Event()
        self._seemed_stranded: set[str] = set()  # the tasks' keys, at the last recount
        self._unclaimed = deque[Job]()  # for want of a worker
        self._wipeouts = 0  # the times that every worker died, since the last result
        self._had_workers_at = monotonic()
        self._count_threads()

    def _count_threads(self) -> None:
        with self._explained():
            by_worker: dict[str, int] = self._client.nthreads(callback_timeout=_ANSWER_SECONDS)
        by_host = Counter[str]()
        for worker, threads in by_worker.items():
            by_host[_host(worker)] += threads
        self._threads = {
            _Thread(worker, number): Sharing(on_machine=by_host[_host(worker)], in_process=threads)
            for worker, threads in by_worker.items()
            for number in range(threads)
        }
        self.workers, self._counted_at = max(len(self._threads), 1), monotonic()
        if self._threads:
            self._had_workers_at = self._counted_at
        elif self._counted_at - self._had_workers_at > _EMPTY_CLUSTER_SECONDS:
            raise RunError("the Dask scheduler has no workers; start some, and run again to go on")

    def run_from(self, source: JobSource) -> Iterator[list[JobResult]]:
        self._hand_out(source)
        while self._running or self._unclaimed:
            results: list[JobResult] = []
            self._has_news.clear()
            if done := next((thread for thread, (_, one) in self._running.items() if one.done()), None):
                results = self._collect(done)
            else:
                self._has_news.wait(_TICK)
            self._hand_out(source)
            yield results

    def _hand_out(self, source: JobSource) -> None:
        if monotonic() - self._counted_at > _RECOUNT_SECONDS:
            self._count_threads()
            self._take_back_stranded_jobs()
        for thread in self._threads.keys() - self._running.keys():
            if job := self._unclaimed.popleft() if self._unclaimed else source(self._kept.get(thread, ())):
                self._submit(job, thread)
        if not (self._threads or self._unclaimed) and (job := source(())):
            self._unclaimed.append(job)

    def _take_back_stranded_jobs(self) -> None:
        """Dask moves a dead worker's task only to a worker that is there at the time, and to no later one."""
        if not (orphaned := self._running.keys() - self._threads.keys()):
            return
        futures = {thread: self._running[thread][1] for thread in orphaned}
        with self._explained():
            moved = {key for keys in self._client.processing().values() for key in keys}
            moved |= {key for key, where in self._client.who_has([*futures.values()]).items() if where}
            idle = {one.key for one in futures.values() if not (one.key in moved or one.done())}
            # It must seem so twice, or a task that is only on its way could show a bot its deals again.
            twice, self._seemed_stranded = idle & self._seemed_stranded, idle
            stranded = [thread for thread, one in futures.items() if one.key in twice]
            self._client.cancel([futures[thread] for thread in stranded])
        self._unclaimed.extend(self._running.pop(thread)[0] for thread in stranded)
        self._wipeouts += bool(stranded)
        if self._wipeouts > _MOST_WIPEOUTS:
            raise RunError("the Dask workers keep dying; see their logs for why, and run again to go on")

    def _submit(self, job: Job, thread: _Thread) -> None:
        roots = {snapshot.root for snapshot in job.snapshots} - self._has_files[thread.worker]
        files = {root: read_files(Path(root), [Path(root)], follow_links=False) for root in roots}
        if (origin := self._runtime.origin) and origin.path and not self._has_files[thread.worker]:
            own = with_its_name(origin.path).items()
            files[origin.source] = {name: BotFile(*read_file(file)) for name, file in own}
        task = Task(self._run, self._runtime, self._threads[thread], thread.number, job, files)
        order = msgspec.msgpack.encode(task)
        where = {"workers": [thread.worker], "allow_other_workers": True}  # another only if that one dies
        with self._explained():
            future = self._client.submit(run_task, ladder.__version__, order, pure=False, **where)
            future.add_done_callback(lambda _: self._has_news.set())
        self._running[thread] = job, future

    def _collect(self, thread: _Thread) -> list[JobResult]:
        job, future = self._running[thread]
        with self._explained():
            try:
                sent = future.result(_FETCH_SECONDS)
            except TimeoutError:
                if future.status == "error":  # the task itself raised this
                    raise
                return []  # its worker may have died with the answer, so that it is played again
        del self._running[thread]
        try:
            answer = msgspec.msgpack.decode(sent, type=Answer)
        except msgspec.DecodeError as error:
            raise unreadable_result(self._runtime.game, error) from None
        if answer.results:
            self._wipeouts = 0
            self._has_files[thread.worker].update(snapshot.root for snapshot in job.snapshots)
        else:
            self._has_files[thread.worker].clear()
        self._kept[thread] = answer.kept
        if rest := job.after(len(answer.results)):
            if thread in self._threads:
                self._submit(rest, thread)
            else:
                self._unclaimed.append(rest)
        return answer.results

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except RunError:
            raise
        except Exception as error:
            if not self._is_connected():
                cure = "start it again or mend the network, and run again to go on"
                raise RunError(f"the Dask scheduler at {self._address} was lost; {cure}") from None
            cure = "see that every worker has the runner's copy of ladder and the game, and run again"
            raise RunError(f"the Dask cluster failed ({error!r}); {cure}") from None

    def _is_connected(self) -> bool:
        with suppress(Exception):
            if self._client.status == "running":
                self._client.nthreads(callback_timeout=_CONNECT_SECONDS)
                return True
        return False

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(Exception):  # a worker that misses this tidies up by itself later
                self._client.run(end_run, self._run, on_error="ignore", callback_timeout=_CONNECT_SECONDS)
        self._client.close()


def _host(worker: str) -> str:
    return worker.rpartition(":")[0]
