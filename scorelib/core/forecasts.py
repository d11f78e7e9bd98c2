"""Forecasts and outcomes that have been validated."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypedDict

import numpy as np

from ..errors import InputError
from ..i18n import Message
from ..options import Options
from .arrays import Floats, Ints, Mask
from .cell_values import get_label_key
from .class_labels import match_labels

_BLOCK_SIZE = 32_768
_MIN_ANALYZED_CASES = 20


@dataclass(eq=False, repr=False)
class Forecasts:
    """One forecaster's rows."""

    # A column per class or, if flat, the probability of class 1 of two.
    probabilities: Floats
    # Class indexes.
    outcomes: Ints
    # Each row's total weight, which includes its count.
    weights: Floats | None = None
    # How many independent cases each row stands for.
    counts: Floats | None = None
    # Rows that count as half of each of two classes. Their `outcomes` entry is 1.
    ties: Mask | None = None
    # A column per class, where the input was logarithmic: a probability would round the tails away.
    log_probabilities: Floats | None = None
    # Each row's index in its dataset, unless every row is present.
    rows: Ints | None = None
    classes: tuple[str, ...] = ("0", "1")
    # The class that calibration is about. None, with more than two classes, means the most probable one.
    event: int | None = 1
    name: str = ""

    def __len__(self) -> int:
        return len(self.outcomes)

    @property
    def case_count(self) -> int:
        return len(self) if self.counts is None else round(self.counts.sum())

    @property
    def has_enough_rows(self) -> bool:
        """Whether calibration and the other analyses apply."""
        return self.case_count >= _MIN_ANALYZED_CASES

    @property
    def dataset_rows(self) -> Ints:
        return np.arange(len(self)) if self.rows is None else self.rows

    @property
    def outcomes_with_ties(self) -> Ints:
        """Class indexes, with ties as one more class."""
        return self.outcomes if self.ties is None else np.where(self.ties, len(self.classes), self.outcomes)

    def take(self, selection: Ints | Mask | slice) -> "Forecasts":
        arrays: dict[str, Any] = {
            name: value[selection] for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(self, **arrays)

    def select_rows(self, selection: Ints | Mask) -> "Forecasts":
        """Like `take`, but each row keeps its index in the dataset."""
        return replace(self, rows=self.dataset_rows).take(selection)

    def split_blocks(self) -> Iterator["Forecasts"]:
        """The rows in blocks whose intermediate arrays stay in the processor's cache."""
        if len(self) <= _BLOCK_SIZE:
            yield self
        else:
            yield from (self.take(slice(start, start + _BLOCK_SIZE)) for start in range(0, len(self), _BLOCK_SIZE))

    def get_probabilities(self, class_index: int) -> Floats:
        if self.probabilities.ndim == 2:
            return self.probabilities[:, class_index]
        return self.probabilities if class_index == 1 else 1 - self.probabilities

    def get_indicator(self, class_index: int) -> Floats:
        """1 where the class occurred, 0 where it did not, and 0.5 for a tie."""
        indicator: Floats = (self.outcomes == class_index).view(np.uint8).astype(np.float64)
        if self.ties is not None:
            indicator[self.ties] = 0.5
        return indicator

    def to_one_vs_rest(self, class_index: int) -> "Forecasts":
        """One class as the event of a two-class forecast."""
        logs, name = self.log_probabilities, self.classes[class_index]
        if logs is not None:
            event_logs = logs[:, class_index]
            # Where the class takes nearly everything, only the other columns hold what is left.
            is_certain = event_logs > -1e-6
            rest_logs = np.log(-np.expm1(np.minimum(event_logs, -1e-6)))
            rest_logs[is_certain] = np.logaddexp.reduce(np.delete(logs[is_certain], class_index, axis=1), axis=1)
            logs = np.column_stack((rest_logs, event_logs))
        return replace(
            self,
            probabilities=np.ascontiguousarray(self.get_probabilities(class_index)),
            outcomes=(self.outcomes == class_index).view(np.int8),
            log_probabilities=logs,
            classes=(f"¬{name}", name),
            event=1,
        )

    def to_top_label(self) -> "Forecasts":
        """The confidence in the most probable class against its being right. Equal classes go to the first."""
        is_right = self.probabilities.argmax(axis=1) == self.outcomes
        return Forecasts(
            self.probabilities.max(axis=1), is_right.view(np.int8), self.weights, self.counts, rows=self.rows
        )

    def reorder_classes(self, order: Sequence[int]) -> "Forecasts":
        logs, outcomes = self.log_probabilities, np.argsort(order).astype(np.int16)[self.outcomes]
        return replace(
            self,
            probabilities=self.probabilities[:, order],
            log_probabilities=None if logs is None else logs[:, order],
            outcomes=outcomes if self.ties is None else np.where(self.ties, 1, outcomes),
            classes=tuple(self.classes[index] for index in order),
        )

    def align_classes(self, first: "Forecasts") -> "Forecasts":
        """The same classes in the same order as another forecaster. Two classes may be another event's."""
        if self.classes == first.classes or (len(first.classes) == 2 and self.probabilities.ndim == 1):
            return self
        keys = list(map(get_label_key, first.classes))
        indexes = match_labels(self.classes, dict.fromkeys(keys, 1))
        if len(self.classes) != len(keys) or len(indexes) < len(keys) > 2:
            raise InputError("different_classes", names=first.classes[:12], others=self.classes[:12])
        if len(indexes) < len(keys):
            return self
        return replace(self.reorder_classes([indexes[key] for key in keys]), classes=first.classes, event=first.event)

    def split_ties(self) -> "Forecasts":
        """Each tie as two rows of half the weight, one for each class."""
        if self.ties is None:
            return self
        indexes = np.concatenate((np.arange(len(self)), np.flatnonzero(self.ties)))
        split, factors = self.take(indexes), np.where(self.ties[indexes], 0.5, 1.0)
        split.outcomes[len(self) :] = 0
        return replace(split, ties=None, weights=factors if split.weights is None else factors * split.weights)


class Grouping(NamedTuple):
    """A code for each row of a dataset, and a name for each code."""

    codes: Ints
    names: Sequence[str]


class Exclusion(TypedDict):
    reason: str
    count: int
    file: str | None
    lines: list[int]


def _get_nothing(*_: object) -> None:
    return None


@dataclass(eq=False, repr=False)
class Dataset:
    """All forecasters of one input. Ids, groups and dates are read on first use, after the headline."""

    forecasters: list[Forecasts]
    lines: Ints
    # Each forecaster has rows of its own, which the ids pair.
    is_long_form: bool = False
    # Each forecast is the confidence in a predicted label.
    is_confidence: bool = False
    # The names of the weight, count, id, by and date columns that are present.
    columns: dict[str, str] = field(default_factory=dict)
    spec: Options = field(default_factory=dict)
    description: Message | None = None
    notes: list[Message] = field(default_factory=list)
    exclusions: list[Exclusion] = field(default_factory=list)
    # By forecaster name. A row that one of them skipped still counts for the others.
    excluded_counts: dict[str, int] = field(default_factory=dict)
    get_id_texts: Callable[[Ints], list[str] | None] = _get_nothing
    get_ids: Callable[[], Ints | None] = _get_nothing
    get_groups: Callable[[], Grouping | None] = _get_nothing
    # Codes that rise with time. None where day and month are ambiguous.
    get_dates: Callable[[], Grouping | None] = _get_nothing

    @property
    def is_comparable(self) -> bool:
        return len(self.forecasters) > 1 and (not self.is_long_form or "id" in self.columns)
