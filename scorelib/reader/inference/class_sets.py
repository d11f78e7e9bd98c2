"""Columns that hold one forecaster's probabilities of all the classes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, product
from string import digits

import numpy as np

from ...core.arrays import Floats, sample_evenly
from ...core.class_labels import match_headers, normalize_label
from ..extraction.scales import ODDS_SCALES
from .evidence import Forecaster, Profile, Proposal, convert_values, list_scales

# The values that a class's column may hold in each scale, even if they do not suggest that scale by themselves.
_RANGES = {"probability": (0, 1.01), "percent": (0, 101), "log-probability": (-np.inf, 0), "odds": (1.001, np.inf)}
_RANGES |= {"american": (100, np.inf), "fractional": (np.inf, np.inf)}


def create_forecaster(columns: Sequence[Profile]) -> Forecaster:
    """Columns that add up in some scale have that scale."""
    runs = [run for run in _find_runs(columns) if run.columns == tuple(columns)]
    return runs[0] if runs else Forecaster(tuple(columns), list_scales(columns) or ("probability",))


def find_class_sets(proposal: Proposal, graded: list[Profile]) -> list[Forecaster]:
    """By their sums, by their headers, or for want of either. `graded` holds the columns that fit some scale."""
    spec, outcome = proposal.spec, proposal.outcome
    headers, files = {profile.header for profile in graded}, {profile.column.file for profile in graded}
    counts = outcome.counts if outcome and (not outcome.is_binary or len(outcome.counts) > 2) else {}
    # A class may have only 0s and 1s.
    certain = {p for p in proposal.free if p.is_binary and p.is_numeric and p.column.file in files}
    certain = {p for p in certain if p.header in headers or "probability" in p.roles or (counts and not p.roles)}
    numeric = [p for p in proposal.free if p in certain or (not p.is_binary and (p.is_numeric or p.scales))]
    if (key := ("runs", *numeric)) not in (cache := proposal.profiles[0].cache):
        cache[key] = _find_runs(numeric) or _find_runs([p for p in numeric if certain and p not in certain])
    forecasters: list[Forecaster] = cache[key]
    least_count = max([sum(counts.values()) // 2, *(_count_matches(run.columns, counts) for run in forecasters)])
    families = {family: _count_matches(family, counts) for family in _list_families(numeric if counts else [], counts)}
    if (best_count := max(families.values(), default=0)) > least_count:
        return [create_forecaster(family) for family, count in families.items() if count == best_count]
    named = [profile for profile in graded if profile.has_forecast_name]
    pool = named if len(named) > 1 else [profile for profile in graded if not profile.is_integer] or graded
    if forecasters or len(pool) < 2:
        return forecasters
    is_matrix = len({(profile.header, profile.column.file) for profile in pool}) == 1 and pool[0].header
    is_logits = outcome and all("logit" in profile.roles for profile in pool)
    is_requested = spec.labels or spec.rescale or len(spec.outcome) == 1 < len(spec.outcome[0])
    has_class_count = 2 < len(counts) <= len(pool) <= 2 * len(counts)
    return [create_forecaster(pool)] if is_matrix or is_logits or is_requested or has_class_count else []


def _find_runs(profiles: Sequence[Profile]) -> list[Forecaster]:
    """Neighbouring columns whose rows mostly add up to 1 in some scale. The extractor checks every row."""
    runs, free = [], list(profiles)
    # Probabilities that add up to more than 1, as a bookmaker's do, are tried last.
    for scale, needs_rescale in [*product(_RANGES, [False]), ("probability", True), ("percent", True)]:
        (low, high), is_odds = _RANGES[scale], scale in ODDS_SCALES
        columns = [p for p in free if scale in p.scales or (p.is_numeric and low <= p.minimum <= p.maximum <= high)]
        columns = [p for p in columns if p.user_scale in ("", scale) and (len(p.column) >= 8 or not needs_rescale)]
        samples = [convert_values(profile.sample, scale) for profile in columns if len(columns) > 1]
        previous_stem = None
        while len(columns) > 1:
            # Enough small features would add up to 100 by chance. Nor does a run begin deep among numbered ones.
            is_possible = scale != "percent" or any(p.maximum > 1.01 for p in columns[: 10 if len(columns) > 20 else 1])
            is_possible &= (stem := columns[0].header.rstrip(digits)) != previous_stem or columns[0].index < 30
            run = tuple(columns[: _get_run_length(samples, is_odds or needs_rescale)] if is_possible else ())
            if not all(profile.is_binary for profile in run):
                is_named = not is_odds or all("odds" in profile.roles or profile.user_scale for profile in run)
                runs.append(Forecaster(run, (scale,) if is_named else (scale, scale), needs_rescale))
                free = [profile for profile in free if profile not in run]
            del columns[: len(run) or 1], samples[: len(run) or 1]
            previous_stem = None if run else stem
    return sorted(runs, key=lambda run: run.first.index)


def _get_run_length(samples: list[Floats], has_margin: bool) -> int:
    """How many of these columns, from the first, add up to 1."""
    rows = np.flatnonzero(np.isfinite(samples[0]))
    rows, totals, gaps = rows[sample_evenly(len(rows), 100)], np.zeros(min(len(rows), 100)), {}
    center, quantile = (1.07, 0.85) if has_margin else (1, 0.6)
    for length, values in enumerate(samples if len(rows) else (), 1):
        totals += np.nan_to_num(values[rows]).clip(-9, 9)
        gap = np.sort(np.abs(totals - center))[int(quantile * len(rows))]
        # Two printed decimals leave up to 0.005 for each column.
        if length > 1 and gap <= (0.09 if has_margin else min(0.005 * length, 0.05) + 1e-9):
            gaps[length] = gap
        if np.mean(totals > 1.2) > 0.4 or (gaps and has_margin):
            break
    # A last class that is nearly always near zero still belongs, unless it makes the sums worse.
    return max((length for length, gap in gaps.items() if gap <= 2 * min(gaps.values()) + 1e-6), default=0)


def _list_families(profiles: Sequence[Profile], counts: dict[str, int]) -> list[tuple[Profile, ...]]:
    """Columns whose headers differ only by one word or outcome label, such as logit_home and logit_away."""
    labels, families = set(map(normalize_label, counts)), defaultdict(list)
    for profile in profiles:
        words = profile.words[:8]
        for start, end in combinations(range(len(words) + 1), 2):
            # A class that never occurs still has a column of the same pattern.
            is_class = end == start + 1 and (len(words) > 1 or profile.is_probability)
            if is_class or normalize_label("".join(words[start:end])) in labels:
                families[words[:start], words[end:], profile.column.file].append(profile)
    return [tuple(family) for family in families.values() if len(family) > 1]


def _count_matches(columns: Sequence[Profile], counts: dict[str, int]) -> int:
    """How many outcomes name one of these columns, if more than one label does."""
    keys = match_headers([profile.header for profile in columns], counts)[1] if counts else {}
    return sum(map(counts.__getitem__, keys)) if len(keys) > (len(counts) > 1) else 0
