"""The inside of a local worker: take jobs from the runner, and send back their results."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from time import monotonic
from typing import Any

import msgspec

from ladder.core.errors import LadderError
from ladder.play.job_runner import JobRunner, log
from ladder.play.jobs import Job, MatchResult, Result
from ladder.runtime import machine
from ladder.runtime.settings import RuntimeSettings

_BATCH_SECONDS = 0.05
_INTERRUPTS = (signal.SIGINT, signal.SIGTERM)


class Report(msgspec.Struct, array_like=True):
    results: list[Result]
    failure: str | None = None  # ours or the machine's, never a bot's


def hold_interrupts(held: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if held else signal.SIG_UNBLOCK, _INTERRUPTS)


def work(runtime: RuntimeSettings, runner: Connection, log_queue: Any, core: int | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the runner decides what Ctrl-C means
    machine.bind_worker(core)
    # Standard output is the runner's, for results, even under `none`.
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    log.handlers = [QueueHandler(log_queue) if log_queue else logging.NullHandler()]
    log.setLevel(logging.INFO)
    job_runner = JobRunner(runtime)

    def abandon(*_: object) -> None:
        try:
            job_runner.close()
        finally:
            os._exit(1)

    signal.signal(signal.SIGTERM, abandon)
    hold_interrupts(False)
    if runner_process := multiprocessing.parent_process():
        threading.Thread(target=lambda: abandon(runner_process.join()), daemon=True).start()  # type: ignore[func-returns-value]
    log.info("started, on core %s", core)
    try:
        while order := runner.recv_bytes():
            _carry_out(msgspec.msgpack.decode(order, type=Job), job_runner, runner)
    except (EOFError, ConnectionError):
        abandon()
    except Exception as error:
        log.exception("failed")
        why = str(error) if isinstance(error, LadderError) else f"a worker failed: {error!r}"
        runner.send_bytes(msgspec.msgpack.encode(Report([], why)))
    job_runner.close()
    log.info("stopped")


def _carry_out(job: Job, job_runner: JobRunner, runner: Connection) -> None:
    batch: list[Result] = []
    began = sent = monotonic()
    matches = forfeits = 0
    for result in job_runner.run(job):
        batch.append(result)
        if isinstance(result, MatchResult):
            matches, forfeits = matches + 1, forfeits + len(result.record.faults)
        if monotonic() - sent > _BATCH_SECONDS:
            runner.send_bytes(msgspec.msgpack.encode(Report(batch)))
            batch, sent = [], monotonic()
    if batch:
        runner.send_bytes(msgspec.msgpack.encode(Report(batch)))
    done = f"{matches} matches, {forfeits} forfeits" if matches else "auditioned"
    log.info("%a: %s, %.2f s", [snapshot.name for snapshot in job.snapshots], done, monotonic() - began)
