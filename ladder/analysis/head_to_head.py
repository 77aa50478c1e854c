"""How each bot did against each other bot, and what the batch fit expects of them."""

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from ladder.analysis.standings import counted_outcomes
from ladder.config.model import Settings
from ladder.core.errors import UsageError
from ladder.core.standings import Standings
from ladder.formats.registry import format_class
from ladder.rating.chances import chances_of_winning
from ladder.rating.intervals import Score, scores_against
from ladder.rating.outcomes import Outcomes
from ladder.store.store import Store

_MAX_BOTS = 1000


class PairRecord(Struct, frozen=True, gc=False):
    """In how many of their matches a bot finished ahead of, level with and behind one opponent."""

    bot: str
    opponent: str
    ahead: int = 0
    level: int = 0
    behind: int = 0
    payoff: float | UnsetType = UNSET  # its mean in those matches, where payoffs are rated

    @property
    def share(self) -> float:
        return (self.ahead + self.level / 2) / (self.ahead + self.level + self.behind)

    @property
    def score(self) -> float:
        return self.share if self.payoff is UNSET else self.payoff


class Pairing(PairRecord, frozen=True, gc=False):
    chance: float | UnsetType = UNSET  # of finishing ahead next time, where ranks are rated


def baseline_scores(outcomes: Outcomes, settings: Settings) -> dict[str, dict[str, Score]]:
    """By entrant and baseline, as marks go by them. Only a benchmark has any."""
    kind = format_class(settings)
    if not (baselines := kind.baselines(settings)):
        return {}
    others = {*baselines, *kind.fillers(settings)}
    return scores_against(outcomes, [name for name in outcomes.names if name not in others], baselines)


def pair_records(outcomes: Outcomes) -> dict[str, dict[str, PairRecord]]:
    """By bot and then by opponent, for those that have met."""
    ahead, level = outcomes.head_to_head()
    found: dict[str, dict[str, PairRecord]] = {name: {} for name in outcomes.names}
    met = ahead + ahead.T + level
    bots, opponents = met.nonzero()
    payoffs = None if outcomes.payoffs is None else outcomes.payoffs_with()
    for i, j in zip(bots.tolist(), opponents.tolist()):
        bot, opponent = outcomes.names[i], outcomes.names[j]
        counts = int(ahead[i, j]), int(level[i, j]), int(ahead[j, i])
        payoff = UNSET if payoffs is None else float(payoffs[i, j] / met[i, j])
        found[bot][opponent] = PairRecord(bot, opponent, *counts, payoff)
    return found


def crosstable(store: Store, standings: Standings) -> list[Pairing]:
    """Of the bots that have played, in the order of the standings."""
    if len(standings.standings) > _MAX_BOTS:
        raise UsageError(f"--by opponent takes at most {_MAX_BOTS:,} bots; work from `ladder export` instead")
    if not (ranked := [row.bot for row in standings.standings if row.matches]) or len(standings.seats) < 2:
        raise UsageError(f"{store.path} rates no bots against each other; use --by seat, or play it first")
    outcomes = counted_outcomes(store, store.manifest())
    place = {name: at for at, name in enumerate(outcomes.names)}
    records = pair_records(outcomes)
    met = (
        records[bot].get(other, PairRecord(bot, other)) for bot in ranked for other in ranked if other != bot
    )
    if outcomes.payoffs is not None:
        return [Pairing(**asdict(one)) for one in met]
    chances = chances_of_winning(outcomes).tolist()
    return [Pairing(**asdict(one), chance=chances[place[one.bot]][place[one.opponent]]) for one in met]
