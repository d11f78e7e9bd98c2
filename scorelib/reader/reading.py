"""From inputs and the user's options to a dataset, or to one question."""

from ..core.forecasts import Dataset
from ..errors import Choice, InputError
from ..i18n import create_message
from .description import describe_spec
from .extraction.dataset import extract_dataset
from .extraction.join import build_table
from .inputs import Inputs
from .spec import SPEC_FIELDS, TableSpec

# The order in which doubts are named.
_DOUBTS = "sheet join class_column outcome event_count forecast predicted_label forecaster".split()
_DOUBTS += "count weight scale rescale labels positive rest".split()


def complete_spec(inputs: Inputs, spec: TableSpec) -> TableSpec:
    """Fill the fields that the user left open. Where the best proposal is in doubt, raise a question."""
    if spec.user_fields.issuperset(SPEC_FIELDS):
        return spec
    from .inference.search import propose_specs

    proposals = propose_specs(inputs, spec)
    if not proposals[0].doubts:
        return proposals[0].spec
    choices, given = [], spec.to_options()
    for proposal in proposals:
        table = build_table(inputs, proposal.spec)
        options = {name: value for name, value in proposal.spec.to_options().items() if value != given[name]}
        label = create_message("spec.proposal", spec=describe_spec(proposal.spec, table), n=len(table))
        choices.append(Choice(label, {**options, "no_inference": True}))
    doubt = next(name for name in _DOUBTS if name in proposals[0].doubts)
    # So weak a reading of the outcomes suggests that they are in another file.
    is_partial = doubt in ("outcome", "event_count") and proposals[0].points < 2.5
    raise InputError("which_reading", reason=create_message(f"doubt.{doubt}"), choices=choices, is_partial=is_partial)


def read_dataset(inputs: Inputs, spec: TableSpec) -> Dataset:
    spec = complete_spec(inputs, spec)
    return extract_dataset(build_table(inputs, spec), spec, inputs.limits)[0]
