"""TrueSkill's model with seat effects, fitted to all matches at once. Units are betas."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_ndtr

from ladder.rating.outcomes import Floats, Outcomes

PRIOR_PRECISION = 1 / 6**2  # wide, but it keeps an unbeaten bot finite
_MOST_STEPS = 20_000
_UPSET = 0.5
_HELD = 1e15  # a curvature at which no step moves a parameter
_FEW_BOTS = 100  # whose chains of wins are followed in less time than SciPy's graph module takes to load
_PAIR_NOISE = np.sqrt(2)
MOST_BOTS_EXACTLY = 2000  # past that, no matrix with a row and a column for each bot is filled in


class Meetings(NamedTuple):
    """An entry for each distinct pair of bots, pair of seats and result."""

    first: Any
    second: Any
    leads: Any  # sparse, times the parameters: how far the one is expected to finish ahead
    information: Floats  # what the model expects all such meetings to tell of that lead
    deals_by_bot: Floats


class _Cells(NamedTuple):
    """Each distinct meeting (two bots, their seats, the result) with how often it happened."""

    upper: Any  # times the parameters: the top of the range in which the noise must have fallen
    lower: Any  # and its bottom, which counts for ties only
    first: Any
    second: Any
    is_tie: Any
    is_first_ahead: Any
    counts: Floats
    by_deal: Any  # a row a deal, a column a cell
    holds_margin: bool = False  # so a fit leaves the draw margin where it starts


class Fit(NamedTuple):
    """The parameters are the skills, the seat effects, and last the draw margin."""

    skills: Floats  # less the mean of those who played
    seat_effects: Floats
    draw_margin: float
    played: NDArray[np.bool_]
    hessian: Any  # sparse, of the negative log posterior
    deal_gradients: Any  # sparse, a row a deal and a column a parameter
    meetings: Meetings
    cells: _Cells


def fit(outcomes: Outcomes, with_seats: bool = True) -> Fit:
    cells = _tabulate(outcomes, with_seats)
    parameters = np.zeros(cells.upper.shape[1])
    if cells.is_tie.any():
        parameters[-1] = 0.1  # without a margin to start from, a tie would be impossible
    return _fit_cells(cells, parameters, _deals_by_bot(outcomes))


def fit_for_chances(outcomes: Outcomes) -> Fit:
    """After early stopping, its draw margin is the one that fixed deals would give.

    The closest bots then play most of the matches, and their ties would make ties seem likely for all.
    """
    fitted = fit(outcomes)
    cells, deals_by_bot = fitted.cells, fitted.meetings.deals_by_bot
    if not (outcomes.stops_early and cells.is_tie.any()):
        return fitted
    pairs = np.minimum(cells.first, cells.second) * len(fitted.skills) + np.maximum(cells.first, cells.second)
    _, pair = np.unique(pairs, return_inverse=True)
    met = np.bincount(pair, cells.counts)
    even = _fit_cells(
        cells._replace(counts=cells.counts * met.mean() / met[pair]), _start(fitted), deals_by_bot
    )
    return _fit_cells(cells._replace(holds_margin=True), _start(even), deals_by_bot)


def _start(fitted: Fit) -> Floats:
    return np.concatenate([fitted.skills, fitted.seat_effects, [fitted.draw_margin]])


def _deals_by_bot(outcomes: Outcomes) -> Floats:
    """Counted, since in a benchmark many tables play one deal."""
    rows, _ = outcomes.seated.nonzero()
    places = outcomes.bots[outcomes.seated], outcomes.deals[rows]
    has_played = sparse.csr_array(
        (np.ones(len(rows), np.bool_), places), (len(outcomes.names), outcomes.deal_count)
    )
    return np.array(np.diff(has_played.indptr), float)


def with_upsets(fitted: Fit) -> Fit | None:
    """The fit as if each group of bots that won, or lost, all its matches with others had had half an upset.

    Only the prior keeps such a group's skill finite, and the curvature there says nothing of how far the
    other way it could lie. None where there is no such group.
    """
    cells, bots = fitted.cells, len(fitted.skills)
    winner = np.where(cells.is_first_ahead, cells.first, cells.second)
    loser = cells.first + cells.second - winner
    groups = _mutual_groups(
        bots, np.append(winner, loser[cells.is_tie]), np.append(loser, winner[cells.is_tie])
    )
    one_sided = np.flatnonzero(groups[winner] != groups[loser])
    if not len(one_sided):
        return None
    # The upset is shared among the meetings by how much each tells, so it falls on the nearest rivals.
    information, share = fitted.meetings.information[one_sided] + 1e-300, np.zeros(len(one_sided))
    for side in (groups[winner[one_sided]], groups[loser[one_sided]]):
        share = np.maximum(share, information / np.bincount(side, information)[side])
    signs = np.append(-np.ones(cells.upper.shape[1] - 1), 1)  # the lead is reversed, and the margin is not
    upsets = cells.upper[one_sided] @ sparse.diags_array(signs)
    grown = _Cells(
        upper=sparse.vstack([cells.upper, upsets], "csr"),
        lower=sparse.vstack([cells.lower, upsets], "csr"),
        first=np.append(cells.first, cells.first[one_sided]),
        second=np.append(cells.second, cells.second[one_sided]),
        is_tie=np.append(cells.is_tie, cells.is_tie[one_sided]),
        is_first_ahead=np.append(cells.is_first_ahead, ~cells.is_first_ahead[one_sided]),
        counts=np.append(cells.counts, _UPSET * share),
        by_deal=sparse.hstack([cells.by_deal, sparse.csr_array((cells.by_deal.shape[0], len(share)))], "csr"),
        holds_margin=cells.holds_margin,
    )
    return _fit_cells(grown, _start(fitted), fitted.meetings.deals_by_bot)


def _mutual_groups(bots: int, winners: Any, losers: Any) -> Any:
    """A label for each bot. Two share one if a chain of wins or ties leads from each to the other."""
    if bots <= _FEW_BOTS:
        reaches = np.eye(bots, dtype=np.bool_)
        reaches[winners, losers] = True
        for _ in range(bots.bit_length()):
            reaches = reaches @ reaches
        return (reaches & reaches.T).argmax(axis=1)
    from scipy.sparse.csgraph import connected_components  # noqa: PLC0415 (slow to load)

    beats = sparse.csr_matrix((np.ones(len(winners)), (winners, losers)), (bots, bots))
    return connected_components(beats, connection="strong")[1]


def _fit_cells(cells: _Cells, parameters: Floats, deals_by_bot: Floats) -> Fit:
    """By Newton's method, from these parameters."""
    bots = len(deals_by_bot)
    is_small = bots <= MOST_BOTS_EXACTLY
    for _ in range(100):
        loss, by_cell, hessian = _derivatives(cells, parameters)
        gradient = by_cell.T @ cells.counts + PRIOR_PRECISION * parameters
        step = np.linalg.solve(hessian.toarray(), gradient) if is_small else solve(hessian, gradient, 1e-8)
        if np.abs(step).max() < 1e-8:
            break
        for _ in range(40):
            if _loss(cells, parameters - step)[0] <= loss + 1e-9 * abs(loss):
                break
            step /= 2
        parameters -= step

    played = deals_by_bot > 0
    mean = played / max(1, int(played.sum()))
    return Fit(
        skills=np.where(played, parameters[:bots] - mean @ parameters[:bots], 0),
        seat_effects=parameters[bots:-1],
        draw_margin=float(parameters[-1]),
        played=played,
        hessian=hessian,
        deal_gradients=cells.by_deal @ by_cell,
        meetings=Meetings(
            first=cells.first,
            second=cells.second,
            leads=cells.upper,
            information=_information(cells, parameters),
            deals_by_bot=deals_by_bot,
        ),
        cells=cells,
    )


