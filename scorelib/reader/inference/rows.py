"""What a row stands for: its weight, count, forecaster, class, id and date (condition 3 in docs/inputs.md)."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from ...core.arrays import combine_codes, sum_by_code
from ..extraction.scales import ODDS_SCALES
from ..header_aliases import get_roles
from ..spec import select_for
from ..table import Cells, parse_dates
from .evidence import Profile, Proposal, convert_values, rank_proposals

_MAX_GROUPING_COLUMNS = 6
_DATE = re.compile(r"(?=(?:\D*+\d){4})\d.{6,}")


def list_row_roles(proposal: Proposal) -> Iterator[Proposal]:
    """Afterwards, the free columns are the unexplained ones."""
    spec, free, outcome = proposal.spec, proposal.free, proposal.outcome
    has_header = any(profile.header for profile in proposal.profiles)
    date = next(filter(_is_date, sorted(free, key=lambda profile: "date" not in profile.roles)), None)
    given = [p for p in proposal.profiles if p.name in (*spec.id, spec.forecaster, *select_for(spec.join, 0, ()))]

    def is_explained(p: Profile) -> bool:
        is_identifier = p.is_index or p.roles & {"id", "question"} or (p.index == 0 and not p.header and has_header)
        is_prediction = p.has_forecast_name and (p.is_binary or (p.counts and not p.is_numeric))
        is_named = p is date or p.name in (spec.by, spec.date) or proposal.forecast.header.startswith(f"{p.header}[")
        return bool(is_identifier or is_prediction or is_named or p.is_constant or not p.filled_count)

    explained = list(filter(is_explained, free))
    # One column of distinct texts describes the rows.
    texts = [profile for profile in free if not profile.is_numeric and profile.is_unique and profile not in explained]
    explained += texts * (len(texts) == 1)
    ids = [profile for profile in given if profile.name != spec.forecaster] or _find_ids(free, outcome)
    base = proposal.extend(0, *explained, date=date.name if date else "", id=tuple(profile.name for profile in ids))
    keys = [p for p in (*given, *explained, *base.free) if p.is_discrete and not (p.is_constant or p.has_forecast_name)]
    keys.sort(key=lambda p: (p.name not in spec.id, "question" not in p.roles, "id" not in p.roles))
    named = [p for p in keys if "forecaster" in p.roles and 1 < len(p.counts) < p.filled_count]
    names = [p for p in proposal.profiles if p.name == spec.forecaster] + named
    groupers = [p for p in keys if p not in (*names, *given, date) and 1 < len(p.counts) <= len(p.column) / 2]
    keys, groupers = [key for key in keys if key not in names][:_MAX_GROUPING_COLUMNS], groupers[:_MAX_GROUPING_COLUMNS]
    class_columns = [p for p in keys if outcome and (outcome.is_binary or outcome.counts.keys() <= p.counts.keys())]
    class_columns *= base.is_open("class_column") and len(base.forecasters[0].columns) == 1
    forecaster_columns = names[:1] + groupers if base.is_open("forecaster") else names[: bool(spec.forecaster)]
    for sized in _offer_roles(base, "weight", list(_list_row_sizes(base))):
        triples = product(keys, class_columns, [*names[:1]] or (None, *forecaster_columns))
        pivots = [pivot for triple in triples if len(set(triple)) == 3 and (pivot := _read_class_rows(sized, *triple))]
        forms = [rank_proposals(_list_long_forms(sized, name, keys, name in names)) for name in forecaster_columns]
        readings = _offer_roles(sized, "forecaster", [ranked[0] for ranked in forms if ranked])
        yield from (reading.add_doubts(class_column=pivots) for reading in readings + pivots)


def _offer_roles(base: Proposal, field: str, options: list[Proposal]) -> list[Proposal]:
    """Beside doubtful options, `base` is offered too, and is as doubtful. The best gets no further points."""
    doubts = frozenset([field] * (len(options) > 1)).union(*(option.doubts - base.doubts for option in options))
    options = [*options, base] if doubts or not options else options
    shift = base.points - max(option.points for option in options)
    return [option._replace(points=option.points + shift, doubts=base.doubts | doubts) for option in options]


def _is_date(profile: Profile) -> bool:
    """Text with the digits of a date, or numbers under a date's name that follow the row order."""
    if profile.is_numeric:
        return "date" in profile.roles and bool((np.diff(profile.column.numbers.values) >= 0).all())
    texts = profile.column.fetch(slice(20)).to_texts()
    if "date" in profile.roles:
        return any(map(str.isdecimal, "".join(texts)))
    # A text that is mostly letters, such as case-2041, is a date only under a date's name.
    dates = [text for text in texts if _DATE.fullmatch(text) and sum(map(str.isalpha, text)) < 5]
    return bool(dates) and parse_dates(Cells.from_texts(dates[:1])) is not None


def _find_ids(profiles: Sequence[Profile], outcome: Profile | None) -> list[Profile]:
    """A few ids that each span different outcomes are folds or batches, and not questions."""
    ids = [p for p in profiles if "id" in p.words and p.is_discrete and "forecaster" not in p.roles]
    ids = [profile for profile in profiles if "question" in profile.roles] or ids
    few = [profile for profile in ids if 0 < len(profile.counts) <= min(12, len(profile.column) / 3)]
    return [p for p in ids if not (outcome and p in few and p.count_distinct(outcome) > p.count_distinct())][:1]


