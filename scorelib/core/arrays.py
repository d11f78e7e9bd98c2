"""Array types, and the array idioms that several modules share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]


def find_first(mask: Mask) -> int | None:
    return int(mask.argmax()) if mask.any() else None


def find_run_starts(ordered: NDArray[Any]) -> Ints:
    """The index at which each run of equal values begins."""
    return np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1])))


def find_first_rows(codes: Ints) -> Ints:
    """The first row of each code, or -1 for a code that does not occur."""
    rows = np.full(int(codes.max()) + 1 if len(codes) else 0, -1)
    # A few labels have usually all appeared in the first rows.
    for end in (min(len(codes), 4_096), len(codes)):
        if (rows < 0).any():
            rows[codes[:end][::-1]] = np.arange(end - 1, -1, -1)
    return rows


def renumber_codes(codes: Ints) -> Ints:
    """Small codes as consecutive ones, in the same order. Counting is several times quicker than sorting."""
    indexes = codes.astype(np.intp)
    renumbered: Ints = (np.cumsum(np.bincount(indexes) > 0) - 1)[indexes]
    return renumbered


def combine_codes(*code_arrays: Ints) -> Ints:
    """One code for each combination of codes."""
    combined = code_arrays[0]
    for codes in code_arrays[1:]:
        pairs = combined.astype(np.int64) * (int(codes.max()) + 1) + codes
        combined = renumber_codes(pairs) if pairs.max() < 4 * len(pairs) else np.unique(pairs, return_inverse=True)[1]
    return combined


def is_constant_within(groups: Ints, codes: Ints) -> bool:
    group_codes = np.zeros(int(groups.max()) + 1, dtype=codes.dtype)
    group_codes[groups] = codes
    return bool((group_codes[groups] == codes).all())


def sample_evenly(count: int, max_count: int) -> Ints:
    """At most `max_count` indexes below `count`, the first and last included."""
    return np.arange(count) if count <= max_count else np.linspace(0, count - 1, max_count).round().astype(np.intp)


def sum_by_code(codes: Ints, values: Floats | None, code_count: int = 0) -> Floats:
    """The total of `values`, or the number of rows, for each code."""
    return np.bincount(codes, values, code_count).astype(np.float64, copy=False)


def sum_products(left: Floats, right: Floats) -> float:
    # np.dot starts BLAS threads, which cost more than they save here.
    return float(np.einsum("i,i", left, right))


def compute_mean(values: Floats, weights: Floats | None) -> float:
    return float(values.sum() / len(values) if weights is None else (values * weights).sum() / weights.sum())


def compute_log(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


def compute_log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=1, keepdims=True)
    # Summing the other classes apart from the largest keeps a near-certain class's tiny penalty.
    others = np.exp(shifted)
    others[np.arange(len(others)), shifted.argmax(axis=1)] = 0
    log_probabilities: Floats = shifted - np.log1p(others.sum(axis=1, keepdims=True))
    return log_probabilities
