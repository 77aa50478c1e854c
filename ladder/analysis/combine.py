"""One overall table for several ladders."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ladder.analysis.standings import counted_outcomes, read_standings
from ladder.core.errors import UsageError
from ladder.core.formatting import played_so_far
from ladder.core.progress import ProgressListener
from ladder.core.standings import has_bracket
from ladder.rating.chances import expected_scores
from ladder.rating.outcomes import Floats
from ladder.rating.payoffs import expected_scores_by_payoff
from ladder.rating.uncertainty import rank_ranges
from ladder.rating.warnings import unlinked_groups
from ladder.store.locate import locate, read_store

OWN_COLUMNS = ("#", "Range", "Bot", "Overall", "rank", "bot", "score", "rank_low", "rank_high")
LEGEND = (
    "A ladder's column is the bot's chance of finishing ahead of a rival there, by rank or by payoff, a tie"
    " counting half. Overall is their weighted mean, with 0 where it did not play. Range holds the true rank"
    " with 95% confidence."
)


class Part(Struct, frozen=True):
    name: str
    game: str | None
    players: int
    matches: int
    complete: bool
    weight: float  # its share of the whole


class OverallRow(Struct, frozen=True):
    rank: int
    bot: str
    score: float
    rank_low: int
    rank_high: int
    scores: tuple[float | None, ...]  # by ladder; None where it did not play, which counts as 0


class Overall(Struct, frozen=True):
    """These are the fields of `combine --json`."""

    ladders: tuple[Part, ...]
    standings: tuple[OverallRow, ...]
    warnings: tuple[str, ...]


class _Scored(NamedTuple):
    part: Part
    scores: dict[str, float]
    errors: Floats  # a row a draw, and a column for each of `scores`
    warnings: list[str]


def combine_ladders(places: Sequence[Path], weights: Sequence[float], progress: ProgressListener) -> Overall:
    stores = [locate(where).store.resolve() for where in places]
    for number, store in enumerate(stores):
        if store in stores[:number]:
            raise UsageError(f"{places[number]} is named twice; name it once, and use --weights")
    ladders: list[_Scored] = []
    with progress.step("ladders rated"):
        for where, weight in zip(places, weights):
            progress.update(len(ladders), len(places))
            ladders.append(_score(where, weight / sum(weights)))
    names = sorted({bot for ladder in ladders for bot in ladder.scores})
    column = {name: at for at, name in enumerate(names)}
    totals, errors = np.zeros(len(names)), np.zeros((len(ladders[0].errors), len(names)))
    for number, ladder in enumerate(ladders):
        columns = [column[bot] for bot in ladder.scores]
        totals[columns] += ladder.part.weight * np.array(list(ladder.scores.values()))
        # All ladders' draws come from one stream, and their luck is not shared.
        errors[:, columns] += ladder.part.weight * np.roll(ladder.errors, number, axis=0)
    ranks = (1 + np.searchsorted(np.sort(-totals.round(9)), -totals.round(9))).tolist()
    rows = (
        OverallRow(
            rank=place,
            bot=bot,
            score=total,
            rank_low=min(low, place),
            rank_high=max(high, place),
            scores=tuple(ladder.scores.get(bot) for ladder in ladders),
        )
        for bot, total, place, (low, high) in zip(names, totals.tolist(), ranks, rank_ranges(totals, errors))
    )
    return Overall(
        ladders=tuple(ladder.part for ladder in ladders),
        standings=tuple(sorted(rows, key=lambda row: row.rank)),
        warnings=tuple(warning for ladder in ladders for warning in ladder.warnings),
    )


def _score(where: Path, weight: float) -> _Scored:
    with read_store(where) as store:
        manifest, standings = store.manifest(), read_standings(store)
        if not any(row.matches for row in standings.standings):
            raise UsageError(f"{where} rates no bots against each other; leave it out, or play it first")
        outcomes = counted_outcomes(store, manifest)
    played, scores, errors = (expected_scores if outcomes.payoffs is None else expected_scores_by_payoff)(
        outcomes
    )
    name = standings.name
    warnings = [f"{name}: {warning}" for warning in unlinked_groups(outcomes)]
    if has_bracket(standings):
        warnings.append(f"{name} is a knockout, which counts by its few matches and not by its placings.")
    if not standings.complete:
        warnings.append(f"{name} is unfinished, with {played_so_far(standings)}.")
    part = Part(
        name, standings.game, manifest.conditions.players, standings.matches, standings.complete, weight
    )
    ranked = {row.bot for row in standings.standings}  # which a baseline's copies are not
    kept = [at for at, bot in enumerate(played) if outcomes.names[bot] in ranked]
    by_name = {outcomes.names[played[at]]: float(scores[at]) for at in kept}
    return _Scored(part, by_name, errors[:, kept], warnings)


def column_names(overall: Overall) -> list[str]:
    """A name that would stand twice gets its ladder's number."""
    uses = Counter([*OWN_COLUMNS, *(part.name for part in overall.ladders)])
    numbered = enumerate(overall.ladders, 1)
    return [part.name if uses[part.name] == 1 else f"{part.name} {number}" for number, part in numbered]
