"""The table specification: everything that decides how a table is read, and its form as flags."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

from ..core.conventions import check_choice
from ..options import Options, format_flag, split_names

Names: TypeAlias = tuple[str, ...]
_Item = TypeVar("_Item")

SCALES = ("probability", "percent", "logit", "log-probability", "odds", "american", "fractional")
SPEC_CHOICES = {"ties": ("drop", "half"), "quotes": ("csv", "text")}
# Repeatable flags that each take a list.
GROUP_FIELDS = ("forecast", "outcome", "labels", "join")
# Repeatable flags that each take one value.
REPEATED_FIELDS = ("predicted_label", "scale", "where", "missing", "sheet")
# Fields that name one column.
COLUMN_FIELDS = ("class_column", "event_count", "count", "weight", "forecaster", "by", "date")


class TableSpec(NamedTuple):
    """docs/reference.md describes each field as a flag."""

    forecast: tuple[Names, ...] = ()
    outcome: tuple[Names, ...] = ()
    outcome_rule: str = ""
    predicted_label: Names = ()
    class_column: str = ""
    event_count: str = ""
    count: str = ""  # type: ignore[assignment]
    scale: Names = ()
    labels: tuple[Names, ...] = ()
    positive: str = ""
    rest: bool = False
    ties: str = ""
    rescale: bool = False
    weight: str = ""
    id: Names = ()
    forecaster: str = ""
    by: str = ""
    date: str = ""
    where: Names = ()
    missing: Names = ()
    skip_invalid: bool = False
    # The key columns of each input. Without any, rows are paired in order.
    join: tuple[Names, ...] = ()
    sheet: Names = ()
    delimiter: str = ""
    encoding: str = ""
    quotes: str = ""
    # The fields that the user set. Inference fills the others.
    user_fields: frozenset[str] = frozenset()

    def to_options(self) -> Options:
        return dict(zip(SPEC_FIELDS, json.loads(json.dumps(self[:-1])), strict=True))

    def get_scale(self, names: Iterable[str]) -> str:
        """The last scale given for one of these columns or forecasters, or else for all. Empty if there is none."""
        scales = dict(entry.rpartition("=")[::2] for entry in self.scale)
        return next((scales[name] for name in (*names, "") if name in scales), "")


SPEC_FIELDS = TableSpec._fields[:-1]


def select_for(values: Sequence[_Item], index: int, default: _Item) -> _Item:
    """The value of one forecaster or input, where a single value serves all."""
    return values[min(index, len(values) - 1)] if values else default


def parse_spec(options: Options) -> TableSpec:
    """With the option `no_inference`, every field counts as set."""
    values: dict[str, Any] = {}
    for name in options.keys() & SPEC_FIELDS:
        value: Any = options[name]
        items = value if isinstance(value, list) else [value]
        if name in GROUP_FIELDS:
            groups = [value] if isinstance(value, str) or not any(isinstance(i, list) for i in items) else items
            values[name] = tuple(filter(None, (tuple(split_names(g) if isinstance(g, str) else g) for g in groups)))
        elif name in REPEATED_FIELDS:
            values[name] = tuple(filter(None, map(str, items)))
        elif name == "id":
            values[name] = tuple(value if isinstance(value, list) else split_names(str(value)))
        else:
            values[name] = type(TableSpec._field_defaults[name])(value)
    spec = TableSpec(**values, user_fields=frozenset(SPEC_FIELDS if options.get("no_inference") else values))
    for entry in spec.scale:
        check_choice("--scale", entry.rpartition("=")[2], SCALES)
    for name, allowed in SPEC_CHOICES.items():
        check_choice(format_flag(name), getattr(spec, name) or allowed[0], allowed)
    return spec
