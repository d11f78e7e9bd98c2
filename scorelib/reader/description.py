"""A specification as one sentence."""

from collections.abc import Sequence

from ..core.cell_values import YES, get_truth
from ..i18n import Message, create_message
from .spec import Names, TableSpec, select_for
from .table import Table

_MAX_LISTED = 6


def _abbreviate(items: Sequence[object]) -> list[object]:
    return list(items) if len(items) <= _MAX_LISTED else [*items[: _MAX_LISTED - 2], "…", items[-1]]


def _name_columns(table: Table, *names: str) -> list[object]:
    columns = [("named", c.name) if c.header else ("unnamed", c.name[1:]) for c in table.get_columns(names)]
    return _abbreviate([create_message(f"column.{kind}", name=name) for kind, name in columns])


def describe_spec(spec: TableSpec, table: Table) -> Message:
    # Forecasters with the same outcomes share a clause.
    clauses: dict[tuple[Names, str, Names, bool], list[object]] = {}
    for index, names in enumerate(spec.forecast):
        columns, named = table.get_columns(names), _name_columns(table, *names)
        if (scale := spec.get_scale([*names, *(column.name for column in columns)])) not in ("", "probability"):
            named = [create_message("spec.scaled", columns=named, scale=create_message(f"scale.{scale}"))]
        outcome, labels = select_for(spec.outcome, index, ()), select_for(spec.labels, index, ())
        key = (outcome, spec.class_column or select_for(spec.predicted_label, index, ""), labels, len(columns) > 1)
        clauses.setdefault(key, []).extend(named)
    parts = _abbreviate([_describe_forecasts(spec, table, named, *key) for key, named in clauses.items()])

    roles = {role: [name] for role in ("count", "weight", "forecaster", "by") if (name := getattr(spec, role))}
    roles |= {"id": list(spec.id)} if spec.id and not spec.join else {}
    parts += [create_message(f"spec.{role}", columns=_name_columns(table, *names)) for role, names in roles.items()]
    if not spec.join and len({column.file for column in table.columns}) > 1:
        parts.append(create_message("spec.in_order"))
    # A column's scale has been stated. That of a forecaster in long form has not.
    scales = [entry for entry in spec.scale if "=" in entry and not table.find_column(entry.rpartition("=")[0])]
    lists = {"join": list(dict.fromkeys(map(", ".join, spec.join))), "scale": scales}
    lists |= {field: getattr(spec, field) for field in ("where", "missing", "sheet")}
    parts += [create_message(f"spec.{field}", names=_abbreviate(items)) for field, items in lists.items() if items]
    parts += [create_message(f"spec.{switch}") for switch in ("rest", "rescale") if getattr(spec, switch)]
    return create_message("spec", parts=parts)


def _describe_forecasts(
    spec: TableSpec, table: Table, forecasts: list[object], outcome: Names, other: str, labels: Names, has_classes: bool
) -> Message:
    """`other` is the column of classes or of predicted labels."""
    outcomes = [column.labels for column in table.get_columns(outcome)[:1]]
    yes_spellings = (found.get_spelling(key) for found in outcomes for key in found.keys if get_truth(key) == YES)
    label = spec.positive or (labels[-1] if labels else next(yes_spellings, "1"))
    values = {"forecast": _abbreviate(forecasts), "n": len(forecasts), "labels": _abbreviate(labels), "label": label}
    values["outcome"] = spec.outcome_rule or _name_columns(table, *outcome or [spec.event_count])
    if spec.event_count:
        kind = "counts"
    elif other:
        kind, values["other"] = "class_rows" if spec.class_column else "equals", _name_columns(table, other)
    elif has_classes:
        kind = "classes" if labels and len(outcome) < 2 else "one_hot"
    else:
        kind = "rule" if spec.outcome_rule and label == "1" else "event"
    return create_message(f"spec.{kind}", **values)