def _list_row_sizes(base: Proposal) -> Iterator[Proposal]:
    """Weights and counts."""
    forecast, outcome, numeric = base.forecast, base.outcome, [profile for profile in base.free if profile.is_numeric]
    fractional = [p for p in numeric if not p.is_integer and p.minimum > 0 and not (p.is_probability or p.roles)]
    for p in numeric:
        is_bare, is_normalized = "weak_weight" in p.roles and len(p.header) >= 3, 0.9 < p.sample_values.mean() < 1.1
        is_mentioned = "weight" in p.roles or any("weak_weight" in get_roles(word) for word in p.words)
        # Under any name, a lone amount may be a weight. Beside class columns, it is a feature unless its mean is 1.
        is_lone = fractional == [p] and (is_normalized or len(base.forecasters[0].columns) == 1)
        if (is_mentioned or is_lone) and base.is_open("weight"):
            # Among other measurements, or far from zero, a bare "weight" is likelier a body's.
            is_measurement = len(numeric) > 1 or p.minimum > max(p.maximum / 4, 25)
            is_certain = "weight" in p.roles or (is_bare and len(base.free) == 1 and not is_measurement)
            is_likely = is_certain or (is_mentioned and (0.5 < p.sample_values.mean() < 2 or not is_measurement))
            yield base.extend(1 if is_likely else -1, p, weight=p.name).add_doubts(weight=not is_certain)
        elif p.is_integer and p.minimum >= 0 and p.maximum > 1 and outcome and base.is_open("count"):
            # A frequency table has each forecast with both outcomes, and no pair of them twice.
            is_paired = len(p.column) <= 2_000 and 1.7 * forecast.count_distinct() < len(p.column)
            is_frequency = is_paired and forecast.count_distinct(outcome) == len(p.column)
            if is_frequency or len(base.free) == 1 or any("count" in get_roles(word) for word in p.words):
                points = 1 if is_frequency or ("count" in p.roles and len(numeric) == 1) else -1.5
                yield base.extend(points + 0.5 * ("count" in p.roles), p, count=p.name).add_doubts(count=True)


def _list_long_forms(base: Proposal, name: Profile, keys: list[Profile], is_named: bool) -> Iterator[Proposal]:
    """`name` as the forecasters, who answer the questions in one of `keys`, in several together, or in none."""
    outcome, row_count, has_spare = base.outcome, len(name.column), any(p is not name for p in base.free)
    named = _add_forecaster_scales(base.extend(0, name, forecaster=name.name), name)
    if is_named or (base.spec.event_count and base.is_open("event_count")):
        yield named.extend(1 - 2 * has_spare).add_doubts(forecaster=has_spare or not is_named)
    composite = [key for key in keys if (key.roles or not key.is_numeric) and key is not name and not key.is_unique]
    for first, *others in [[key] for key in keys if key is not name] + [composite] * (len(composite) > 1):
        id_count, is_question = first.count_distinct(*others), is_named and "question" in first.roles
        cell_count = id_count * name.count_distinct()
        if id_count * (1 if is_named else 1.4) >= row_count or (cell_count < 0.9 * row_count and not is_question):
            continue
        is_unique = first.count_distinct(*others, name) >= 0.9 * row_count
        is_consistent = first.count_distinct(*others, outcome) == id_count if outcome else is_named
        is_correctness = bool(outcome and "correct" in outcome.words and len(name.counts) < id_count)
        if is_question or (is_unique and (is_consistent or is_named or cell_count < 1.25 * row_count)):
            points = 2 + is_question + is_unique / 2 if is_consistent or is_named else 1 if is_correctness else -1
            # An unexplained part of the key may as well be part of the forecaster's name.
            is_plain = not (others and {first, *others} & set(base.free)) and (is_unique or not has_spare)
            paired = named.extend(points - 0.2 * name.is_numeric, id=tuple(key.name for key in (first, *others)))
            yield paired.add_doubts(forecaster=not (is_named and is_plain and (is_consistent or is_correctness)))


def _add_forecaster_scales(base: Proposal, name: Profile) -> Proposal:
    """Some forecasters may write probabilities where others write percents."""
    (forecast, *other_classes), scales, _ = base.forecasters[0]
    if forecast.user_scale or other_classes or forecast.maximum <= 1.01 or not {"percent", "probability"} & set(scales):
        return base
    shares = np.bincount(name.codes, forecast.column.numbers.values > 1.01) / np.bincount(name.codes)
    entries = [f"{name.column.names.texts[code]}=probability" for code in np.flatnonzero(shares == 0)]
    return base.extend(scale=("percent", *entries)).add_doubts(scale=True) if entries and shares.max() >= 0.5 else base


def _read_class_rows(base: Proposal, key: Profile, classes: Profile, name: Profile | None) -> Proposal | None:
    """Where each `key` of each forecaster `name` has at most one row for each class, and they add up to 1."""
    keys, row_count = [key, name] if name else [key], len(key.column)
    is_possible = math.prod(profile.count_distinct() for profile in (*keys, classes)) >= row_count
    if not (is_possible and 1.5 * key.count_distinct(*keys[1:]) <= row_count == classes.count_distinct(*keys)):
        return None
    groups, scale = combine_codes(*(profile.codes for profile in keys)), base.forecasters[0].scales[0]
    gaps = np.abs(sum_by_code(groups, np.nan_to_num(convert_values(base.forecast.column, scale)))[groups] - 1)
    # Shared classes explain an outcome column that no single event would. Entrants of races are usually scored singly.
    points = 8 if key.count_distinct(*keys[1:]) * classes.count_distinct() <= 1.5 * row_count else -1
    pivot = base.extend(points - (len(keys[-1].counts) > len(key.counts)), classes, class_column=classes.name)
    pivot = pivot.extend(id=(key.name,), forecaster=name.name if name else "", positive="", labels=(), rest=False)
    return pivot if np.mean(gaps < (0.35 if scale in ODDS_SCALES else 0.03)) > 0.8 else None
