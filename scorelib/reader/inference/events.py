"""Which outcome each forecast column is the probability of (conditions 4 and 5 in docs/inputs.md)."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from ...core.cell_values import NO, TIE, get_truth, get_truths, is_empty, parse_number
from ...core.class_labels import list_class_names, match_headers, normalize_label
from ..extraction.rules import ORDER_CLASSES
from ..header_aliases import is_named_after, is_outcome_name
from ..spec import Names, select_for
from .evidence import Forecaster, Profile, Proposal, convert_values, correlate, get_indicator

_MAX_EVENT_LABELS = 8
_NEGATIONS = {"no", "not", "non", "не", "нет", "안"}


def list_events(proposal: Proposal, outcome: Profile) -> Iterator[Proposal]:
    spec, labels, counts = proposal.spec, outcome.column.labels, outcome.counts
    class_sets = [forecaster for forecaster in proposal.forecasters if len(forecaster.columns) > 1]
    gaps = [key for key in labels.keys if key not in counts and key]
    if len(counts) == 1 and (not outcome.is_binary or (*counts, *gaps) == ("+", "-")):
        # Beside one class, "cancelled" or "none" is the other.
        counts = counts | {key: labels.counts[key] for key in gaps if not is_empty(key) or key in ("none", "-")}
    is_amount = outcome.is_numeric and len(counts) > 3 and not outcome.roles & {"outcome", "weak_outcome"}
    if spec.predicted_label or spec.class_column or spec.labels or (spec.positive and not class_sets):
        yield proposal.extend(2 * outcome.is_binary + (len(outcome.counts) == 2))
    elif class_sets:
        for points, is_doubtful, orders in _list_class_orders(class_sets, outcome):
            # A single column beside them is the probability of yes.
            by_set = {forecaster: select_for(orders, index, ()) for index, forecaster in enumerate(class_sets)}
            orders = [by_set.get(forecaster, ("0", "1")) for forecaster in proposal.forecasters]
            ordered = proposal.extend(points, labels=tuple(orders if len(set(orders)) > 1 else orders[:1]))
            if outcome.is_binary or len(class_sets) == len(orders):
                yield ordered.add_doubts(labels=is_doubtful)
    elif len(counts) == 1 < len(labels.keys) and counts.keys() <= {"x", "✓", "✔", "v"}:
        ticks = proposal.add_doubts(rest=True)
        yield from (ticks.extend(1, labels=(("", labels.get_spelling(*counts)),), rest=True), ticks)
    elif outcome.is_binary and len(counts) == len(outcome.counts):
        yield from _list_directions(proposal, outcome)
    elif 0 < len(counts) <= _MAX_EVENT_LABELS and not is_amount:
        yield from _list_named_events(proposal, outcome, counts)


def _list_directions(proposal: Proposal, outcome: Profile) -> Iterator[Proposal]:
    """Whether the forecasts are of yes, or of no."""
    forecast, truths, is_alone = proposal.forecast, get_truths(outcome.counts), len(proposal.forecasters) == 1
    subject, is_conventional = normalize_label("".join(forecast.subject)), is_outcome_name(outcome.header)
    is_opposite = get_truth(subject) == NO and (len(subject) > 1 or subject == "0" != forecast.header)
    is_opposite |= forecast.has_forecast_name and bool(_NEGATIONS & (set(forecast.subject) ^ set(outcome.words)))
    is_related = is_conventional or is_named_after(outcome.header, forecast.header)
    is_unrelated = is_alone and forecast.has_forecast_name and subject and outcome.subject and not is_related
    # A forecast that is named after something must not rank the outcomes backwards.
    named = [f for f in proposal.forecasters if f.first.subject]
    z_scores = [correlate(f.read_sample(), get_indicator(outcome.sample)) for f in named]
    if outcome.sample is not outcome.column and min(z_scores, default=5) < 5:
        indicator = get_indicator(outcome.column)
        z_scores = [correlate(convert_values(f.first.column, f.scales[0]), indicator) for f in named]
    is_strict = is_alone and (forecast.has_forecast_name or not is_conventional)
    is_backward = min(z_scores, default=0) < (0 if is_strict else -2)
    is_doubtful = (is_opposite or is_backward or is_unrelated) and not (subject in truths and len(subject) > 1)
    reversal_points = 3 * is_opposite - 1.8 - 1.2 * float(np.clip(max(z_scores, default=0), -2, 1 + is_opposite))
    yield proposal.extend(1.7 - max(reversal_points, 0)).add_doubts(positive=is_doubtful)
    if is_doubtful or is_opposite:
        no = next((outcome.column.labels.get_spelling(key) for key, truth in truths.items() if truth == NO), "0")
        yield proposal.extend(1.7 + min(reversal_points, 0), positive=no).add_doubts(positive=is_doubtful)


def _list_named_events(proposal: Proposal, outcome: Profile, counts: dict[str, int]) -> Iterator[Proposal]:
    words, truths, sample = proposal.forecast.subject, get_truths(counts), proposal.forecasters[0].read_sample()
    classes = [key for key in sorted(counts, key=lambda key: -counts[key]) if truths[key] != TIE or len(counts) == 2]
    z_scores = {key: correlate(sample, outcome.sample.labels.map_keys(key.__eq__, np.float64)) for key in classes}
    for key in classes:
        names = tuple(map(outcome.column.labels.get_spelling, sorted(classes, key=key.__eq__)))
        is_named = normalize_label(key) == normalize_label("".join(words)) and not key.isdecimal()
        points = 1.3 + 3 * is_named + 1.5 * any(word.startswith(key) or key.startswith(word) for word in words)
        points += max(z_scores[key] - max(z_scores.values()), -3) - (2 + 1.5 * outcome.is_numeric) * (len(names) > 2)
        is_doubtful = not is_named or len(names) > 2 or (z_scores[key] < 0 and len(sample) > 9)
        event = proposal.extend(points, positive=names[-1]).add_doubts(positive=is_doubtful)
        yield event.extend(labels=(names,) if len(names) == 2 else (), rest=len(names) > 2)
        if is_doubtful and len(classes) == 2 < len(counts):
            # Between named sides, a draw is usually just another way for the event not to occur.
            yield event.extend(0.1, rest=True)


def _list_class_orders(class_sets: list[Forecaster], outcome: Profile) -> list[tuple[float, bool, list[Names]]]:
    """Points, doubt, and the labels of each set or of all: by name, by number, or else in each possible order."""
    first, labels, counts = class_sets[0], outcome.column.labels, outcome.counts
    class_count, total = len(first.columns), sum(counts.values())
    known_counts = {key: count for key, count in labels.counts.items() if key}
    matches = [match_headers([profile.header for profile in f.columns], known_counts) for f in class_sets]
    matched_count = min(sum(counts.get(key, 0) for key in indexes) for _, indexes in matches)
    names = next(list_class_names([profile.header for profile in first.columns]), [])
    is_numbered = all(name.isdecimal() and len(name) < 9 for name in names)
    ranks = np.argsort(np.argsort(list(map(int, names)))).tolist() if names and is_numbered else range(class_count)
    orders = [tuple(str(rank + start) for rank in ranks) for start in (0, 1)]
    orders = [order for order in orders if counts.keys() <= set(order)]
    # A column of 0s and 1s is rarely the outcome of more classes.
    penalty = 5 * (outcome.is_binary and len(counts) < 3 <= class_count)
    if matched_count == total or (2 * matched_count > total and not orders and len(counts) <= class_count + 2):
        return [(4 - penalty / 2, False, [tuple(found) for found, _ in matches])] * all(found for found, _ in matches)
    if is_numbered and len(orders) == 1 and (class_count > 2 or not names):
        return [(3 - penalty, False, orders)]
    keys = sorted(counts, key=lambda key: (parse_number(key) or 0, key))
    indicators = {key: get_indicator(outcome.sample, key) for key in keys[:class_count]}
    if is_comparison := counts.keys() <= set(ORDER_CLASSES) and class_count == 3:
        draws = [index for index, name in enumerate(names) if get_truth(name.casefold()) == TIE or name in "xX"]
        keys = ["greater", "less"]
        keys.insert(draws[0] if draws else 1, "equal")
    elif outcome.is_binary and class_count == 2:
        keys, indicators = ["0", "1"], {"0": -get_indicator(outcome.sample), "1": get_indicator(outcome.sample)}
    if len(keys) == class_count:
        orders += permutations(keys) if class_count <= 3 else map(tuple, (keys, keys[::-1]))
    pairs = {order: [(n, indicators[key]) for n, key in enumerate(order) if key in indicators] for order in orders}
    fits = [sum(correlate(first.read_sample(n), indicator) for n, indicator in pairs[order]) for order in pairs]
    points = [1.5 - penalty + 1.5 * max((fit - max(fits)) / class_count, -2) for fit in fits]
    spellings = [tuple(labels.get_spelling(key) if key in counts else key for key in order) for order in pairs]
    is_certain = is_comparison and fits[0] > -3
    return [(points[n] + 0.6 * (n == 0), n > 0 or not is_certain, [order]) for n, order in enumerate(spellings)]
