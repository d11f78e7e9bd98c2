"""Outcomes that no single column holds: one-hot columns, a rule, or counts of events."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

import numpy as np

from ...core.class_labels import pair_headers
from ..extraction.row_status import RowStatus
from ..extraction.rows import read_weights
from ..extraction.rules import compare_labels, derive_outcome, parse_rule
from ..header_aliases import is_named_after
from ..spec import TableSpec
from ..table import Table
from .events import list_events
from .evidence import Profile, Proposal, correlate, get_indicator
from .outcomes import is_unrelated, score_outcome_name
from .selection import list_forecasts

_MAX_COLUMNS, _MAX_RULES = 24, 6


def list_one_hot(proposal: Proposal) -> Iterator[Proposal]:
    """As many neighbouring yes/no columns as there are classes, with one yes in most rows."""
    headers = [profile.header for profile in proposal.forecasters[0].columns]
    binary = [p for p in proposal.free if p.is_binary and ("outcome" in p.roles or not p.has_forecast_name)]
    for start in range(min(len(binary) - len(headers) + 1, _MAX_COLUMNS) if len(headers) > 1 else 0):
        window = binary[start : start + len(headers)]
        totals = np.nansum([get_indicator(profile.sample) for profile in window], axis=0)
        # Rows without a yes may be unresolved, but unrelated flags would leave many.
        if 2 * np.mean(totals == 1) >= max(np.mean(totals > 0), 0.6):
            is_paired = pair_headers(headers, [p.header for p in window]) or len({p.header for p in window}) == 1
            base = proposal._replace(outcome=window[0]).extend(7 if is_paired else 4 * (totals == 1).all(), *window)
            yield base.extend(outcome=(tuple(p.name for p in window),)).add_doubts(outcome=not is_paired)


def derive_profile(table: Table, rule: str, spec: TableSpec) -> Profile:
    return Profile(derive_outcome(*parse_rule(table, rule), RowStatus(len(table))), 0, spec)


def list_derived_readings(table: Table, start: Proposal) -> Iterator[Proposal]:
    # Unquoted, a number could be taken for a column's header.
    quote = "'" * any(profile.header.replace(".", "").isdecimal() for profile in start.profiles)
    for points, symbol, left, right in sorted(_list_rules(start.free), key=lambda rule: -rule[0])[:_MAX_RULES]:
        rule = f"{left.name} {symbol} {quote + right + quote if isinstance(right, str) else right.name}"
        outcome, sides = derive_profile(table, rule, start.spec), [left] if isinstance(right, str) else [right, left]
        base = start._replace(outcome=outcome).extend(points - 1, *sides, outcome_rule=rule).add_doubts(outcome=True)
        for proposal in list_forecasts(base) if len(outcome.counts) > 1 else ():
            if len(proposal.forecasters[0].columns) in ((3,) if symbol == "<=>" else (1, 2)):
                bonus = 1.5 * is_named_after(sides[0 if symbol == "==" else -1].header, proposal.forecast.header)
                bonus -= 3 * is_unrelated(proposal.forecasters[0], outcome)
                yield from list_events(proposal.extend(bonus), outcome)
    yield from (counted for proposal in list_forecasts(start) for counted in _list_event_counts(proposal))


def _list_rules(profiles: Sequence[Profile]) -> Iterator[tuple[float, str, Profile, Profile | str]]:
    """Rules that could define an event: their points, operator and two sides."""
    usable = [p for p in profiles if not (p.is_index or (p.has_forecast_name and "score" not in p.header.casefold()))]
    forecasts = [profile.sample_values for profile in profiles if profile.is_probability][:3]
    amounts = [p for p in usable if p.is_numeric and p.maximum > int(p.is_binary) and not p.roles & {"id", "date"}]
    for amount in amounts[:_MAX_COLUMNS]:
        points = max(score_outcome_name(amount), 0)
        if amount.minimum < 0 or np.mean(amount.sample_values == 0) > 0.1:
            yield points + (amount.minimum == 0), ">", amount, "0"
        # A forecast's header may hold the threshold, as p_over_2.5 does.
        for header in (p.header for p in profiles[:_MAX_COLUMNS] if p.has_forecast_name and not amount.is_probability):
            stated = re.findall("[<>]=?", header.replace("≥", ">=").replace("≤", "<="))[-1:]
            for text in re.findall(r"\d+(?:\.\d+)?", header)[-1:]:
                for symbol in stated or ([">=", ">"] if float(text) in amount.sample_values else [">"]):
                    yield from [(points + 1.6, symbol, amount, text)] * (amount.minimum < float(text) < amount.maximum)
    amounts = [amount for amount in amounts[:_MAX_COLUMNS] if not (amount.is_probability or "percent" in amount.roles)]
    for left, right in combinations(sorted(amounts, key=lambda amount: "outcome" not in amount.roles), 2):
        is_pair = sum(len(os.path.commonprefix([left.header[::step], right.header[::step]])) for step in (1, -1)) >= 3
        is_score = left.is_integer and right.is_integer and right.index == left.index + 1
        fit = max((abs(correlate(np.sign(left.sample_values - right.sample_values), p)) for p in forecasts), default=0)
        points = 2 * (is_pair or "outcome" in left.roles - right.roles) + is_score + min(fit / 2, 1.2) - 0.5
        if left.minimum < right.maximum and right.minimum < left.maximum and points > 0.4:
            yield from ((points - 1.5 * (left.maximum > 250), symbol, left, right) for symbol in (">", "<=>"))
    texts = [p for p in usable if not p.is_numeric and not p.is_binary and len(p.counts) > 2][:8]
    for winner in texts:
        matches = {other: compare_labels(winner.sample, other.sample)[0] for other in texts if other is not winner}
        for first, second in permutations(matches, 2):
            if (matches[first] | matches[second]).mean() > 0.7 and matches[first].any() and matches[second].any():
                yield 5 if first.index < second.index else 3.5, "==", winner, first


def _list_event_counts(proposal: Proposal) -> Iterator[Proposal]:
    """Pairs of whole-number columns that could be cases and their events."""
    spec, forecasters, first = proposal.spec, proposal.forecasters, proposal.forecasters[0]
    given = [profile for profile in proposal.profiles if profile.name == spec.count]
    numeric = [p for p in (*given, *proposal.free) if p.is_numeric and p.minimum >= 0 and not p.is_index][:_MAX_COLUMNS]
    samples = {p: read_weights(p.sample, [first.first.sample], RowStatus(len(p.sample))) for p in numeric}
    integers = [profile for profile in numeric if not (samples[profile] % 1 > 0).any()][:12]
    for total, events in permutations(integers, 2) if max(map(len, spec.forecast)) == 1 else ():
        if given in ([], [total]) and total.maximum > 1 and not (samples[events] > samples[total]).any():
            expected, observed = np.nansum(samples[total] * first.read_sample()), np.nansum(samples[events])
            points = 3.5 * (0.6 * expected - 2 < observed < 1.6 * expected + 2) + 2 * ("count" in total.roles) - 1
            points += max(score_outcome_name(events), 0) - 2 * events.is_binary
            # The observed rate is no forecast, unless no other column is.
            rate = samples[events] / samples[total]
            names = [(f.first.name,) for f in forecasters if not np.allclose(f.read_sample(), rate, 0, max(rate) / 90)]
            fields = {"forecast": tuple(names) or spec.forecast, "count": total.name, "event_count": events.name}
            yield proposal.extend(points - 2 * (not names), total, events, **fields).add_doubts(event_count=True)
