"""Each row's forecast and penalties as a CSV file that is safe to open in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat

from ..analysis.recalibration import fit_or_raise
from ..core.arrays import Floats
from ..core.scores import SCORES
from ..i18n import escape_controls
from ..progress import track_progress
from .evaluation import Evaluation

_CELLS_PER_BLOCK = 200_000
_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠](?!\d+\Z)|\s*[=+@＝＋－＠]")


def _quote_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    text = escape_controls(text)
    return '"' + "'" * bool(_FORMULA_START.match(text)) + text.replace('"', '""') + '"'


def _format_numbers(values: Floats) -> Iterable[str]:
    return map(repr, values.tolist())


def format_rows_csv(evaluation: Evaluation, *, is_recalibrated: bool = False) -> Iterator[str]:
    """The file in blocks. `p_k` is the probability of class k, and `class` is the one that occurred."""
    dataset = evaluation.dataset
    is_flat = all(forecasts.probabilities.ndim == 1 for forecasts in dataset.forecasters)
    classes = [1] if is_flat else list(range(len(dataset.forecasters[0].classes)))
    calibrators = [fit_or_raise(s.weighted_forecasts, s.forecasts.name) for s in evaluation.scored if is_recalibrated]
    # Optional columns come last, so that the others keep their positions.
    headers = ["forecaster", "forecaster_number", "line", "outcome", "class"]
    headers += [*(f"p_{k}" for k in classes), "weight", *SCORES]
    headers += ["id"] * ("id" in dataset.columns) + [f"recalibrated_{k}" for k in classes] * is_recalibrated
    # The byte-order mark tells Excel that this is UTF-8.
    yield "\ufeff" + ",".join(headers) + "\n"
    for index in track_progress(range(len(evaluation.scored))):
        scored = evaluation.scored[index]
        outcomes = [f"{_quote_text(name)},{number}" for number, name in enumerate(scored.forecasts.classes)]
        outcomes.append("0.5,0.5")
        rows, step = scored.forecasts.dataset_rows, _CELLS_PER_BLOCK // len(classes) + 1
        for start in track_progress(range(0, len(scored), step)):
            block = slice(start, start + step)
            forecasts, ids = scored.forecasts.take(block), dataset.get_id_texts(rows[block])
            corrected = calibrators[index].correct(forecasts) if calibrators else None
            columns = [
                repeat(f"{_quote_text(forecasts.name)},{index + 1}"),
                map(str, dataset.lines[rows[block]].tolist()),
                map(outcomes.__getitem__, forecasts.outcomes_with_ties.tolist()),
                *(_format_numbers(forecasts.get_probabilities(k)) for k in classes),
                repeat("1") if scored.weights is None else _format_numbers(scored.weights[block]),
                *(_format_numbers(scored.penalties[score][block]) for score in SCORES),
                *([map(_quote_text, ids)] if ids else ()),
                *(_format_numbers(corrected.get_probabilities(k)) for k in classes if corrected),
            ]
            yield "\n".join(map(",".join, zip(*columns, strict=False))) + "\n"
