"""A column of outcomes (condition 2 in docs/inputs.md), and the predicted labels that may stand beside it."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import combine_codes
from ...core.cell_values import is_empty, is_unresolved
from ...core.class_labels import normalize_label
from ..extraction.rules import compare_labels
from ..header_aliases import is_named_after, is_outcome_name
from .events import list_events
from .evidence import Forecaster, Profile, Proposal, correlate, get_indicator

_NAME_POINTS = {"outcome": 2.5, "weak_outcome": 1.5}
_NAME_POINTS |= {"id": -4, "date": -4, "count": -3, "statistic": -2, "weak_weight": -3}


def score_outcome_name(profile: Profile) -> float:
    points = sum(_NAME_POINTS.get(role, 0) for role in profile.roles) - 5 * profile.has_forecast_name
    return 4 if is_outcome_name(profile.header) else points - 3 * profile.is_constant


def list_label_readings(proposal: Proposal, outcome: Profile) -> Iterator[Proposal]:
    spec, forecast, is_single = proposal.spec, proposal.forecast, len(proposal.forecasters[0].columns) == 1
    points = 4 if outcome.header == forecast.header != "" and is_single else score_outcome_name(outcome)
    points += 0.5 * (outcome.index > forecast.index) + 0.6 * (abs(outcome.index - forecast.index) == 1)
    points += 2.5 * is_named_after(outcome.header, forecast.header) + 2 * (outcome.column.file != forecast.column.file)
    if "correct" in outcome.words:
        # Being correct is the outcome of a confidence, and a by-product of any other forecast.
        is_high = not (proposal.forecasters[0].read_sample() < 0.4).any()
        points += 3 if is_high or forecast.words[-1:] == ("confidence",) else -3
    columns = () if spec.outcome_rule else (outcome,) if spec.outcome else _find_partners(proposal, outcome)
    points += 2.2 * (len(columns) > 1) - 3 * outcome.is_unique
    base = proposal.extend(points, *columns, outcome=tuple((profile.name,) for profile in columns))
    base = base.add_doubts(outcome=any(not compare_labels(p.column, outcome.column)[0].all() for p in columns[1:]))
    confidences = list(_list_confidences(base, outcome) if is_single and base.is_open("predicted_label") else ())
    readings = [*list_events(base, outcome), *confidences]
    if not readings and (spec.outcome or spec.outcome_rule or is_outcome_name(outcome.header)):
        # The extractor says what is wrong with it.
        readings = [base.extend(-6).add_doubts(outcome=outcome.counts)]
    # Words such as "cancelled" are void, unless they are classes.
    voids = [(p, key) for p in columns for key in p.column.labels.keys if is_unresolved(key) and not is_empty(key)]
    for reading in readings:
        predicted = [p.column.labels.keys for p in proposal.profiles if p.name in reading.spec.predicted_label]
        classes = {normalize_label(k) for labels in ([spec.positive], *reading.spec.labels, *predicted) for k in labels}
        missing = [f"{profile.name}={key}" for profile, key in voids if normalize_label(key) not in classes]
        yield reading.extend(missing=(*spec.missing, *missing)).add_doubts(predicted_label=confidences)


def _list_confidences(proposal: Proposal, outcome: Profile) -> Iterator[Proposal]:
    """The forecast as the confidence in another column's label."""
    first, forecast = proposal.forecasters[0], proposal.forecast
    sample, indicator = first.read_sample(), get_indicator(outcome.sample)
    twins = [p for p in proposal.free if forecast.is_numeric and _has_same_labels(p, outcome)]
    # A column that is named after the forecaster holds that forecaster's answers, and not the right ones.
    name_points = {p: 2.5 * is_named_after(p.header, forecast.header) for p in (outcome, *twins)}
    for twin in sorted(twins, key=lambda twin: -name_points[twin])[:3]:
        low_share, words = float(np.mean(sample < 0.5)), (*outcome.words, *twin.words)
        fit = correlate(sample, compare_labels(twin.sample, outcome.sample)[0].astype(np.float64))
        is_likely = low_share < 0.25 or len(outcome.counts) > 2 or fit > abs(correlate(sample, indicator)) + 1
        is_thresholded = low_share and len(twin.counts) == 2 and _is_predicted_label(twin, first)
        is_correctness = "correct" in words and "answer" not in words and twin.is_binary and outcome.is_binary
        if (is_likely or "confidence" in forecast.words) and not (is_thresholded or is_correctness):
            columns = _find_partners(proposal, twin)
            points = 3.5 * is_likely + 3 * outcome.is_unique - 4 * (len(columns) < len(proposal.forecasters))
            points += (score_outcome_name(twin) <= score_outcome_name(outcome)) + 0.3 * twin.has_forecast_name
            points += 4 * (len(columns) > 1) + name_points[twin] - 2 * name_points[outcome]
            yield proposal.extend(points, *columns, predicted_label=tuple(p.name for p in columns))


