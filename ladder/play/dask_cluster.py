"""Play on a Dask cluster. Its workers need this package, and get the bots with the work."""

import logging
import tempfile
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from itertools import chain
from pathlib import Path
from time import monotonic, sleep
from typing import Any

import msgspec
from msgspec.structs import replace

import ladder
from ladder.core.errors import RunError, UsageError
from ladder.play.job_runner import JobRunner
from ladder.play.jobs import Executor, Job, Result
from ladder.runtime import machine
from ladder.runtime.bot_files import Files, read_files, write_files
from ladder.runtime.bot_snapshot import BotSnapshot
from ladder.runtime.settings import RuntimeSettings

# A task hands back what it has after this long, so that a dead worker or a stop loses little.
_TASK_SECONDS = 3.0
_MAX_JOBS = 64
_TICK = 0.05
_EMPTY_CLUSTER_SECONDS = 120
_inline_bots = threading.Lock()  # they share the process's modules and output


class _Task(msgspec.Struct):
    ladder_version: str
    runtime: RuntimeSettings
    jobs: list[Job]
    files: dict[str, Files]  # by each program's root on the runner's machine


def _perform(order: bytes) -> bytes:
    """Runs on a Dask worker, and leaves nothing there. Gives the results of each job that it began."""
    task = msgspec.msgpack.decode(order, type=_Task)
    if task.ladder_version != ladder.__version__:
        raise RunError(f"a Dask worker has ladder {ladder.__version__}; install {task.ladder_version} there")
    if task.runtime.isolation == "sandbox" and not all(found.holds for found in machine.sandbox_findings()):
        raise RunError("a Dask worker has no sandbox; run `ladder doctor` there, or set `isolation: process`")
    turn = _inline_bots if task.runtime.isolation == "none" else nullcontext()
    with (
        turn,
        tempfile.TemporaryDirectory(prefix="ladder-") as folder,
        closing(JobRunner(task.runtime)) as job_runner,
    ):
        roots = {root: Path(folder, str(number)) for number, root in enumerate(task.files)}
        for root, files in task.files.items():
            write_files(roots[root], files)
        deadline = monotonic() + _TASK_SECONDS
        done: list[list[Result]] = []
        for job in task.jobs:
            done.append([])
            snapshots = tuple(_moved(snapshot, roots[snapshot.root]) for snapshot in job.snapshots)
            with closing(job_runner.run(replace(job, snapshots=snapshots))) as results:
                for result in results:
                    done[-1].append(result)
                    if monotonic() > deadline:
                        return msgspec.msgpack.encode(done)
        return msgspec.msgpack.encode(done)


def _moved(snapshot: BotSnapshot, root: Path) -> BotSnapshot:
    return replace(
        snapshot, root=str(root), command=snapshot.command and replace(snapshot.command, stamps=None)
    )


class DaskExecutor(Executor):
    def __init__(self, runtime: RuntimeSettings, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UsageError(
                "--dask needs the dask extra; in ladder's folder: pip install '.[dask]'"
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its failures reach the user as ours
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise RunError(f"no Dask scheduler answers at {address} ({error}); check the address") from None
        self._runtime = runtime
        self._jobs_a_task = 1
        self._count_workers()

    def _count_workers(self) -> int:
        threads: int = sum(self._client.nthreads().values())
        self.workers, self._counted_at = max(threads, 1), monotonic()
        return threads

    def run(self, jobs: Iterable[Job]) -> Iterator[list[Result]]:
        fresh, unfinished = iter(jobs), deque[Job]()
        flying: dict[Any, list[Job]] = {}
        staffed_at = monotonic()
        while True:
            while len(flying) <= self.workers and (bundle := self._bundle(unfinished, fresh)):
                flying[self._submit(bundle)] = bundle
            if not flying:
                return
            landed = [future for future in flying if future.done()]
            yield list(chain.from_iterable(self._land(one, flying.pop(one), unfinished) for one in landed))
            if not landed:
                sleep(_TICK)
            if monotonic() - self._counted_at > 2 and self._guarded(self._count_workers):
                staffed_at = monotonic()
            if monotonic() - staffed_at > _EMPTY_CLUSTER_SECONDS:
                raise RunError("the Dask scheduler has no workers; start some, and run again to go on")

    def _bundle(self, unfinished: deque[Job], fresh: Iterator[Job]) -> list[Job]:
        bundle: list[Job] = []
        while len(bundle) < self._jobs_a_task:
            if not (job := unfinished.popleft() if unfinished else next(fresh, None)):
                break
            bundle.append(job)
        return bundle

    def _submit(self, bundle: list[Job]) -> Any:
        roots = {snapshot.root for job in bundle for snapshot in job.snapshots}
        files = {root: read_files(Path(root), [Path(root)], follow_links=False) for root in roots}
        order = msgspec.msgpack.encode(_Task(ladder.__version__, self._runtime, bundle, files))
        return self._guarded(lambda: self._client.submit(_perform, order, pure=False))

    def _land(self, future: Any, bundle: list[Job], unfinished: deque[Job]) -> Iterator[Result]:
        done = msgspec.msgpack.decode(self._guarded(future.result), type=list[list[Result]])
        counts = [len(results) for results in done] + [0] * (len(bundle) - len(done))
        left = [rest for job, count in zip(bundle, counts) if (rest := job.after(count))]
        unfinished.extend(left)
        self._jobs_a_task = len(done) if left else min(_MAX_JOBS, self._jobs_a_task * 2)
        return chain.from_iterable(done)

    @staticmethod
    def _guarded(call: Any) -> Any:
        try:
            return call()
        except RunError:
            raise
        except Exception as error:
            cure = "see that every worker has ladder and the game installed, and run again to go on"
            raise RunError(f"the Dask cluster failed ({error!r}); {cure}") from None

    def close(self) -> None:
        self._client.close()
