"""Complete specifications for some inputs, best first: the sheets, the join, and then each column's role."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product

import numpy as np

from ...errors import InputError
from ..extraction.dataset import list_roles
from ..extraction.join import build_table
from ..extraction.rules import parse_rule
from ..inputs import Inputs
from ..spec import TableSpec, select_for
from ..table import Table
from .class_sets import create_forecaster
from .derived_outcomes import derive_profile, list_derived_readings, list_one_hot
from .evidence import Profile, Proposal, rank_proposals
from .joins import list_joins
from .outcomes import check_outcome, list_label_readings, score_outcome_name
from .rows import list_row_roles
from .selection import list_forecasts

_MAX_PROPOSALS, _MAX_SELECTIONS, _MAX_OUTCOMES, _MAX_READINGS = 8, 30, 6, 24
# Another outcome within this many points puts the best in doubt.
_RIVAL_MARGIN = 2.6
# Setting the key settles any doubt about its value too.
_IMPLIED_FIELDS = {"outcome_rule": "outcome", "event_count": "outcome", "labels": "positive", "positive": "rest"}


# Infinite and empty values make NaN, which fails every test of a candidate.
@np.errstate(all="ignore")
def propose_specs(inputs: Inputs, spec: TableSpec) -> list[Proposal]:
    """Raises InputError where no reading is feasible."""
    books = [book.visible_sheet_names or book.sheet_names for book in inputs.workbooks.values()]
    is_open = not spec.sheet and any(len(book.sheet_names) > 1 for book in inputs.workbooks.values())
    selections, errors = islice(product(*books), _MAX_SELECTIONS) if is_open else [spec.sheet], list[InputError]()
    groups = [_propose_for_sheets(inputs, spec._replace(sheet=sheets), errors) for sheets in selections]
    plausible = [group for group in groups if group and (group[0].points > 0 or not is_open)]
    if len(plausible) == 1 and not (is_open and plausible[0][0].doubts):
        return plausible[0]
    # Two sheets of one workbook are joined only where no sheet plainly stands alone.
    pairs = islice(combinations(books[0], 2), _MAX_SELECTIONS) if is_open and len(inputs.sources) == 1 else ()
    groups += [_propose_for_sheets(inputs, spec._replace(sheet=sheets), errors) for sheets in pairs]
    if not any(groups):
        raise min(errors, key=lambda error: error.code in ("empty", "no_rows"), default=InputError("empty"))
    # Each selection of sheets is offered before any gets a second proposal.
    ranked = [p for part in (slice(1), slice(1, None)) for p in rank_proposals(p for g in groups for p in g[part])]
    return [proposal.add_doubts(sheet=True) for proposal in ranked[:_MAX_PROPOSALS]]


def _propose_for_sheets(inputs: Inputs, spec: TableSpec, errors: list[InputError]) -> list[Proposal]:
    """Adds to `errors` why a reading is not feasible."""
    proposals: dict[TableSpec, Proposal] = {}
    try:
        for join in list_joins(inputs, Proposal(spec)):
            try:
                for proposal in rank_proposals(_propose_for_table(build_table(inputs, join.spec), join)):
                    proposals.setdefault(proposal.spec, proposal)
            except InputError as error:
                errors.append(error)
    except InputError as error:
        errors.append(error)
    return rank_proposals(proposals.values())[:_MAX_PROPOSALS]


def _propose_for_table(table: Table, start: Proposal) -> list[Proposal]:
    spec = start.spec
    profiles = {column: Profile(column, index, spec) for index, column in enumerate(table.columns)}
    taken = {column for role, column in list_roles(table, spec) if role not in ("by", "date")}
    taken |= {parse_rule(table, rule)[0] for rule in spec.where}
    free = tuple(p for p in profiles.values() if p.column not in taken and p.name not in select_for(spec.join, 0, ()))
    forecasters = tuple(create_forecaster([profiles[c] for c in table.get_columns(names)]) for names in spec.forecast)
    start = start._replace(profiles=tuple(profiles.values()), free=free, forecasters=forecasters)
    given = [derive_profile(table, spec.outcome_rule, spec)] if spec.outcome_rule else []
    given += [profiles[column] for names in spec.outcome for column in table.get_columns(names)]
    proposals = _complete(list_forecasts(start) if spec.event_count or len(given) > 1 else _list_readings(start, given))
    # Rules and counts of events are tried only where no column is plainly the outcome.
    is_plain = proposals and proposals[0].doubts <= {"forecast", "scale", "weight", "forecaster", "rescale"}
    proposals += [] if is_plain or given or spec.event_count else _complete(list_derived_readings(table, start))
    if not proposals:
        has_forecasts = any(profile.is_probability or profile.has_forecast_name for profile in start.profiles)
        raise InputError("no_outcome" if has_forecasts else "no_forecast")
    return proposals


def _list_readings(start: Proposal, given: Sequence[Profile]) -> Iterator[Proposal]:
    options = [p for p in start.free if not given and (p.counts or (p.is_discrete and "outcome" in p.roles))]
    options.sort(key=lambda p: -score_outcome_name(p) - 2 * p.is_binary + p.is_unique - p.index / 1e4)
    for outcome in given or options[:_MAX_OUTCOMES]:
        base = start._replace(outcome=outcome).extend(0.3 * (outcome in start.free[-1:]), outcome)
        yield from (reading for proposal in list_forecasts(base) for reading in list_label_readings(proposal, outcome))
    if sum(profile.is_binary for profile in options) > 1:
        yield from (one_hot for proposal in list_forecasts(start) for one_hot in list_one_hot(proposal))


def _complete(readings: Iterable[Proposal]) -> list[Proposal]:
    """Add the roles of the remaining columns to the best readings."""
    ranked, proposals = rank_proposals(readings)[:_MAX_READINGS], []
    for reading in ranked:
        spec, outcome, candidates = reading.spec, reading.outcome, list(list_row_roles(reading))
        rivals = {other.outcome for other in ranked if other.points > reading.points - _RIVAL_MARGIN}
        # However well it is named, the outcome may be the predicted label of a column that is not named as one.
        truths = {other.outcome for other in ranked if outcome and outcome.name in other.spec.predicted_label}
        if outcome and reading.is_open("outcome") and not spec.outcome_rule and len(spec.outcome[0]) == 1:
            others = {p for p in reading.free if p in rivals or (p in truths and score_outcome_name(p) >= 0)}
            points, is_doubtful = check_outcome(candidates[0], outcome, others)
            candidates = [candidate.extend(points).add_doubts(outcome=is_doubtful) for candidate in candidates]
        settled = spec.user_fields | {_IMPLIED_FIELDS.get(field) for field in spec.user_fields}
        proposals += [candidate._replace(doubts=candidate.doubts - settled) for candidate in candidates]
    return rank_proposals(proposals)
