"""A forecaster's outcomes as class indexes, and its event."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from ...core.arrays import Ints, Mask
from ...core.cell_values import NO, TIE, YES, get_label_key, get_truth, get_truths, is_empty
from ...core.class_labels import find_event_index, list_class_names, match_labels, normalize_label, pair_headers
from ...core.forecasts import Forecasts
from ...errors import Choice, InputError, create_choice
from ...i18n import create_message
from ..spec import Names, TableSpec, select_for
from ..table import Column, Table
from .row_status import RowStatus
from .rules import derive_outcome, parse_rule

_EMPTY, _INVALID, _TIED = -1, -2, -3
_MAX_CHOICES = 6
# Each row's class index, which is any for a row that is left out, the class names, and which rows are ties.
Outcomes: TypeAlias = tuple[Ints, Names, Mask | None]


def read_outcomes(table: Table, spec: TableSpec, index: int, columns: list[Column], status: RowStatus) -> Outcomes:
    labels, predicted = select_for(spec.labels, index, ()), select_for(spec.predicted_label, index, "")
    if len(columns) > 1:
        headers = [column.header for column in columns]
        labels = labels or tuple(next(list_class_names(headers), [column.name for column in columns]))
        if not len(labels) == len(set(map(normalize_label, labels))) == len(columns):
            raise InputError("label_count", count=len(columns), names=labels[:12])
        if predicted or spec.event_count:
            raise InputError("one_column_only", option="--predicted-label" if predicted else "--event-count")
    if spec.event_count:
        return np.ones(len(table), dtype=np.int8), ("0", "1"), None
    outcomes = table.get_columns(select_for(spec.outcome, index, ()))
    outcomes = outcomes or [derive_outcome(*parse_rule(table, spec.outcome_rule), status)]
    if len(outcomes) > 1:
        return _read_one_hot(outcomes, labels if len(columns) > 1 else (), status)
    if predicted:
        correctness = derive_outcome(table.get_column(predicted), "==", outcomes[0], status)
        return _read_event(correctness, (), TableSpec(), status)
    if len(columns) == 1:
        return _read_event(outcomes[0], labels, spec, status)
    codes = match_labels(labels, {key: count for key, count in outcomes[0].labels.counts.items() if key})
    # A class may well be called None, if a column is.
    codes = {k: n for k, n in codes.items() if not is_empty(k) or normalize_label(k) == normalize_label(labels[n])}
    return _apply_codes(outcomes[0], codes, labels, spec, status, [])


def _create_event_choices(names: Sequence[str]) -> list[Choice]:
    return [Choice(create_message("choice.positive", name=name), {"positive": name}) for name in names[:_MAX_CHOICES]]


def _read_event(column: Column, labels: Names, spec: TableSpec, status: RowStatus) -> Outcomes:
    """Outcomes for forecasts of one event, which becomes class 1. Unless named, the event is yes."""
    if len(labels) not in (0, 2):
        raise InputError("label_count", count=2, names=labels[:12])
    positive = spec.positive or (labels[1] if labels else "1")
    event_key, label_keys = get_label_key(positive), list(map(get_label_key, labels))
    counts = {k: n for k, n in column.labels.counts.items() if not is_empty(k) or k in (event_key, *label_keys)}
    truths, event_truth, ranked = get_truths(counts), get_truth(event_key), sorted(counts, key=lambda k: -counts[k])
    is_yes_no = not spec.positive or None not in truths.values() or {YES, NO} <= set(truths.values())
    if (set(map(get_truth, label_keys)) == {YES, NO} if labels else is_yes_no) and event_truth in (YES, NO):
        codes = {key: int(truth == event_truth) for key, truth in truths.items() if truth in (YES, NO)}
        if "0" in counts and "-1" in counts:
            # One of the two means something other than no.
            del codes[min("-1", "0", key=counts.__getitem__)]
        default_names = ("0", "1") if event_truth == YES else ("1", "0")
    else:
        others = [key for key in ranked if key != event_key and (truths[key] != TIE or len(counts) == 2)]
        if event_key not in counts and len(others) > 1:
            choices = _create_event_choices(list(map(column.labels.get_spelling, others[:_MAX_CHOICES])))
            raise InputError("no_such_label", column=column.name, value=positive, choices=choices)
        negatives = [key for key in label_keys if key != event_key and event_key in label_keys] or others[:1]
        codes = {**dict.fromkeys(negatives, 0), event_key: 1}
        default_names = (f"¬{positive}", positive)
    if spec.rest:
        # Where an empty cell is a class, as beside ticks, so is every spelling of one.
        codes = dict.fromkeys(column.labels.keys if any(map(is_empty, label_keys)) else counts, 0) | codes
    groups = [[key for key in ranked if codes.get(key) == index] for index in (0, 1)]
    names = [column.labels.get_spelling(g[0]) if g and not (spec.rest and g[1:]) else None for g in groups]
    classes = tuple(default if name is None else name for name, default in zip(names, default_names, strict=True))
    return _apply_codes(column, codes, classes, spec, status, [create_choice("rest", True)])


def _apply_codes(
    column: Column, codes: dict[str, int], classes: Names, spec: TableSpec, status: RowStatus, choices: list[Choice]
) -> Outcomes:
    tie_keys = {key for key, truth in get_truths(column.labels.keys).items() if truth == TIE and len(classes) == 2}
    other_codes = {key: _EMPTY if is_empty(key) else _INVALID for key in column.labels.keys}
    indexes = column.labels.map_keys((other_codes | dict.fromkeys(tie_keys, _TIED) | codes).get, np.int16)
    if indexes.min() >= 0:
        return indexes, classes, None
    status.exclude("no_outcome", indexes == _EMPTY)
    text = column.get_text(int((indexes == _INVALID).argmax()))
    missing = Choice(create_message("choice.missing", name=text), {"missing": [*spec.missing, f"{column.name}={text}"]})
    status.reject(indexes == _INVALID, column, "unknown_class", [missing, *choices], classes=classes[:12])
    tie_count = int(np.count_nonzero(ties := indexes == _TIED))
    if tie_count and not spec.ties:
        tie_choices = [create_choice("ties", "drop"), create_choice("ties", "half"), *choices]
        raise column.create_error("ties", int(ties.argmax()), tie_choices, n=tie_count)
    is_halved = tie_count > 0 and spec.ties == "half"
    status.exclude("tie", ties & (not is_halved))
    status.notes += [create_message("note.ties_half", n=tie_count)] * is_halved
    indexes[indexes < 0] = 1
    return indexes, classes, ties if is_halved else None


def _read_one_hot(columns: list[Column], labels: Names, status: RowStatus) -> Outcomes:
    """The columns are paired with `labels` by name, or else in order."""
    if len(columns) != len(labels):
        raise InputError("class_count", forecasts=len(labels) or 1, outcomes=len(columns))
    columns = [columns[index] for index in pair_headers(labels, [c.header for c in columns]) or range(len(columns))]
    indexes, totals = np.zeros((2, len(columns[0])), dtype=np.int16)
    for index, column in enumerate(columns):
        truths = column.labels.map_keys(lambda key: NO if is_empty(key) else get_truth(key), np.float64)
        status.reject((truths != YES) & (truths != NO), column, "not_one_hot")
        indexes[truths == YES] = index
        totals += truths == YES
    status.exclude("no_outcome", totals == 0)
    status.reject(totals > 1, columns[indexes[(totals > 1).argmax()]], "true_classes", value=totals)
    return indexes, labels, None


def select_event(forecasts: Forecasts, spec: TableSpec) -> Forecasts:
    """Choose the event among class columns. Of two, it becomes the second."""
    classes, key = forecasts.classes, get_label_key(spec.positive)
    event = match_labels(classes, {key: 1}).get(key) if spec.positive else None
    if spec.positive and event is None:
        raise InputError("no_such_label", value=spec.positive, choices=_create_event_choices(classes))
    if len(classes) > 2:
        return forecasts.to_one_vs_rest(event) if spec.rest and event is not None else replace(forecasts, event=event)
    if event is None:
        event = 0 if [get_truth(get_label_key(name)) for name in classes] == [YES, NO] else find_event_index(classes)
    return forecasts.reorder_classes([1, 0]) if event == 0 else forecasts
