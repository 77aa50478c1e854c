"""What the batch fit expects when bots meet, with the seats shared evenly."""

import numpy as np
from scipy.special import ndtr

from ladder.rating.batch import fit_for_chances
from ladder.rating.outcomes import Floats, Outcomes
from ladder.rating.uncertainty import covariance, doubts_of_order, uncertainty

_DRAWS = 1000
_RIVALS_IN_DRAWS = 64


def chances_of_winning(outcomes: Outcomes) -> Floats:
    """That each row's bot finishes ahead of each column's. The less sure their gap, the nearer to even."""
    fitted = fit_for_chances(outcomes)
    covariances = covariance(fitted)
    variances = np.diag(covariances)
    spreads = np.sqrt(2 + variances[:, None] + variances - 2 * covariances)
    chances: Floats = ndtr((fitted.skills[:, None] - fitted.skills - fitted.draw_margin) / spreads)
    return chances


def expected_scores(outcomes: Outcomes) -> tuple[list[int], Floats, Floats]:
    """The bots that played, each one's expected score against the others, and draws of its error.

    A score is the chance of finishing ahead, a tie counting half.
    """
    fitted = fit_for_chances(outcomes)
    spread = uncertainty(fitted)
    played, (centres, errors) = spread.bots, doubts_of_order(fitted, spread)
    skills, margin = fitted.skills[played], fitted.draw_margin

    def against(own: Floats, rivals: Floats) -> Floats:
        gaps = own[:, None] - rivals
        total = (ndtr((gaps - margin) / np.sqrt(2)) + ndtr((gaps + margin) / np.sqrt(2))).sum(axis=1) / 2
        scores: Floats = (total - 0.5) / (len(rivals) - 1)  # less its half against itself
        return scores

    scores = np.concatenate(
        [against(part, skills) for part in np.array_split(skills, 1 + len(skills) // 100)]
    )
    # In a large field, an even sample of rivals shows well enough how the scores move.
    sample = np.argsort(skills)[:: -(-len(skills) // _RIVALS_IN_DRAWS)]
    drawn = np.array([against(moved, moved[sample]) for moved in centres + errors[:_DRAWS]])
    return played, scores, drawn - against(skills, skills[sample])
