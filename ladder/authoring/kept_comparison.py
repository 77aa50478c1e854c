"""Keep a comparison's matches in an output folder, as a small benchmark."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from ladder.analysis.standings import save_standings
from ladder.config.model import Config, Settings
from ladder.core.errors import UsageError
from ladder.entrants.find import Entry, check_is_no_bot
from ladder.play.jobs import MatchResult, times_by_version
from ladder.runtime.settings import BotSnapshot, RuntimeSettings
from ladder.store.folder import OutputFolder
from ladder.store.logs import open_logs
from ladder.store.schema import Manifest, MatchConditions
from ladder.store.store import open_store


def manifest_of(
    settings: Settings, runtime: RuntimeSettings, seed: str, bots: Iterable[BotSnapshot]
) -> Manifest:
    return Manifest(
        settings=settings,
        conditions=MatchConditions.of(runtime.make_game(), runtime.rules, runtime.enforced_limits),
        isolation=runtime.isolation,
        seed_fingerprint=seed,
        planned=0,
        lineup={bot.name: bot.version for bot in bots},
        excluded=(),
        excluded_versions={},
        is_comparison=True,
    )


def output_folder(folder: Path, config: Config, bots: Iterable[Entry]) -> OutputFolder:
    check_is_no_bot(folder, bots)
    if config.game.path and folder.resolve().is_relative_to(config.game.path):
        why = "where it would become part of the game"
        raise UsageError(f"{folder} is inside the game's folder, {why}; name an --output outside it")
    return OutputFolder(folder)


def check_holds_no_other_work(output: OutputFolder, is_tuning: bool) -> None:
    if not output.store.exists():
        return
    with open_store(output.store, briefly=True) as store:
        earlier = store.last_manifest()
    if earlier and not (earlier.is_comparison and earlier.is_tuning == is_tuning):
        what = "a tuning" if earlier.is_tuning else "a comparison" if earlier.is_comparison else None
        raise UsageError(
            f"{output.folder} holds {what or f'the ladder {earlier.settings.name}'}; name another --output"
        )


class KeptComparison:
    """How many matches it takes is known only at the end, so all are written then."""

    def __init__(self, output: OutputFolder) -> None:
        self._output = output
        self._manifest: Manifest | None = None
        self._results: list[MatchResult] = []

    def begin(
        self, settings: Settings, runtime: RuntimeSettings, seed: str, bots: Iterable[BotSnapshot]
    ) -> None:
        self._manifest = manifest_of(settings, runtime, seed, bots)

    def add(self, deal: list[MatchResult]) -> None:
        self._results += deal

    def save(self) -> None:
        if not (self._manifest and self._results):
            return
        records = [result.record for result in self._results]
        self._output.erase()  # or an earlier one's match could have the same id under other names
        with open_logs(self._output.logs, writing=True) as logs:
            logs.add(entry for result in self._results for entry in result.log_entries)
            logs.add_move_times(times_by_version(self._results, crowding=1)[0])
        with open_store(self._output.store, writing=True) as store:
            store.write_plan((record.id for record in records), replace(self._manifest, planned=len(records)))
            store.add(records, self._manifest.conditions)
            save_standings(store)


@contextmanager
def kept_comparison(output: OutputFolder | None) -> Iterator[KeptComparison | None]:
    """It takes the place of an earlier comparison there, also if it is interrupted."""
    if not output:
        yield None
        return
    with output.locked():
        check_holds_no_other_work(output, is_tuning=False)
        kept = KeptComparison(output)
        try:
            yield kept
        finally:
            kept.save()
