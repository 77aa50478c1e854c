"""Worker processes on this machine. One that dies is replaced, and its matches are played again."""

import logging
import multiprocessing
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from time import monotonic
from typing import Any

import msgspec
from multiprocessing_logging import MultiProcessingHandler

from ladder.core.errors import RunError
from ladder.core.signals import held_interrupts
from ladder.play.jobs import Executor, Job, JobResult, JobSource, MatchJob, unreadable_result
from ladder.play.worker_process import Report, work
from ladder.runtime import machine
from ladder.runtime.settings import RuntimeSettings

_FORMAT = logging.Formatter("%(asctime)s %(processName)s[%(process)d] %(levelname)s %(message)s")

_TICK = 0.1
_MAX_DEATHS = 5  # in a row, at the same match
_read_report = msgspec.msgpack.Decoder(Report).decode


class _QuietFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by the store."""

    def close(self) -> None:
        try:
            super().close()
        except OSError:
            return


class _WorkerLog:
    """A queue for each worker: one that is killed while writing to a shared queue would hang the rest."""

    def __init__(self, path: Path, name: str) -> None:
        self._file = _QuietFile(path, encoding="utf-8", errors="backslashreplace")
        self._file.setFormatter(_FORMAT)
        self._handler = MultiProcessingHandler(name, self._file)
        self.queue = queue = self._handler.queue
        # The real count is missing on macOS, and stays wrong for ever once a worker is killed.
        queue.qsize = lambda: int(not queue.empty())
        self._closer = threading.Thread(target=self._handler.close, daemon=True)

    def warn(self, message: str) -> None:
        self._file.handle(logging.makeLogRecord({"msg": message, "levelname": "WARNING"}))

    def begin_closing(self) -> None:
        self._closer.start()

    def await_closed(self, seconds: float) -> None:
        self._closer.join(seconds)


def _ready(pipes: list[Any]) -> list[Any]:
    try:
        return wait(pipes, _TICK)
    except InterruptedError:  # Ctrl-C on Windows; our handler has noted it
        return []


class _Worker:
    def __init__(
        self, number: int, runtime: RuntimeSettings, cores: Sequence[int | None], run_log: Path | None
    ) -> None:
        # Forking starts at once, and needs no `__main__` guard in a script that calls ladder.run.
        # Elsewhere it must be the default method, which is the one that makes the log's queue.
        context: Any = multiprocessing.get_context("fork" if machine.IS_LINUX else None)
        name = f"worker-{number}"
        self.log = _WorkerLog(run_log, name) if run_log else None
        self.pipe, theirs = context.Pipe()
        log_queue = self.log.queue if self.log else None
        self.process = context.Process(
            target=work, args=(runtime, theirs, log_queue, cores[number], len(cores)), name=name, daemon=True
        )
        with held_interrupts():
            self.process.start()
        theirs.close()
        self.job: Job | None = None
        self.kept: Sequence[str] = ()
        self.deaths = 0

    def give(self, job: Job) -> None:
        self.job = job
        with suppress(OSError):  # its death shows when its pipe is read
            self.pipe.send_bytes(msgspec.msgpack.encode(job))

    def begin_stopping(self) -> None:
        if self.log:
            self.log.begin_closing()
        if self.job:
            self.process.terminate()
        else:
            with suppress(OSError):
                self.pipe.send_bytes(b"")

    def finish_stopping(self, deadline: float) -> None:
        self.process.join(max(0, deadline - monotonic()))
        self.process.kill()
        self.process.join()
        self.pipe.close()
        if self.log:
            self.log.await_closed(min(0.3, max(0, deadline - monotonic())))


class LocalExecutor(Executor):
    def __init__(self, runtime: RuntimeSettings, workers: int | None, run_log: Path | None = None) -> None:
        self._usable_cpus = machine.usable_cpus()
        self.workers = workers or self._usable_cpus
        self._runtime, self._run_log = runtime, run_log
        self._cores = machine.cores_for(self.workers)
        self._running: dict[int, _Worker] = {}

    @property
    def cores(self) -> int:
        return min(self.workers, self._usable_cpus)

    def run_from(self, source: JobSource) -> Iterator[list[JobResult]]:
        self._hand_out(source)
        while busy := {worker.pipe: number for number, worker in self._running.items() if worker.job}:
            results = [result for pipe in _ready(list(busy)) for result in self._collect(busy[pipe])]
            self._hand_out(source)
            yield results

    def _hand_out(self, source: JobSource) -> None:
        for number in range(self.workers):
            worker = self._running.get(number)
            if worker and worker.job:
                continue
            if job := source(worker.kept if worker else ()):
                worker = worker or self._start_worker(number)
                worker.give(job)

    def _start_worker(self, number: int) -> _Worker:
        self._running[number] = worker = _Worker(number, self._runtime, self._cores, self._run_log)
        return worker

    def _collect(self, number: int) -> list[JobResult]:
        worker = self._running[number]
        assert worker.job
        try:
            report = _read_report(worker.pipe.recv_bytes())
        except (EOFError, OSError):
            self._replace_worker(number, worker.job)
            return []
        except msgspec.DecodeError as error:
            raise unreadable_result(self._runtime.game, error) from None
        if report.failure:
            raise RunError(*report.failure)
        worker.job = worker.job.after(len(report.results))
        worker.kept, worker.deaths = report.kept, 0
        return report.results

    def _replace_worker(self, number: int, job: Job) -> None:
        dead = self._running.pop(number)
        if dead.log:
            dead.log.warn(f"{dead.process.name} died; its matches are played again")
        dead.begin_stopping()
        dead.finish_stopping(monotonic() + _TICK)
        if dead.deaths + 1 == _MAX_DEATHS:
            names = ", ".join(job.matches[0].bots) if isinstance(job, MatchJob) else job.snapshots[0].name
            cure = (
                "use `isolation: process`"
                if self._runtime.isolation == "none"
                else "check the machine's memory"
            )
            raise RunError(f"{_MAX_DEATHS} workers in a row died while playing {names}; {cure}")
        replacement = self._start_worker(number)
        replacement.deaths = dead.deaths + 1
        replacement.give(job)

    def close(self) -> None:
        workers, self._running = list(self._running.values()), {}
        deadline = monotonic() + (0.7 if any(worker.job for worker in workers) else 10)
        for worker in workers:
            worker.begin_stopping()
        for worker in workers:
            worker.finish_stopping(deadline)
