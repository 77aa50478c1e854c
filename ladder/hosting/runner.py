"""The runner's process: it checks uploads and plays matches until the web process ends.

Each check and each run is a forked process, which starts at once and takes its memory with it. The register
and the store say what there is to do, so after a kill a new runner simply goes on.
"""

import math
import multiprocessing
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import wait
from pathlib import Path
from time import monotonic, time

import psutil

from ladder.config.model import Config
from ladder.core.errors import LadderError
from ladder.core.signals import held_interrupts, ignore_stop_signals, release_interrupts
from ladder.hosting.checking import check_upload, give_up_on
from ladder.hosting.entries_watch import EntriesWatch
from ladder.hosting.live_register import LiveRegister
from ladder.hosting.news import News, Notice, State, ToOrganiser, warning_of
from ladder.hosting.playing import UPKEEP, HostedRun
from ladder.hosting.supervisor import pause_after
from ladder.runtime import machine
from ladder.runtime.build.build_folder import remove_folder
from ladder.runtime.helper_process import ServerLink
from ladder.store.database import stamp_of
from ladder.submissions.register import Submission

_TICK = 0.05
_SECONDS_BETWEEN_LOOKS = 1  # for edits, since a game may have a thousand files
_QUICK_SECONDS = 4  # after which a check is a slow one
_IN_ALL_FOR_EACH_QUICK = 4  # checks
_MOST_BREAKS = 5  # of one upload's check
_SECONDS_TO_STOP = 5
_NICENESS = 10  # of matches and slow checks, so that quick checks and pages go first
_MACHINE_FAULT = 75  # an exit status, for a failure that no upload is to blame for


class _Task:
    """Work in a process and a temporary folder of its own."""

    def __init__(self, work: Callable[[], str | None], tell: Callable[[News], None]) -> None:
        context = multiprocessing.get_context("fork")
        self._work, self._tell, self._folder = work, tell, tempfile.mkdtemp()
        self._answers, self._answer = context.Pipe(duplex=False)
        self.process = context.Process(target=self._run)
        with held_interrupts():
            self.process.start()
        self._answer.close()
        self.began, self.has_stepped_aside = monotonic(), False

    def step_aside(self) -> None:
        """Let other work have the processor first. The processes that it starts later do so too."""
        if not self.has_stepped_aside:
            self.has_stepped_aside = True
            with suppress(psutil.Error):
                for process in ((own := psutil.Process(self.process.pid)), *own.children(recursive=True)):
                    with suppress(psutil.Error):
                        process.nice(max(process.nice(), _NICENESS))

    def _run(self) -> None:
        machine.die_with_parent()
        tempfile.tempdir = self._folder
        try:
            release_interrupts()
            self._answer.send(self._work())
        except (LadderError, OSError) as error:
            self._tell(warning_of(error))
            sys.exit(_MACHINE_FAULT)
        except KeyboardInterrupt:
            sys.exit(_MACHINE_FAULT)
        finally:
            ignore_stop_signals()  # or one that came as it exits would be raised in the runner's own code

    def finish(self) -> tuple[int | None, str | None]:
        """Once it has ended. Return its exit status and its answer."""
        status = self.process.exitcode
        if status and status < 0:
            self._tell(Notice([f"Warning: One of the runner's processes was killed by signal {-status}."]))
        answer = self._answers.recv() if status == 0 else None
        self._answers.close()
        self.process.close()
        remove_folder(Path(self._folder))
        return status, answer


