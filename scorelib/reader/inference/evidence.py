"""The evidence for a reading: what each column's values could be, and the proposal that they support."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, combine_codes, sample_evenly, sum_products
from ...core.cell_values import NO, TIE, YES, get_truth, is_unresolved, parse_number
from ..extraction.scales import ODDS_SCALES, parse_fractional_odds, read_values
from ..header_aliases import FORECAST_ROLES, get_roles, get_subject_words, split_words
from ..spec import TableSpec
from ..table import Column

# A sample ranks proposals, and can show that a column has too many words or values for a role.
_SAMPLE_ROWS = 2_000


class Profile:
    def __init__(self, column: Column, index: int, spec: TableSpec) -> None:
        self.column, self.index, self.name, self.header = column, index, column.name, column.header
        self.roles, self.words = get_roles(self.header), split_words(self.header)
        self.subject, self.has_forecast_name = get_subject_words(self.header), bool(self.roles & FORECAST_ROLES)
        self.user_scale, self.cache = spec.get_scale([self.name]), dict[object, Any]()
        self.sample = column.take(sample_evenly(len(column), _SAMPLE_ROWS)) if len(column) > _SAMPLE_ROWS else column
        self.sample_values, is_blank = (values := self.sample.numbers.values), self.sample.numbers.empty
        label_count = _SAMPLE_ROWS if np.mean(values % 1 > 0) > 0.5 else len(self.sample.cells.factorize()[1])
        if label_count < 20:
            # Each label stands for its rows, which saves time and memory on unused columns.
            values, repeats = np.array([(parse_number(k), n) for k, n in column.labels.counts.items()], dtype=float).T
            is_blank = np.array(list(map(is_unresolved, column.labels.keys)))
        elif np.mean(np.isnan(values) & ~is_blank) <= 0.5:
            values, is_blank, _ = column.numbers
        masks = (is_blank, is_number := np.isfinite(values), is_number & (values == np.floor(values)), values == TIE)
        row_counts = (int(repeats @ mask if label_count < 20 else np.count_nonzero(mask)) for mask in masks)
        blank_count, number_count, whole_count, tie_count = row_counts
        self.filled_count, numbers = len(column) - blank_count, values[is_number] if number_count else np.zeros(1)
        self.minimum, self.maximum = float(numbers.min()), float(numbers.max())
        self.is_numeric = 2 * number_count >= max(self.filled_count, 1)
        self.is_percent = self.is_numeric and self.sample.has_percent_signs
        self.is_integer = self.is_numeric and whole_count == number_count
        # Text, or whole numbers with perhaps a few ties and mistakes.
        is_whole = 2 * whole_count >= number_count >= 4 * (number_count - whole_count - tie_count)
        self.is_discrete = not self.is_numeric or (is_whole and not self.is_percent)
        # Whole numbers that rise like a row index.
        is_dense = self.is_integer and 2 < number_count > (self.maximum - self.minimum) / 1.5
        self.is_index = is_dense and index == 0 and not (np.diff(column.numbers.values) <= 0).any()
        # How often each label occurs, without gaps and void words. Empty unless the column could hold labels.
        is_named = self.roles & {"outcome", "weak_outcome", "predicted", "forecaster"}
        has_labels = self.is_discrete and (is_named or self.sample is column or label_count < _SAMPLE_ROWS / 5)
        self.counts = {k: n for k, n in column.labels.counts.items() if not is_unresolved(k)} if has_labels else {}
        self.is_unique = self.is_discrete and len(column) > 2 and not 0 < len(self.counts) <= 0.9 * self.filled_count
        self.is_constant = len(column) > 4 and self.minimum == self.maximum and len(self.counts) == self.is_discrete
        # Yes and no in some spelling, with perhaps ties and a few mistakes.
        truths, strays = set(map(get_truth, self.counts)), [n for k, n in self.counts.items() if get_truth(k) is None]
        has_truths = (NO in truths or (YES in truths and "2" not in self.counts)) and not self.is_index
        self.is_binary = has_truths and len(strays) <= 2 and 3 * sum(strays) <= self.filled_count
        is_in_range = self.minimum > -0.01 and self.maximum < 1.01 and not (self.is_binary and len(self.counts) > 2)
        self.is_probability = self.is_percent or (self.is_numeric and is_in_range and not self.is_integer)
        self.scales = list_scales([self])

    @cached_property
    def codes(self) -> Ints:
        return self.column.names.codes if self.counts else self.column.cells.factorize()[0]

    def count_distinct(self, *others: "Profile") -> int:
        """How many combinations of values these columns hold."""
        if others not in self.cache:
            codes = combine_codes(self.codes, *(other.codes for other in others))
            self.cache[others] = np.count_nonzero(np.bincount(codes))
        return int(self.cache[others])


def list_scales(columns: Sequence[Profile]) -> tuple[str, ...]:
    """The scales that fit the values, likeliest first. A few values outside one are mistakes for the extractor."""
    first, roles = columns[0], frozenset.intersection(*(profile.roles for profile in columns))
    low, high = min(profile.minimum for profile in columns), max(profile.maximum for profile in columns)
    if not any(profile.is_numeric for profile in columns):
        odds_count = sum(count for key, count in first.counts.items() if parse_fractional_odds(key))
        return ("fractional",) if 2 * odds_count > sum(first.counts.values()) and "date" not in roles else ()
    if first.user_scale or any(profile.is_percent for profile in columns):
        return (first.user_scale or "percent",)
    if low > -0.01 and high < 1.01:
        return ("probability", *sorted(roles & {"logit", "percent"} if not first.is_integer else ()))
    values = np.concatenate([profile.sample_values for profile in columns])
    values, large = values[np.isfinite(values)], values[values > 1]
    negative_count, fraction_count = (values < 0).sum(), ((values > 0) & (values < 1)).sum()
    if "logit" in roles:
        return ("logit",)
    if (np.abs(values) >= 100).all() and (low < 0 or "odds" in roles):
        return ("american",)
    if high <= 0:
        return ("log-probability",) if "log-probability" in roles else ("log-probability", "logit")
    if negative_count > max(len(values) / 10, 1):
        return ("logit", "probability") if high < 1000 else ()
    if len(large) <= fraction_count:
        return ("probability",)
    if low >= 1 and "odds" in roles:
        return ("odds",) if len(columns) > 1 else ("odds", "percent")
    if np.count_nonzero(large > 100) > max(len(values) / 4, 1):
        return ()
    # Small numbers could as well be odds, logits or ratings.
    if np.mean(large < 10) > 0.5 and (high <= 10 or (large % 1).any()) and "percent" not in roles:
        return ("odds", "percent", "logit") if low >= 1 else ("percent", "logit")
    # Percents under 1 have neighbours just over 1. Probabilities that strayed among percents have few.
    if fraction_count > max((large <= 3).sum(), 1):
        return ("percent", "probability")
    return ("percent", "logit") if "score" in first.words else ("percent",)


class Forecaster(NamedTuple):
    """One column, or one for each class. More than one scale puts the scale in doubt."""

    columns: tuple[Profile, ...]
    scales: tuple[str, ...]
    needs_rescale: bool = False

    @property
    def first(self) -> Profile:
        return self.columns[0]

    def read_sample(self, index: int = 0) -> Floats:
        return convert_values(self.columns[index].sample, self.scales[0])


class Proposal(NamedTuple):
    spec: TableSpec
    points: float = 0
    # The fields that the input leaves open.
    doubts: frozenset[str] = frozenset()
    profiles: tuple[Profile, ...] = ()
    # The columns that have no role yet.
    free: tuple[Profile, ...] = ()
    forecasters: tuple[Forecaster, ...] = ()
    outcome: Profile | None = None

    @property
    def forecast(self) -> Profile:
        return self.forecasters[0].first

    def extend(self, points: float = 0, *columns: Profile, **fields: Any) -> "Proposal":
        """Give `columns` a role, and set those `fields` that the user has not. Scales and missing values add up."""
        values = {name: value for name, value in fields.items() if self.is_open(name) or name in ("scale", "missing")}
        free = tuple(filterfalse(set(columns).__contains__, self.free))
        return self._replace(spec=self.spec._replace(**values), points=self.points + points, free=free)

    def is_open(self, field: str) -> bool:
        return field not in self.spec.user_fields

    def add_doubts(self, **is_doubtful: object) -> "Proposal":
        return self._replace(doubts=self.doubts | {field for field, value in is_doubtful.items() if value})


def rank_proposals(proposals: Iterable[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda proposal: -proposal.points)


def convert_values(column: Column, scale: str) -> Floats:
    """Rough probabilities. Logits stay as they are."""
    values = read_values(column, scale) / (100 if scale == "percent" else 1)
    return 1 / values if scale in ODDS_SCALES else np.exp(values) if scale == "log-probability" else values


def get_indicator(column: Column, key: str = "") -> Floats:
    """1 for the label `key`, 0 for others and NaN for gaps. The default is yes or, among names, the first."""
    truths = {label: get_truth(label) for label in column.labels.keys if not is_unresolved(label)}
    defaults = [label for label in truths if truths[label] == YES] if NO in truths.values() else list(truths)[:1]
    values = dict.fromkeys(truths, 0) | dict.fromkeys([key] if key else defaults, 1)
    return column.labels.map_keys(values.get, np.float64)


def correlate(left: Floats, right: Floats) -> float:
    """The correlation over rows that have both values, times the square root of their number: about a z-score."""
    is_known = np.isfinite(left) & np.isfinite(right)
    count, (left, right) = max(is_known.sum(), 1), (np.clip(values[is_known], -1e9, 1e9) for values in (left, right))
    left, right = left - left.sum() / count, right - right.sum() / count
    scale = float(sum_products(left, left) * sum_products(right, right) / count) ** 0.5
    return sum_products(left, right) / scale if scale > 1e-12 else 0.0
