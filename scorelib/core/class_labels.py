"""Match outcome labels to the columns that hold their probabilities: by name, never by sort order."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from .cell_values import fold_text, get_label_key, get_truths

_WORD_SEPARATOR = re.compile(r"(?<=[^\W_])[\s_.\-]+(?=[^\W_])")
_RUSSIAN_RESULTS = {"п1": "1", "х": "x", "п2": "2"}
_POOLS_CODES = {"home": "1", "h": "1", "draw": "x", "d": "x", "tie": "x", "away": "2", "a": "2"}
_TRIMMED_CHARACTERS = " _.:=()[]'\"*`%"
_NEGATION = re.compile(r"(?:not|non|no|нет|не|안)[\s_.\-]*(.+)")


def normalize_label(text: str) -> str:
    """A label's key without word separators, so that "Very_fast" equals "very fast"."""
    key = get_label_key(text)
    key = _RUSSIAN_RESULTS.get(key, key)
    return key if key[-1:].isdecimal() and key.lstrip("-")[:1].isdecimal() else _WORD_SEPARATOR.sub("", key)


def _is_word_boundary(name: str, index: int) -> bool:
    if index in (0, len(name)):
        return True
    before, after = name[index - 1], name[index]
    if before.isdecimal() and after.isdecimal():
        return False
    return not (before.isalpha() and after.isalpha()) or (before.islower() and after.isupper())


def list_class_names(headers: Sequence[str]) -> Iterator[list[str]]:
    """The parts of the headers that differ, from the shortest ("cat" of "p_cat") to the whole headers."""
    prefix = len(os.path.commonprefix(headers))
    suffix = len(os.path.commonprefix([header[prefix:][::-1] for header in headers]))
    start = max(n for n in range(prefix + 1) if all(_is_word_boundary(h, n) for h in headers))
    end = max(n for n in range(suffix + 1) if all(_is_word_boundary(h, len(h) - n) for h in headers))
    # A bare "p" or "prob" has no separator before its class in "pa" or "probtie". Nor has the PS of PSH.
    is_attached = fold_text(headers[0][:prefix]) in ("p", "y", "prob", "proba")
    is_attached = is_attached or all(h[prefix:].isupper() and len(h) == prefix + 1 for h in headers)
    first = prefix if is_attached else start
    for head, tail in dict.fromkeys([(first, end), (start, end), (first, 0), (start, 0), (0, end), (0, 0)]):
        names = [header[head : len(header) - tail].strip(_TRIMMED_CHARACTERS) for header in headers]
        if all(names) and len(set(map(normalize_label, names))) == len(names):
            yield names


def _list_spellings(names: Sequence[str], keys: Collection[str]) -> Iterator[tuple[list[object], Mapping[str, object]]]:
    """Ways to write the class names and the label keys, under which equal ones are the same class."""
    normalized = {key: normalize_label(key) for key in keys}
    yield list(map(normalize_label, names)), normalized
    name_keys = list(map(get_label_key, names))
    yield list(map(get_truths(name_keys).get, name_keys)), get_truths(keys)
    if any(all(len(text) == 1 and text.isalpha() for text in side) for side in (names, keys)):
        initials = {key: key[:1] for key in keys}
        initial_counts = Counter(initials.values())
        if all(initial_counts[key[:1]] < 2 for key in name_keys):
            yield [key[:1] for key in name_keys], initials
    if "x" in normalized.values():
        yield [_POOLS_CODES.get(key) for key in name_keys], normalized
    if len(names) == 2 and (event_index := find_event_index(names)) is not None:
        yield [float(index == event_index) for index in range(2)], get_truths(keys)


def find_event_index(names: Sequence[str]) -> int | None:
    """Which of two names the other negates, as "not_fraud" does "fraud"."""
    for index in range(2):
        negation = _NEGATION.fullmatch(fold_text(names[1 - index]))
        if negation and normalize_label(negation[1]) == normalize_label(names[index]):
            return index
    return None


def match_labels(names: Sequence[str], counts: Mapping[str, int]) -> dict[str, int]:
    """The class index of each label key in `counts` that `names` match, under the spelling that covers most rows."""
    matches: list[dict[str, int]] = [{}]
    for spelled_names, spelled_keys in _list_spellings(names, counts):
        indexes = {name: index for index, name in enumerate(spelled_names)}
        if len(indexes) == len(names) and None not in indexes:
            matches.append({key: indexes[name] for key, name in spelled_keys.items() if name in indexes})
            if len(matches[-1]) == len(counts):
                break
    return max(matches, key=lambda match: sum(counts[key] for key in match))


def match_headers(headers: Sequence[str], counts: Mapping[str, int]) -> tuple[list[str], dict[str, int]]:
    """Like `match_labels`, for the class names inside `headers`. Returns those names too."""
    matches = [(names, match_labels(names, counts)) for names in list_class_names(headers)]
    return max(matches, key=lambda match: sum(counts[key] for key in match[1]), default=([], {}))


def pair_headers(class_headers: Sequence[str], other_headers: Sequence[str]) -> list[int] | None:
    """For each class, the index of the other header that names it. None unless all are paired."""
    for names in list_class_names(other_headers):
        keys = list(map(get_label_key, names))
        _, indexes = match_headers(class_headers, dict.fromkeys(keys, 1))
        if len(set(indexes.values())) == len(class_headers) == len(other_headers):
            return sorted(range(len(keys)), key=lambda index: indexes[keys[index]])
    return None