def _has_same_labels(other: Profile, outcome: Profile) -> bool:
    if outcome.is_binary and other.is_binary:
        # Unnamed 0s and 1s are usually features.
        is_alike = other.counts.keys() == outcome.counts.keys() and not other.is_numeric
        return len(other.counts) > 1 and (is_alike or bool(other.roles & {"predicted", "outcome", "weak_outcome"}))
    is_named = other.has_forecast_name or "weak_outcome" in other.roles or not other.is_numeric
    shared_count = len({*other.sample.labels.keys} & {*outcome.sample.labels.keys}) if is_named and other.counts else 0
    is_similar = 3 * shared_count >= max(len(outcome.counts), 4)
    return is_similar and compare_labels(outcome.sample, other.sample)[0].mean() > min(0.3, 1.4 / shared_count)


def _find_partners(proposal: Proposal, column: Profile) -> tuple[Profile, ...]:
    """Each forecaster's own column of this kind: in its file, or with its name, as correct_a goes with conf_a."""
    forecasts = [forecaster.first for forecaster in proposal.forecasters]
    is_by_file = len({forecast.column.file for forecast in forecasts}) > 1
    shared_words = set(forecasts[0].words).intersection(*(forecast.words for forecast in forecasts))

    def get_signature(profile: Profile, forecast: Profile) -> list[str] | None:
        name = set() if is_by_file else set(forecast.words) - shared_words
        is_partner = (is_by_file or name) and name <= set(profile.words) and profile.column.file == forecast.column.file
        return [word for word in profile.words if word not in name] if is_partner and profile.counts else None

    if not 1 < len(forecasts) <= 50 or (signature := get_signature(column, forecasts[0])) is None:
        return (column,)
    partners = [next((p for p in proposal.free if get_signature(p, f) == signature), column) for f in forecasts[1:]]
    return (column, *partners) if len({column, *partners}) == len(forecasts) else (column,)


def _is_predicted_label(profile: Profile, forecaster: Forecaster) -> bool:
    """Whether the label follows from the forecast on every row."""
    if not 1 < len(profile.counts) <= max(len(forecaster.columns), 2) or not forecaster.first.is_numeric:
        return False
    if len(forecaster.columns) > 2:
        top = np.array([column.sample_values for column in forecaster.columns]).argmax(axis=0)
        return int(combine_codes(top, profile.sample.labels.codes).max()) + 1 == len(profile.sample.labels.keys)
    values = forecaster.first.column.numbers.values
    first, second = (values[(get_indicator(profile.column, key) == 1) & ~np.isnan(values)] for key in profile.counts)
    return min(len(first), len(second)) > 0 and (first.max() <= second.min() or second.max() <= first.min())


def check_outcome(proposal: Proposal, outcome: Profile, rivals: set[Profile]) -> tuple[float, bool]:
    """Points and doubt. `rivals` are the outcomes of nearly as good readings, and the free columns are unexplained."""
    first, forecast, spare, row_count = proposal.forecasters[0], proposal.forecast, proposal.free, len(outcome.column)
    has_rival = any(not _is_predicted_label(rival, first) or _is_predicted_label(outcome, first) for rival in rivals)
    is_conventional, name_points = is_outcome_name(outcome.header), score_outcome_name(outcome)
    is_testable = has_rival or row_count >= 15 or any(profile.is_binary for profile in spare)
    may_be_prediction = not is_conventional or (outcome.words == ("label",) and len(spare) > 0)
    is_suspect = may_be_prediction and is_testable and _is_predicted_label(outcome, first)
    is_matched = len(first.columns) > 1 and not (outcome.is_binary or outcome.is_numeric or "labels" in proposal.doubts)
    is_namesake = len(outcome.words) == 1 and is_named_after(outcome.header, forecast.header)
    is_explained = not spare or is_conventional or is_matched or is_namesake or outcome.header == forecast.header != ""
    is_doubtful = has_rival or is_suspect or name_points < -2 or not is_explained
    if len(proposal.profiles) == 2 and (name_points >= 0 or not outcome.header):
        # Typed pairs raise no question of roles: the forecast comes first.
        is_doubtful = (is_suspect and bool(outcome.header or forecast.header)) or (outcome.index == 0 and has_rival)
    return -3 * ((is_doubtful and is_unrelated(first, outcome)) + (is_suspect and row_count >= 15)), is_doubtful


def is_unrelated(forecaster: Forecaster, outcome: Profile) -> bool:
    """This only orders the choices of a question: a forecast usually says something about its outcome."""
    if len(outcome.column) < 30 or len(forecaster.columns) > 1 or not (outcome.is_binary or len(outcome.counts) == 2):
        return False
    return abs(correlate(forecaster.read_sample(), get_indicator(outcome.sample))) < 1.5
