"""The inside of a local worker: take jobs from the runner, and send back their results."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from time import monotonic
from typing import Any

import msgspec

from ladder.core.errors import LadderError
from ladder.core.signals import ignore_stop_signals, release_interrupts
from ladder.play.job_runner import JobRunner, log
from ladder.play.jobs import Job, JobResult, MatchResult
from ladder.runtime import machine
from ladder.runtime.room import Sharing
from ladder.runtime.settings import RuntimeSettings

_BATCH_SECONDS = 0.1


class Report(msgspec.Struct, array_like=True):
    results: list[JobResult]
    kept: tuple[str, ...] = ()  # as `ConnectionPool.kept` has them
    failure: tuple[str, ...] = ()  # its lines; it is the game's, ours or the machine's, and never a bot's


def exit_with_parent(leave: Callable[[], None]) -> None:
    """For a process that `multiprocessing` started, on any system."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            leave()

    threading.Thread(target=watch, daemon=True).start()


def work(
    runtime: RuntimeSettings, runner: Connection, log_queue: Any, core: int | None, workers: int
) -> None:
    ignore_stop_signals()
    machine.bind_worker(core)
    # Standard output is the runner's, for results, even under `none`.
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    log.handlers = [QueueHandler(log_queue) if log_queue else logging.NullHandler()]
    log.setLevel(logging.INFO)
    job_runner = JobRunner(runtime, Sharing(on_machine=workers))

    def exit_at_once(*_: object) -> None:
        try:
            job_runner.close()
        finally:
            os._exit(1)

    signal.signal(signal.SIGTERM, exit_at_once)
    release_interrupts()
    exit_with_parent(exit_at_once)
    log.info("started, on core %s", core)
    try:
        while order := runner.recv_bytes():
            _run_job(msgspec.msgpack.decode(order, type=Job), job_runner, runner)
    except (EOFError, ConnectionError):
        exit_at_once()
    except Exception as error:
        log.exception("failed")
        why = error.args if isinstance(error, LadderError) else (f"a worker failed: {error!r}",)
        runner.send_bytes(msgspec.msgpack.encode(Report([], failure=why)))
    job_runner.close()
    log.info("stopped")


def _run_job(job: Job, job_runner: JobRunner, runner: Connection) -> None:
    batch: list[JobResult] = []
    began = sent = monotonic()
    matches = forfeits = 0
    for result in job_runner.run(job):
        batch.append(result)
        if isinstance(result, MatchResult):
            matches += 1
            forfeits += len(result.record.faults)
        if monotonic() - sent > _BATCH_SECONDS:
            runner.send_bytes(msgspec.msgpack.encode(Report(batch, job_runner.pool.kept())))
            batch, sent = [], monotonic()
    if batch:
        runner.send_bytes(msgspec.msgpack.encode(Report(batch, job_runner.pool.kept())))
    done = f"{matches} matches, {forfeits} forfeits" if matches else "tried"
    log.info("%a: %s, %.2f s", [snapshot.name for snapshot in job.snapshots], done, monotonic() - began)
