"""Admit some bots as a ladder would, for a command that is not a run, and clean up after them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from ladder.config.model import Config
from ladder.core.progress import ProgressListener
from ladder.entrants.admission import Entrants, admit
from ladder.entrants.find import Entry
from ladder.play.dask_cluster import DaskExecutor
from ladder.play.job_runner import InlineExecutor
from ladder.play.jobs import Executor
from ladder.play.local_workers import LocalExecutor
from ladder.runtime.build.build_folder import temporary_work_folders
from ladder.runtime.isolation import choose_runtime
from ladder.runtime.settings import RuntimeSettings

E = TypeVar("E", bound=Executor)


@dataclass(frozen=True)
class LoadedBots(Generic[E]):
    runtime: RuntimeSettings
    entrants: Entrants
    executor: E


def in_own_processes(config: Config) -> Config:
    """Return the config without `isolation: none`, under which a bot cannot be measured or stopped."""
    return config.with_settings(isolation="process") if config.settings.isolation == "none" else config


def load_bots(
    entries: Sequence[Entry], config: Config, progress: ProgressListener, *, raise_for_named: bool = True
) -> AbstractContextManager[LoadedBots[InlineExecutor]]:
    """Load the bots for this thread to referee. They play no trials."""
    config = in_own_processes(config).with_settings(trials=0)
    return _set_up(entries, config, progress, InlineExecutor, raise_for_named, obeys_exclude=False)


def load_bots_in_workers(
    entries: Sequence[Entry],
    config: Config,
    progress: ProgressListener,
    *,
    raise_for_named: bool = True,
    obeys_exclude: bool = False,
    dask: str | None = None,
) -> AbstractContextManager[LoadedBots[Executor]]:
    """Load the bots in the config's number of worker processes, or on a cluster, and give them its trials."""
    make_executor: Callable[[RuntimeSettings], Executor] = (
        partial(DaskExecutor, address=dask) if dask else partial(LocalExecutor, workers=config.workers)
    )
    return _set_up(entries, config, progress, make_executor, raise_for_named, obeys_exclude)


@contextmanager
def _set_up(
    entries: Sequence[Entry],
    config: Config,
    progress: ProgressListener,
    make_executor: Callable[[RuntimeSettings], E],
    raise_for_named: bool,
    obeys_exclude: bool,
) -> Iterator[LoadedBots[E]]:
    runtime = choose_runtime(config)
    with temporary_work_folders(uses_cache=True) as work, closing(make_executor(runtime)) as executor:
        entrants = admit(
            entries,
            config,
            runtime,
            executor,
            work,
            progress,
            raise_for_named=raise_for_named,
            obeys_exclude=obeys_exclude,
        )
        yield LoadedBots(runtime, entrants, executor)
