"""The matches that `stop: sure` takes, against fixed deals that get as much right, in simulated ladders.

There are 20 bots and two seats. The second has an edge, half of the noise is the deal's, and ties occur.
"""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np
from harness import print_table
from scipy.special import ndtr

from ladder.config.model import Format, Mark, Settings, Stop
from ladder.core.standings import BotRow
from ladder.formats.base import FormatProgress
from ladder.formats.registry import format_class, make_format
from ladder.games import rank
from ladder.rating.intervals import scores_against
from ladder.rating.outcomes import Floats, Outcomes
from ladder.rating.ranking import tabulate

BOTS = [f"bot{number:02}" for number in range(20)]
BASELINES = {"weak": -1.0, "strong": 0.0}
EDGE, MARGIN = 0.2, 0.09
THRESHOLDS = (Mark("weak", 0.75, 40), Mark("strong", 0.6, 60))
SCALES = (Mark("weak", 0.9, 40, 0.6), Mark("strong", 0.8, 60, 0.5))  # as `init --course` has them
TOLERANCE = 2


class Result(NamedTuple):
    matches: float
    right: float  # the share of ranks or of marks
    held: float  # the share of ranges, or of scores' intervals, that hold the truth
    sure_and_right: float  # of those that the run called sure


def play(
    settings: Settings, skills: dict[str, float], rng: np.random.Generator, scheme: tuple[Mark, ...] = ()
) -> tuple[Outcomes, set[str]]:
    """Return the results, and the bots that are still unsure."""
    names = sorted(skills)
    format, merits = make_format(settings, names, marks=scheme), np.array([skills[name] for name in names])
    progress, bots, leads = FormatProgress(format), [], []
    for batch in progress.batches():
        tables = np.repeat(
            [list(map(names.index, table)) for table, _ in batch], [len(one) for _, one in batch], 0
        )
        seated = np.stack([tables, tables[:, ::-1]], axis=1)  # by deal, rotation and seat
        noise = rng.standard_normal((len(tables), 1)) + rng.standard_normal((len(tables), 2))
        bots.append(seated.reshape(-1, 2))
        leads.append((merits[seated[..., 0]] - merits[seated[..., 1]] - EDGE + noise).ravel())
        lead = np.concatenate(leads)
        ranks = np.stack([1 + (lead < -MARGIN), 1 + (lead > MARGIN)], axis=1).astype(np.int32)
        deals = np.arange(len(lead), dtype=np.int32) // 2
        outcomes = Outcomes(names, np.concatenate(bots).astype(np.int32), ranks, deals)
        if format.needs_results:
            progress.take_results(outcomes)
    return outcomes, set(format.stopped.unsure if format.stopped else ())


def ranks(settings: Settings, seed: int) -> Result:
    rng = np.random.default_rng(seed)
    skills = dict(zip(BOTS, rng.standard_normal(len(BOTS)).tolist()))
    true_ranks = dict(zip(BOTS, rank(list(skills.values()))))
    outcomes, unsure = play(settings, skills, rng)
    # The batch fit for both, since it is as good, and TrueSkill's single pass would take far longer here.
    rows = tabulate(outcomes, settings.rating.settled(is_whole_round_robin=False)).standings

    def is_right(row: BotRow) -> bool:
        return row.rank == true_ranks[row.bot]

    held = fmean(row.rank_low <= true_ranks[row.bot] <= row.rank_high for row in rows)
    sure = [is_right(row) for row in rows if row.bot not in unsure] or [True]
    return Result(len(outcomes), fmean(map(is_right, rows)), held, fmean(sure))


def true_score(gap: float) -> float:
    chances: Floats = ndtr((gap + np.array([[EDGE], [-EDGE]]) + [MARGIN, -MARGIN]) / np.sqrt(2))
    return float(chances.mean())


def marks(scheme: tuple[Mark, ...], settings: Settings, seed: int) -> Result:
    rng = np.random.default_rng(seed)
    skills = dict(zip(BOTS, rng.standard_normal(len(BOTS)).tolist()))
    outcomes, unsure = play(settings, skills | BASELINES, rng, scheme)
    right, held = {}, []
    for bot, scores in scores_against(outcomes, BOTS, format_class(settings).baselines(settings)).items():
        truths = {name: true_score(skills[bot] - skill) for name, skill in BASELINES.items()}
        off = sum(
            one.points_for(scores[one.against].mean) - one.points_for(truths[one.against]) for one in scheme
        )
        right[bot] = abs(off) <= TOLERANCE
        held += [scores[name].low <= truth <= scores[name].high for name, truth in truths.items()]
    sure = [right[bot] for bot in BOTS if bot not in unsure] or [True]
    return Result(len(outcomes), fmean(right.values()), fmean(held), fmean(sure))


def mean_of(simulate: Callable[[int], Result], ladders: int) -> Result:
    return Result(*map(fmean, zip(*map(simulate, range(ladders)))))


def matches_for(right: float, fixed: list[Result]) -> float:
    """Read between the two nearest, in logarithms. One line through all would not fit the even scales."""
    rights = [one.right for one in fixed]
    assert rights == sorted(rights) and rights[0] <= right <= rights[-1] < 1, (right, rights)
    along, matches = -np.log1p(-np.array(rights)), np.log([one.matches for one in fixed])
    return float(np.exp(np.interp(-np.log1p(-right), along, matches)))


def compare(
    simulate: Callable[[Settings, int], Result],
    format: Format,
    scheme: tuple[Mark, ...],
    ceiling: int,
    ladders: int,
) -> tuple[str, ...]:
    until_sure = Settings(format=format, deals=ceiling, stop=Stop("sure"))
    sure = mean_of(partial(simulate, until_sure), ladders)
    shares = (1 / 8, 1 / 4, 1 / 2, 1, 2) if scheme else (1 / 16, 1 / 8, 1 / 4, 1 / 2)
    fixed = [
        mean_of(partial(simulate, Settings(format=format, deals=int(ceiling * one))), ladders)
        for one in shares
    ]
    as_good = matches_for(sure.right, fixed)
    figures = f"{sure.matches:,.0f}", f"{sure.right:.1%}", f"{as_good:,.0f}", f"{sure.matches / as_good:.2f}"
    return f"{ceiling:,}", *figures, f"{sure.held:.1%}", f"{sure.sure_and_right:.1%}"


def rows() -> Iterator[tuple[str, ...]]:
    benchmark = Format("benchmark", baselines=tuple(BASELINES))
    for ceiling in (200, 2000):
        yield "Ranks, in a round robin", *compare(ranks, Format(), (), ceiling, 100)
    for title, scheme in (("Marks by thresholds", THRESHOLDS), ("Marks on even scales", SCALES)):
        for ceiling in (200, 2000):
            yield title, *compare(partial(marks, scheme), benchmark, scheme, ceiling, 300)


def level_bots_called_sure(ceiling: int, ladders: int) -> str:
    settings, skills = Settings(deals=ceiling, stop=Stop("sure")), dict.fromkeys(BOTS[:2], 0.0)
    called = sum(not play(settings, skills, np.random.default_rng(seed))[1] for seed in range(ladders))
    return f"{called / ladders:.1%}"


if __name__ == "__main__":
    header = [
        "",
        "Ceiling",
        "Matches",
        "Right",
        "Fixed deals need",
        "Ratio",
        "Intervals hold",
        "Right if sure",
    ]
    print_table(header, rows())
    level = ((f"{ceiling:,}", level_bots_called_sure(ceiling, 4000)) for ceiling in (200, 2000))
    print_table(["Ceiling", "Two level bots whose order is called sure"], level)