def solve(matrix: Any, right: Any, tolerance: float) -> Any:
    """By conjugate gradients, for a vector or for all columns of a block at once."""
    from scipy.sparse.linalg import LinearOperator, cg  # noqa: PLC0415 (slow to load)

    # Scaled to a unit diagonal, so that a bot with many matches converges with the rest.
    scale = sparse.diags_array(matrix.diagonal() ** -0.5)
    scaled = (scale @ matrix @ scale).tocsr().astype(right.dtype)

    def times(flat: Any) -> Any:
        return (scaled @ flat.reshape(right.shape)).ravel()

    operator = LinearOperator((right.size, right.size), times, dtype=right.dtype)
    solution, _ = cg(
        operator, (scale @ right).astype(right.dtype).ravel(), rtol=tolerance, maxiter=_MOST_STEPS
    )
    return scale @ solution.reshape(right.shape)


def _keys(outcomes: Outcomes) -> Iterator[tuple[Any, Any]]:
    bots, seats = len(outcomes.names), outcomes.bots.shape[1]
    for (one, other), first, second, result, deal in outcomes.pairs():
        meeting = ((one * seats + other) * bots + first.astype(np.int64)) * bots + second
        yield meeting * 3 + result + 1, deal


def _tabulate(outcomes: Outcomes, with_seats: bool) -> _Cells:
    bots, seats = len(outcomes.names), outcomes.bots.shape[1]
    # One pair of seats at a time, so that memory does not grow with the square of the table.
    distinct, blocks = [], []
    for keys, deals in _keys(outcomes):
        distinct.append(np.unique(keys))
        places = deals, np.searchsorted(distinct[-1], keys).astype(np.int32)
        shape = outcomes.deal_count, len(distinct[-1])
        blocks.append(sparse.csr_array((np.ones(len(keys), np.float32), places), shape))
    by_deal = sparse.hstack(blocks, "csr")
    one, other, first, second, result = np.unravel_index(
        np.concatenate(distinct), (seats, seats, bots, bots, 3)
    )
    is_tie = result == 1
    lead = np.where(result == 0, -1.0, 1.0)
    rows = np.repeat(np.arange(len(result)), 5)
    columns = np.stack([first, second, bots + one, bots + other, np.full_like(one, bots + seats)], 1).ravel()

    def bound(margin: Any) -> Any:
        weights = np.stack([lead, -lead, lead * with_seats, -lead * with_seats, margin * is_tie.any()], 1)
        return sparse.csr_array(
            (weights.ravel() / _PAIR_NOISE, (rows, columns)), (len(lead), bots + seats + 1)
        )

    counts = np.bincount(by_deal.indices, by_deal.data, len(lead)).astype(float)
    return _Cells(
        upper=bound(np.where(is_tie, 1.0, -1.0)),
        lower=bound(-np.ones(len(lead))),
        first=first,
        second=second,
        is_tie=is_tie,
        is_first_ahead=result == 2,
        counts=counts,
        by_deal=by_deal,
    )