class _Checks:
    """Several at once, but only one for each entrant. A slow one steps aside, and holds up nobody else."""

    def __init__(self, config: Config, register: LiveRegister, tell: Callable[[News], None]) -> None:
        self._config, self._register, self._tell = config, register, tell
        self._most_quick = max(2, config.workers or machine.usable_cpus())
        self.running: dict[str, _Task] = {}  # all of these go by the bot's name
        self._failures, self._paused_until = Counter[str](), dict[str, float]()
        self._breaks = Counter[tuple[str, int]]()  # by the upload's number too
        self._checking: dict[str, int] = {}
        self._last_turn: dict[str, float] = {}

    def tend(self) -> None:
        for bot, task in list(self.running.items()):
            if not task.process.is_alive():
                self._note_end(bot, *self.running.pop(bot).finish())
            elif monotonic() - task.began > _QUICK_SECONDS:
                task.step_aside()
        quick = sum(not task.has_stepped_aside for task in self.running.values())
        room = min(self._most_quick - quick, _IN_ALL_FOR_EACH_QUICK * self._most_quick - len(self.running))
        for bot, upload in self._due()[:room]:
            work: Callable[[], str | None] = partial(check_upload, bot, upload, self._config, self._register)
            if self._breaks[bot, upload.number] >= _MOST_BREAKS:
                work = partial(give_up_on, bot, upload, self._register)
            self.running[bot], self._checking[bot] = _Task(work, self._tell), upload.number

    def _note_end(self, bot: str, status: int | None, outcome: str | None) -> None:
        self._last_turn[bot] = time()
        if outcome:
            self._tell(Notice([outcome]))
        if status == 0:
            del self._failures[bot]
            return
        self._failures[bot] += 1
        self._breaks[bot, self._checking[bot]] += status != _MACHINE_FAULT
        self._paused_until[bot] = monotonic() + pause_after(self._failures[bot])
        self._tell(Notice([f"Warning: The check of an upload by {bot} broke off, and will be tried again."]))

    def _due(self) -> list[tuple[str, Submission]]:
        """Each entrant's oldest upload, or after a failure their next. Whoever just had a turn goes last."""
        due = [
            (one.name, waiting[self._failures[one.name] % len(waiting)])
            for one in self._register.read().register.entrants.values()
            if one.name not in self.running and self._paused_until.get(one.name, 0) <= monotonic()
            if (waiting := one.waiting())
        ]
        return sorted(due, key=lambda one: self._waiting_since(*one))

    def _waiting_since(self, bot: str, upload: Submission) -> float:
        return max(upload.received.timestamp(), self._last_turn.get(bot, 0))


class _Runs:
    def __init__(self, config: Config, register: LiveRegister, tell: Callable[[News], None]) -> None:
        self._config, self._register, self._tell = config, register, tell
        self.running: _Task | None = None
        self._watch, self._played = EntriesWatch(), ""
        self._failures, self._paused_until = 0, -math.inf
        self._next_upkeep = monotonic() + UPKEEP.total_seconds()

    def tend(self) -> None:
        if self.running and not self.running.process.is_alive():
            self._note_end(*self.running.finish())
        if self.running or monotonic() < self._paused_until:
            return
        if does_upkeep := monotonic() > self._next_upkeep:
            self._next_upkeep = monotonic() + UPKEEP.total_seconds()
        if does_upkeep or not self._played or self._watch.fingerprint(self._register.read()) != self._played:
            self.running = _Task(partial(self._play, does_upkeep), self._tell)

    def _play(self, does_upkeep: bool) -> str:
        os.nice(_NICENESS)
        return HostedRun(self._config, self._register, self._tell).play(does_upkeep)

    def _note_end(self, status: int | None, played: str | None) -> None:
        self.running, self._watch, self._played = None, EntriesWatch(), played or ""
        self._failures = self._failures + 1 if status else 0
        if status:
            self._paused_until = monotonic() + pause_after(self._failures)
            self._tell(State("failed"))


class _Edits:
    """Tells the organiser of changes that wait for the next start."""

    def __init__(self, config: Config, tell: Callable[[News], None]) -> None:
        self._stamps = {file: stamp_of(file) for file in (Path(config.source), *config.rule_files)}
        self._tell, self._looked_at = tell, monotonic()

    def tend(self) -> None:
        if monotonic() - self._looked_at < _SECONDS_BETWEEN_LOOKS:
            return
        before, self._looked_at = self._stamps, monotonic()
        self._stamps = {file: stamp_of(file) for file in before}
        if edited := next((file for file in before if before[file] != self._stamps[file]), None):
            self._tell(Notice([f"Warning: {edited} has changed. To apply that, start the server again."]))


def _work(config: Config, link: ServerLink) -> None:
    register = LiveRegister(config, ToOrganiser(link.tell))
    checks, runs = _Checks(config, register, link.tell), _Runs(config, register, link.tell)
    edits = _Edits(config, link.tell)

    def tasks() -> list[_Task]:
        return [*checks.running.values(), *filter(None, [runs.running])]

    try:
        web_process = link.input.fileno()  # which sends nothing more, so it is ready only at its end
        while web_process not in wait([web_process, *(one.process.sentinel for one in tasks())], _TICK):
            checks.tend()
            runs.tend()
            edits.tend()
    finally:
        _stop(tasks())


def _stop(tasks: list[_Task]) -> None:
    deadline = monotonic() + _SECONDS_TO_STOP
    for task in tasks:
        task.process.terminate()
    for task in tasks:
        task.process.join(max(0, deadline - monotonic()))
        task.process.kill()
        task.process.join()


def main() -> None:
    link = ServerLink()
    config, tempfile.tempdir = link.order
    try:
        with suppress(KeyboardInterrupt):
            import_module("ladder.rating.ranking")  # once, and not for every run
            _work(config, link)
    except (LadderError, OSError) as error:
        link.tell(warning_of(error))
    finally:
        remove_folder(Path(link.order[1]))
