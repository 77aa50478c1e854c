"""What the deals of a comparison say of its two bots."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ladder.config.model import Rating, Settings
from ladder.core import formatting
from ladder.core.errors import listed
from ladder.core.records import Record, share_outranked
from ladder.rating.sprt import UNSEEN_DEALS, Leads, Model, SequentialTest, elo_interval

Verdict = Literal["stronger", "not-stronger", "undecided"]

# Without a range, nothing allows for payoffs that have not come yet. One that comes once in 200 deals has
# come by now, with 95% confidence.
_DEALS_WITHOUT_A_RANGE = 200 * UNSEEN_DEALS


class Comparison(Struct, frozen=True, kw_only=True):
    """What a comparison found, with the same fields as `ladder compare --json` prints."""

    new: str
    old: str
    verdict: Verdict
    deals: int
    matches: int
    counts: list[int] = []  # of deals, by NEW's score from none to all
    llr: float
    bound: float
    elo: float | None = None  # where the two met each other in a game of ranks
    elo_low: float | None = None
    elo_high: float | None = None
    forfeits: dict[str, int]
    elo0: float
    elo1: float
    model: Model
    result: Literal["ranks", "payoffs"]
    against: list[str]
    lead: float | None = None  # otherwise: NEW's mean score less OLD's, in the same place
    lead_low: float | None = None
    lead_high: float | None = None


class Evidence:
    """What the deals so far say of two bots, which are known by their names."""

    def __init__(
        self, names: tuple[str, str], settings: Settings, test: SequentialTest, is_duel: bool
    ) -> None:
        """In a duel they meet each other. Otherwise each plays every deal against the same rivals."""
        self._names, self._test, self._players, self._rating = names, test, settings.players, settings.rating
        self._counts = [0] * (2 * self._players * (self._players - 1) + 1) if is_duel else []
        self._leads = Leads(widest_seen=1, widest_possible=1)
        self._seen: tuple[float, ...] = ()  # the lowest and the highest payoff
        self._forfeits, self._matches = Counter[str](), 0
        self.deals, self.llr = 0, 0.0
        lacks_range = self._rating.is_by_payoff and not self._rating.payoff_range
        self.least_deals = _DEALS_WITHOUT_A_RANGE if lacks_range else 0

    @property
    def is_enough(self) -> bool:
        return self.deals >= self.least_deals and abs(self.llr) >= self._test.bound

    def add(self, deal: Sequence[Record]) -> None:
        new, old = self._names
        self.deals, self._matches = self.deals + 1, self._matches + len(deal)
        self._forfeits.update(record.bots[fault.seat] for record in deal for fault in record.faults)
        if self._rating.is_by_payoff:
            self._note_payoffs(deal)
        if self._counts:
            self._counts[round(self._score(new, deal) * (len(self._counts) - 1))] += 1
            self.llr = self._test.log_likelihood_ratio(self._counts, self._players)
        else:
            self._leads.add(self._score(new, deal) - self._score(old, deal))
            self.llr = self._test.ratio_for_leads(self._leads, len(deal) // 2)

    def _note_payoffs(self, deal: Sequence[Record]) -> None:
        payoffs = [*self._seen, *(score for record in deal for score in record.scores)]
        self._seen = min(payoffs), max(payoffs)
        ends = [*self._seen, *(self._rating.payoff_range or ())]
        self._leads.widest_seen, self._leads.widest_possible = (
            max(payoffs) - min(payoffs),
            max(ends) - min(ends),
        )

    def _score(self, bot: str, deal: Sequence[Record]) -> float:
        worst = min([*self._seen, *(self._rating.payoff_range or ())]) if self._seen else None
        return fmean(score_of(record, bot, worst) for record in deal if bot in record.bots)

    def comparison(self, against: Sequence[str]) -> Comparison:
        found = self._without_gain(against)
        if self._counts:
            elo, low, high = elo_interval(self._counts)
            return replace(found, elo=elo, elo_low=low, elo_high=high)
        low, high = self._leads.interval()
        if not self._rating.is_by_payoff:  # a score is from 0 to 1
            low, high = max(-1.0, low), min(1.0, high)
        return replace(found, lead=self._leads.mean, lead_low=low, lead_high=high)

    def comparison_with_itself(self, against: Sequence[str]) -> Comparison:
        """Where the two are known to be the same bot, the gain is exactly zero without any deal."""
        found = replace(self._without_gain(against), verdict="not-stronger")
        if self._counts:
            return replace(found, elo=0.0, elo_low=0.0, elo_high=0.0)
        return replace(found, lead=0.0, lead_low=0.0, lead_high=0.0)

    def _without_gain(self, against: Sequence[str]) -> Comparison:
        test, forfeits = self._test, self._forfeits
        by_new = forfeits[self._names[0]]
        return Comparison(
            new=self._names[0],
            old=self._names[1],
            verdict="undecided" if not self.is_enough else "stronger" if self.llr > 0 else "not-stronger",
            deals=self.deals,
            matches=self._matches,
            counts=self._counts,
            llr=self.llr,
            bound=test.bound,
            forfeits={
                "new": by_new,
                "old": forfeits.total() - by_new if self._counts else forfeits[self._names[1]],
            },
            elo0=test.elo0,
            elo1=test.elo1,
            model=test.model,
            result="payoffs" if self._rating.is_by_payoff else "ranks",
            against=list(against),
        )


def worst_payoff(records: Iterable[Record], rating: Rating) -> float | None:
    """None where ranks are rated."""
    if not rating.is_by_payoff:
        return None
    return min([*(rating.payoff_range or ()), *(min(one.scores) for one in records)])


def score_of(record: Record, bot: str, worst_payoff: float | None) -> float:
    """The share of its rivals that it outranked; or else its payoff, which for a forfeit is the worst."""
    seat = record.bots.index(bot)
    if worst_payoff is None:
        return share_outranked(record.ranks, seat)
    return worst_payoff if any(fault.seat == seat for fault in record.faults) else record.scores[seat]


def verdict_in_words(result: Comparison) -> str:
    names = (
        (f"{result.new} (new)", f"{result.old} (old)")
        if result.new == result.old
        else (result.new, result.old)
    )
    rivals = f" against {listed(result.against, 5)}" if result.against else ""
    return f"{_claim(result, *names)}{rivals}: {_gain(result)}."


def _gain(result: Comparison) -> str:
    if result.elo is not None:
        # A clean sweep has no finite Elo, so one end of its interval is open.
        low = "-inf" if result.elo_low == result.elo < 0 else f"{result.elo_low:+.0f}"
        high = "+inf" if result.elo_high == result.elo > 0 else f"{result.elo_high:+.0f}"
        return f"{result.elo:+.0f} Elo (95% interval {low} to {high})"
    figures = [figure or 0.0 for figure in (result.lead, result.lead_low, result.lead_high)]
    places = 1 + formatting.decimals(figures[2] - figures[0])
    lead, low, high = (
        f"{one:+z.{places}f}" if result.result == "payoffs" else f"{one:+z.1%}" for one in figures
    )
    return f"{lead} {'a match' if result.result == 'payoffs' else 'in score'} (95% interval {low} to {high})"


def _claim(result: Comparison, new: str, old: str) -> str:
    """A test that passes rules out a gain of `elo0` or less, and one that fails a gain of `elo1` or more."""
    unit = f"{result.model} Elo"
    if result.elo0 >= 0:
        claim = f"{new} is stronger than {old}"
    else:
        claim = f"{new} is not weaker than {old} by {-result.elo0:g} {unit} or more"
    if result.verdict == "stronger":
        return claim
    if result.verdict == "undecided":
        return f"It is undecided whether {claim}"
    if result.elo1 <= 0:
        return f"{new} is weaker than {old}"
    return f"{new} is not stronger than {old}" + (
        f" by {result.elo1:g} {unit} or more" if result.elo0 else ""
    )