def _loss(cells: _Cells, parameters: Floats) -> tuple[float, Floats, Floats, Floats]:
    """The negative log posterior; and for each cell its two bounds and its log probability."""
    upper, lower = cells.upper @ parameters, np.where(cells.is_tie, cells.lower @ parameters, -1e3)
    # The lower tail keeps its precision, so mirror a tie that lies in the upper one.
    mirror = cells.is_tie & (lower > 0)
    top, bottom = log_ndtr(np.where(mirror, -lower, upper)), log_ndtr(np.where(mirror, -upper, lower))
    with np.errstate(all="ignore"):  # a step too far gives NaN, and is halved
        log_chance = top + np.log1p(-np.exp(bottom - top))
    loss = PRIOR_PRECISION * parameters @ parameters / 2 - cells.counts @ log_chance
    return float(loss), upper, lower, log_chance


def _densities(upper: Floats, lower: Floats, log_chance: Floats) -> tuple[Floats, Floats]:
    """The noise's density at each cell's two bounds, over that cell's probability."""
    at_upper, at_lower = (np.exp(-(x**2) / 2 - log_chance) / np.sqrt(2 * np.pi) for x in (upper, lower))
    return at_upper, at_lower


def _information(cells: _Cells, parameters: Floats) -> Floats:
    _, upper, lower, log_chance = _loss(cells, parameters)
    at_upper, at_lower = _densities(upper, lower, log_chance)
    curvature = (at_upper - at_lower) ** 2 + upper * at_upper - lower * at_lower
    information: Floats = cells.counts * np.maximum(curvature, 0)
    return information


def _derivatives(cells: _Cells, parameters: Floats) -> tuple[float, Any, Any]:
    """The loss, the gradient of one meeting in each cell, and the whole Hessian."""
    loss, upper, lower, log_chance = _loss(cells, parameters)
    at_upper, at_lower = _densities(upper, lower, log_chance)

    def scaled(rows: Any, by: Floats) -> Any:
        return rows.multiply(by[:, None]).tocsr()

    by_cell = scaled(cells.lower, at_lower) - scaled(cells.upper, at_upper)
    curvature = (
        by_cell.T @ scaled(by_cell, cells.counts)
        + cells.upper.T @ scaled(cells.upper, cells.counts * upper * at_upper)
        - cells.lower.T @ scaled(cells.lower, cells.counts * lower * at_lower)
    )
    precisions = np.full(len(parameters), PRIOR_PRECISION)
    precisions[-1] += _HELD * cells.holds_margin
    return loss, by_cell, curvature + sparse.diags_array(precisions)
