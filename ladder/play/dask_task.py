"""The inside of a Dask worker, where a run's bots stay warm from one task to the next."""

import re
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from time import monotonic

import msgspec
from msgspec.structs import replace

import ladder
from ladder.core.errors import RunError
from ladder.games.registry import Origin
from ladder.play.job_runner import JobRunner
from ladder.play.jobs import Job, JobResult
from ladder.runtime import machine
from ladder.runtime.bot_files import Files, write_files
from ladder.runtime.node_settings import hide_outer_settings
from ladder.runtime.room import Sharing
from ladder.runtime.settings import BotSnapshot, RuntimeSettings

# A task hands back what it has after this long, so that a dead worker or a stop loses little.
_TASK_SECONDS = 3.0
_ABANDONED_SECONDS = 120  # without a task, after which the runner is taken to have been killed

_inline_bots = threading.Lock()  # they share the process's modules and output
_lock = threading.Lock()  # for `_runs`, and all but the play in them
_runs: dict[str, "_Run"] = {}


class Task(msgspec.Struct):
    run: str
    runtime: RuntimeSettings
    sharing: Sharing
    thread: int  # tasks with one number get the same warm bots
    job: Job
    files: dict[str, Files]  # that this worker may lack, by the path of each bot and game on the runner's


class Answer(msgspec.Struct):
    results: list[JobResult]  # none if the worker lacks some bot's files
    kept: tuple[str, ...] = ()


def run_task(release: str, order: bytes) -> bytes:
    if release != ladder.__version__:
        versions = f"ladder {ladder.__version__}, not {release}"
        raise RunError(f"a Dask worker has {versions}; install the runner's copy there")
    task = msgspec.msgpack.decode(order, type=Task)
    with _lock:
        if task.run not in _runs:
            _check_machine(task.runtime)
            _runs[task.run] = _Run(task.run)
        run = _runs[task.run]
        run.begin_task()
    try:
        return msgspec.msgpack.encode(run.play(task))
    finally:
        with _lock:
            run.end_task()


def end_run(name: str) -> None:
    """Leave only its builds here. A task that is still playing does that after its match."""
    with _lock:
        if run := _runs.pop(name, None):
            run.end()


def _check_machine(runtime: RuntimeSettings) -> None:
    if runtime.isolation == "sandbox" and not machine.has_sandbox():
        raise RunError("a Dask worker has no sandbox; run `ladder doctor` there, or set `isolation: process`")
    if runtime.isolation != "none" and (why := machine.memory_shortfall(runtime.limits.memory)):
        raise RunError(f"on a Dask worker, {why}")


class _Run:
    def __init__(self, name: str) -> None:
        self._name = name
        hide_outer_settings(_scratch_folder())
        self._folder = Path(tempfile.mkdtemp(prefix="ladder-bots-", dir=_scratch_folder()))
        self._roots: dict[str, Path] = {}
        self._idle_runners: dict[int, JobRunner] = {}
        self._tasks = 0
        self._timer: threading.Timer | None = None
        self._is_over = False

    def begin_task(self) -> None:
        self._tasks += 1
        if self._timer:
            self._timer.cancel()

    def end_task(self) -> None:
        self._tasks -= 1
        if self._is_over:
            self.end()
        elif not self._tasks:
            self._timer = threading.Timer(_ABANDONED_SECONDS, end_run, [self._name])
            self._timer.daemon = True
            self._timer.start()

    def end(self) -> None:
        self._is_over = True
        if self._timer:
            self._timer.cancel()
        if not self._tasks:
            while self._idle_runners:
                self._idle_runners.popitem()[1].close()
            shutil.rmtree(self._folder, ignore_errors=True)

    def play(self, task: Task) -> Answer:
        if not self._take_files(task):
            return Answer([])
        if (origin := task.runtime.origin) and origin.path:
            task.runtime = replace(task.runtime, origin=replace(origin, source=self._game_here(origin)))
        job = replace(task.job, snapshots=tuple(map(self._moved, task.job.snapshots)))
        results = []
        alone = _inline_bots if task.runtime.isolation == "none" else nullcontext()
        with alone, self._runner(task) as runner, closing(runner.run(job)) as coming:
            deadline = monotonic() + _TASK_SECONDS
            for result in coming:
                results.append(result)
                if self._is_over or monotonic() > deadline:
                    break
            return Answer(results, runner.pool.kept())

    def _take_files(self, task: Task) -> bool:
        """Whether all of the job's bots are here now."""
        with _lock:
            for root in task.files.keys() - self._roots.keys():
                here = self._folder / str(len(self._roots))
                write_files(here, task.files[root])
                self._roots[root] = here
            needed = [snapshot.root for snapshot in task.job.snapshots]
            if (origin := task.runtime.origin) and origin.path:
                needed.append(origin.source)
            return all(root in self._roots for root in needed)

    def _game_here(self, origin: Origin) -> str:
        return str(self._roots[origin.source] / _last_part(origin.source))

    @contextmanager
    def _runner(self, task: Task) -> Iterator[JobRunner]:
        """A task that comes from a dead worker may find its number in use, and gets a runner for once."""
        runner = self._idle_runners.pop(task.thread, None) or JobRunner(task.runtime, task.sharing)
        try:
            yield runner
        finally:
            if self._idle_runners.setdefault(task.thread, runner) is not runner:
                runner.close()

    def _moved(self, snapshot: BotSnapshot) -> BotSnapshot:
        """To this machine."""
        build = snapshot.build
        if build:
            sources = _last_part(build.kept_in)
            build = replace(build, kept_in=str(_scratch_folder() / "ladder-builds" / sources))
        return replace(snapshot, root=str(self._roots[snapshot.root]), build=build)


def _last_part(path: str) -> str:
    """Of a path on the runner's machine, whatever its system."""
    return re.split(r"[\\/]", path)[-1]


def _scratch_folder() -> Path:
    """The worker's own, which Dask removes with the worker."""
    from distributed import get_worker  # noqa: PLC0415 (an extra)

    return Path(get_worker().local_directory).absolute()
