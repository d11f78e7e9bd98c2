"""The CORP decomposition: score = miscalibration − discrimination + uncertainty."""

from dataclasses import dataclass

from ..core.arrays import compute_mean
from ..core.scores import SCORES, PerScore, ScoredForecasts, compute_expected_scores
from .pooling import Pools


@dataclass
class ScoreParts:
    mcb: float
    dsc: float
    unc: float


@dataclass
class Decomposition(PerScore[ScoreParts]):
    # With more than two classes, the one that is taken against the rest.
    against_rest: str | None


def decompose_scores(scored: ScoredForecasts, pools: Pools, against_rest: str | None = None) -> Decomposition:
    """For two classes. All three forecasts are scored under the same conventions, clipping included."""
    _, frequency, weight = pools.isotonic_blocks
    recalibrated = compute_expected_scores(frequency, frequency, scored.conventions)
    uncertainty = scored.score_constant(scored.class_shares)
    parts = []
    for score in SCORES:
        best = compute_mean(recalibrated[score], weight) * scored.multiplier
        # Discrimination is never negative, but for rounding.
        parts.append(ScoreParts(scored.totals[score] - best, max(uncertainty[score] - best, 0.0), uncertainty[score]))
    return Decomposition(parts[0], parts[1], against_rest)
