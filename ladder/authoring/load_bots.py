"""Admit a few bots as a ladder would, for matches that are played in this process and not stored."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from ladder.config.model import Config
from ladder.core.progress import ProgressListener
from ladder.entrants.admission import Entrants, admit
from ladder.entrants.find import Entry
from ladder.entrants.work_folders import temporary_work_folders
from ladder.play.job_runner import InlineExecutor, JobRunner
from ladder.runtime.isolation import choose_runtime
from ladder.runtime.settings import RuntimeSettings


class LoadedBots(NamedTuple):
    runtime: RuntimeSettings
    entrants: Entrants
    job_runner: JobRunner


def for_author(config: Config) -> Config:
    """A bot must be in a process of its own to be measured."""
    isolation = "process" if config.settings.isolation == "none" else config.settings.isolation
    return replace(config, settings=replace(config.settings, isolation=isolation))


@contextmanager
def load_bots(
    entries: Sequence[Entry], config: Config, progress: ProgressListener, raise_for_named: bool = True
) -> Iterator[LoadedBots]:
    """The bots are loaded, but have played nothing yet."""
    config = replace(config, settings=replace(for_author(config).settings, trials=0))
    runtime = choose_runtime(config)
    with temporary_work_folders() as work, closing(JobRunner(runtime)) as job_runner:
        executor = InlineExecutor(job_runner)
        entrants = admit(entries, config, runtime, executor, work, progress, raise_for_named=raise_for_named)
        yield LoadedBots(runtime, entrants, job_runner)
