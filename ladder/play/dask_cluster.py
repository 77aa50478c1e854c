"""Play on a Dask cluster. Its workers need this package, and get the bots with the work."""

import logging
import re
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
    files: dict[str, Files]  # by each snapshot's root on the runner's machine


def _run_task(order: bytes) -> bytes:
    """Runs on a Dask worker, and leaves only builds there. Gives the results of each job that it began."""
    task = msgspec.msgpack.decode(order, type=_Task)
    if task.ladder_version != ladder.__version__:
        versions = f"ladder {ladder.__version__}, not {task.ladder_version}"
        raise RunError(f"a Dask worker has {versions}; install the runner's copy there")
    if task.runtime.isolation == "sandbox" and not all(found.holds for found in machine.sandbox_findings()):
        raise RunError("a Dask worker has no sandbox; run `ladder doctor` there, or set `isolation: process`")
    if task.runtime.isolation != "none" and (why := machine.memory_shortfall(task.runtime.limits.memory)):
        raise RunError(f"on a Dask worker, {why}")
    lock = _inline_bots if task.runtime.isolation == "none" else nullcontext()
    with (
        lock,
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
    """To this machine, where a command's original files are out of reach."""
    command = replace(snapshot.command, stamps=None) if snapshot.command else None
    build = snapshot.build
    if build:
        build = replace(build, kept_in=str(_builds_folder() / re.split(r"[\\/]", build.kept_in)[-1]))
    return replace(snapshot, root=str(root), command=command, build=build)


def _builds_folder() -> Path:
    """In the worker's own scratch folder, which Dask removes with the worker."""
    from distributed import get_worker  # noqa: PLC0415 (an extra)

    return Path(get_worker().local_directory, "ladder-builds").absolute()


class DaskExecutor(Executor):
    def __init__(self, runtime: RuntimeSettings, address: str) -> None:
        try:
            from distributed import Client  # noqa: PLC0415 (an extra)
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
        self._jobs_per_task = 1
        self._count_workers()

    def _count_workers(self) -> int:
        threads: int = sum(self._client.nthreads().values())
        self.workers, self._counted_at = max(threads, 1), monotonic()
        return threads

    def run(self, jobs: Iterable[Job]) -> Iterator[list[Result]]:
        fresh, unfinished = iter(jobs), deque[Job]()
        running: dict[Any, list[Job]] = {}
        had_workers_at = monotonic()
        while True:
            while len(running) <= self.workers and (bundle := self._bundle(unfinished, fresh)):
                running[self._submit(bundle)] = bundle
            if not running:
                return
            finished = [future for future in running if future.done()]
            results: list[Result] = []
            for future in finished:
                results += self._collect(future, running.pop(future), unfinished)
            yield results
            if not finished:
                sleep(_TICK)
            if monotonic() - self._counted_at > 2 and self._call_cluster(self._count_workers):
                had_workers_at = monotonic()
            if monotonic() - had_workers_at > _EMPTY_CLUSTER_SECONDS:
                raise RunError("the Dask scheduler has no workers; start some, and run again to go on")

    def _bundle(self, unfinished: deque[Job], fresh: Iterator[Job]) -> list[Job]:
        bundle: list[Job] = []
        while len(bundle) < self._jobs_per_task:
            job = unfinished.popleft() if unfinished else next(fresh, None)
            if job is None:
                break
            bundle.append(job)
        return bundle

    def _submit(self, bundle: list[Job]) -> Any:
        roots = {snapshot.root for job in bundle for snapshot in job.snapshots}
        files = {
            root: read_files(Path(root), [Path(root)], follow_links=False, with_environments=True)
            for root in roots
        }
        order = msgspec.msgpack.encode(_Task(ladder.__version__, self._runtime, bundle, files))
        return self._call_cluster(lambda: self._client.submit(_run_task, order, pure=False))

    def _collect(self, future: Any, bundle: list[Job], unfinished: deque[Job]) -> Iterator[Result]:
        done = msgspec.msgpack.decode(self._call_cluster(future.result), type=list[list[Result]])
        counts = [len(results) for results in done] + [0] * (len(bundle) - len(done))
        left = [rest for job, count in zip(bundle, counts) if (rest := job.after(count))]
        unfinished.extend(left)
        self._jobs_per_task = len(done) if left else min(_MAX_JOBS, self._jobs_per_task * 2)
        return chain.from_iterable(done)

    @staticmethod
    def _call_cluster(call: Any) -> Any:
        try:
            return call()
        except RunError:
            raise
        except Exception as error:
            cure = "see that every worker has the runner's copy of ladder and the game, and run again"
            raise RunError(f"the Dask cluster failed ({error!r}); {cure}") from None

    def close(self) -> None:
        self._client.close()
