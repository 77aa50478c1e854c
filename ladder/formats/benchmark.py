"""Every other bot meets each baseline on shared deals, so that equal files get equal results."""

from collections.abc import Iterator, Sequence

from ladder.config.model import Settings
from ladder.core.errors import TooFewBots, UsageError, suggest
from ladder.core.ids import copy_names
from ladder.formats.base import Batch, OneBatch, Problem, Table


class Benchmark(OneBatch):
    options = ("baselines",)
    suits_one_player = True

    def __init__(self, settings: Settings, names: Sequence[str]) -> None:
        super().__init__(settings, names)
        self._baselines = self.baselines(settings)
        self._entrants = [name for name in names if name not in self._baselines]
        if lacking := [name for name in self._baselines if name not in names]:
            raise UsageError(f"the baseline {lacking[0]} cannot play; `ladder check` shows why")
        if not self._entrants:
            raise TooFewBots("a benchmark needs a bot beside its baselines, but none can play; add one")
        self._deals = self.deals_for(
            len(names) if self.players == 1 else len(self._entrants) * len(self._baselines)
        )

    @classmethod
    def settings_problems(cls, settings: Settings) -> Iterator[Problem]:
        if not settings.format.baselines:
            yield "format.baselines", "is missing; name at least one bot"

    @classmethod
    def name_problems(cls, settings: Settings, names: Sequence[str]) -> Iterator[Problem]:
        for baseline in cls.baselines(settings):
            if baseline not in names:
                yield "format.baselines", f"no bot is named {baseline!r}; {suggest(baseline, names)}"
        for name in sorted(cls.fillers(settings).intersection(names)):
            yield "bots", f"{name} is also the name of a baseline's copy; rename it"

    @classmethod
    def bots_needed(cls, settings: Settings) -> int:
        return 2

    @classmethod
    def baselines(cls, settings: Settings) -> tuple[str, ...]:
        return tuple(dict.fromkeys(settings.format.baselines))

    @classmethod
    def seat_names(cls, settings: Settings, bot: str) -> tuple[str, ...]:
        is_baseline = bot in settings.format.baselines
        return (bot, *copy_names(bot, settings.players - 1)[1:]) if is_baseline else (bot,)

    @classmethod
    def fillers(cls, settings: Settings) -> set[str]:
        return {name for bot in settings.format.baselines for name in cls.seat_names(settings, bot)[1:]}

    def sharing_deals(self) -> Sequence[str]:
        return self._entrants

    def shared_deals(self, table: Table) -> tuple[str, Table]:
        if self.players == 1:
            return "alone", table
        (baseline,) = (name for name in table if name in self._baselines)
        copies = self.seat_names(self.settings, baseline)
        return f"baseline {baseline}", (*(name for name in table if name not in copies), *copies)

    def _tables(self) -> Batch:
        if self.players == 1:
            return [((name,), self._deals) for name in self.names]
        return [
            (tuple(sorted((entrant, *self.seat_names(self.settings, baseline)))), self._deals)
            for entrant in self._entrants
            for baseline in self._baselines
        ]
