"""Which columns are the forecasts (condition 1 in docs/inputs.md), and in which scale."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.arrays import Floats
from ..header_aliases import is_named_after
from .class_sets import find_class_sets
from .evidence import Forecaster, Profile, Proposal, correlate, get_indicator

_NAME_POINTS = {"probability": 3, "predicted": 2, "logit": 1.5, "log-probability": 2, "odds": 1.5, "percent": 0.5}
_DECOY_POINTS = {"statistic": -5, "id": -4, "count": -4, "weight": -6, "weak_weight": -3}
# Half a unit of the second decimal, to which derived columns are often rounded.
_ROUNDING = 0.0051
_Group = list[Forecaster]


def list_forecasts(proposal: Proposal) -> Iterator[Proposal]:
    if proposal.forecasters:
        yield from _select(proposal, proposal.forecasters, 0, False)
        return
    outcome, has_others = proposal.outcome, len(proposal.profiles) > 2
    free = tuple(p for p in proposal.free if p.has_forecast_name or not (p.is_index and has_others))
    graded = [p for p in free if p.scales and (not p.is_binary or ("probability" in p.roles and "0.5" in p.counts))]
    varying = [p for p in graded if not p.is_constant or p.has_forecast_name or len(graded) == 1]
    singles = [Forecaster((profile,), profile.scales) for profile in varying]
    # Forecasts of only 0 and 1, or with mistakes that the extractor will locate.
    singles = singles or [Forecaster((p,), ("probability",)) for p in free if p.has_forecast_name or len(free) == 1]
    unknown = np.full(len(proposal.profiles[0].sample), np.nan)
    indicator = get_indicator(outcome.sample) if outcome and len(outcome.counts) <= 3 else unknown
    points = {single: _score_forecast(single, outcome, indicator) for single in singles}
    derived = _find_derived(sorted(singles, key=lambda single: -points[single])[:12], indicator)
    points |= {single: points[single] - 5 for single in derived}
    likely = [single for single in singles if single.first.is_probability or single.first.has_forecast_name]
    # Whatever its name, a column that stays close to a forecast may be one on another scale.
    likely = [f for f in singles if f in likely or any(_are_close(f, other) for other in likely[:3])]

    class_sets = find_class_sets(proposal._replace(free=free), graded)
    kinds = dict.fromkeys((len(f.columns), f.scales[0]) for f in class_sets)
    groups = [[f for f in class_sets if (len(f.columns), f.scales[0]) == kind] for kind in kinds]
    for group in groups + [class_sets] * (len(groups) > 1 == len({kind[0] for kind in kinds})):
        first, size, members = group[0], len(group[0].columns), {profile for f in group for profile in f.columns}
        values = np.array(list(map(first.read_sample, range(size))))
        # The number and the probability of the most probable class are no rivals.
        others = [f for f in likely if f.first not in members and not (f.first.is_integer and f.first.maximum <= size)]
        others = [single for single in others if not (abs(values.max(axis=0) - single.read_sample()) < _ROUNDING).all()]
        is_unlikely = first.scales[0] in ("probability", "percent") and abs(np.nansum(values, 0).mean() - 1) > 0.3
        is_unlikely |= size == 2 and not first.first.header[-1:].isdecimal() and correlate(*values) > 3
        bonus = 2.5 + 1.5 * first.first.is_probability - 2 * first.needs_rescale - 6 * is_unlikely
        yield from _select(proposal, group, bonus + 0.1 * (group is class_sets), bool(others) or len(groups) > 1)
        if size == 2 and (extra := [single for single in others if points[single] >= 4]):
            yield from _select(proposal, extra + group, bonus - 1, True)

    plain, best = singles if len(singles) == 1 else likely, max(points.values(), default=0)
    is_plain = not (derived or class_sets) and all(points[f] > -2 for f in plain) and _are_alike(plain, len(graded))
    for group, penalty in _list_single_groups(points, likely) if singles else ():
        is_doubtful = not (is_plain and group == plain)
        bonus = max(map(points.__getitem__, group)) - best + min(best, 3) / 2 - bool(class_sets)
        yield from _select(proposal, group, bonus - (penalty if is_doubtful else -0.1), is_doubtful)


def _select(proposal: Proposal, group: Sequence[Forecaster], points: float, is_doubtful: bool) -> Iterator[Proposal]:
    """A proposal for each scale of the first forecaster whose scale is in doubt."""
    spec, uncertain = proposal.spec, next((f.scales for f in group if len(f.scales) > 1), group[0].scales)
    rescale = any(forecaster.needs_rescale for forecaster in group) and not spec.forecast
    names, columns = tuple(tuple(p.name for p in f.columns) for f in group), [p for f in group for p in f.columns]
    base = proposal._replace(forecasters=tuple(group)).extend(points, *columns, forecast=names, rescale=rescale)
    base = base.add_doubts(forecast=is_doubtful, scale=len(uncertain) > 1, rescale=rescale)
    for rank, choice in enumerate(dict.fromkeys(uncertain)):
        scales = {f.first: choice if f.scales == uncertain else f.scales[0] for f in group}
        # A percent sign states its own scale.
        stated = {p: s for p, s in scales.items() if s != (p.user_scale or "probability") and not p.is_percent}
        is_for_all = len(stated) == len(scales) and len(set(scales.values())) == 1 and not spec.scale
        entries = [choice] if is_for_all else [f"{profile.name}={scale}" for profile, scale in stated.items()]
        yield base.extend(-2.5 * rank, scale=(*spec.scale, *entries))


def _list_single_groups(points: dict[Forecaster, float], likely: _Group) -> list[tuple[_Group, float]]:
    """With their penalties: the columns that agree with the best, all plausible ones, and each alone."""
    best, *others = sorted(points, key=lambda single: -points[single])
    peers = {single for single in points if points[single] >= points[best] - 1.6}
    plausible = [single for single in points if single in peers or (points[single] > 1 and single in likely)]
    related = [f for f in plausible if f.scales[0] == best.scales[0] or (f in likely and len(f.scales) == 1)]
    related = [f for f in related if f is best or _are_related([best, f], 2.5 - (points[f] > points[best] - 1))]
    is_tested = len(best.first.column) >= 15 or peers.issuperset(plausible)
    groups = [(related, 0 if is_tested else 1.5), (plausible, 1.2), *(([f], 0.8) for f in (best, *others[:4]))]
    return [item for index, item in enumerate(groups) if all(item[0] != other for other, _ in groups[:index])]


def _are_alike(group: _Group, graded_count: int) -> bool:
    """Whether the columns have one scale, and all have forecast names or are the only numbers."""
    kinds = {(single.first.has_forecast_name, single.scales) for single in group}
    are_related = all(len(single.first.header) < 2 for single in group) or _are_related(group, 1)
    return len(kinds) == 1 and (group[0].first.has_forecast_name or (graded_count <= len(group) and are_related))


def _are_related(group: _Group, min_z: float) -> bool:
    """Forecasters of the same events agree to some degree. Unnamed columns that do not may be features."""
    samples = [single.read_sample() for single in group[:8] if len(group) > 1 and len(single.first.column) >= 15]
    return all(any(one is not other and correlate(one, other) > min_z for other in samples) for one in samples)


def _are_close(one: Forecaster, other: Forecaster) -> bool:
    left, right = one.read_sample(), other.read_sample()
    return correlate(left, right) > max(3, 0.6 * len(left) ** 0.5) and bool(np.nanmean(abs(left - right)) < 0.15)


def _score_forecast(single: Forecaster, outcome: Profile | None, indicator: Floats) -> float:
    profile, fit = single.first, abs(correlate(single.read_sample(), indicator)) / len(indicator) ** 0.5
    points = max((_NAME_POINTS.get(role, 0) for role in profile.roles), default=0)
    points += min((_DECOY_POINTS.get(role, 0) for role in profile.roles), default=0)
    if outcome:
        is_in_outcome_file = profile.column.file is not None and profile.column.file == outcome.column.file
        points += is_named_after(outcome.header, profile.header) - 2 * (is_in_outcome_file > profile.has_forecast_name)
    points += 2.5 if profile.is_probability else -1 if len(single.scales) > 1 else 0
    return points + min(4 * fit, 1.5) * (len(indicator) > 9)


def _find_derived(singles: _Group, indicator: Floats) -> set[Forecaster]:
    """Columns computed from another: 1 − p, the maximum, another scale, a per-row loss, or a bound."""
    samples, derived = {single: single.read_sample() for single in singles if len(indicator) > 3}, set()
    for source, p in samples.items():
        if len(samples) < 2 or source in derived or not source.first.is_probability:
            continue
        error = np.abs(indicator - p)
        logs = np.log([p, p / (1 - p), 1 - error, 1 / (1 - error)])
        formulas = np.array([p, 1 - p, np.maximum(p, 1 - p), error, 1 - error, error**2, *logs])
        has_both_bounds = all(any((sign * (other - p) > 0).all() for other in samples.values()) for sign in (1, -1))
        for single, target in samples.items():
            is_copy, *matches = (abs(formulas - target) < _ROUNDING).sum(axis=1) > 0.9 * np.isfinite(p + target).sum()
            is_named = set(source.first.words) < set(single.first.words) or "statistic" in single.first.roles
            is_bound = len(p) >= 8 and (is_named or has_both_bounds) and ((p <= target).all() or (p >= target).all())
            if single is not source and (is_bound or (any(matches) and not is_copy)):
                derived.add(single)
    return derived
