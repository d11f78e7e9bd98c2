"""Bounded parts of the rows for the page to draw: a page of penalties, the worked mean, and the penalty curves."""

import functools
from typing import TypedDict

import numpy as np

from ..core import scores
from ..core.arrays import Floats, Ints, compute_log, sum_by_code
from ..core.conventions import Conventions
from ..core.scores import SCORES, PerScore, ScoredForecasts
from ..i18n import Formatter, create_message
from ..report.views import Presenter, TableView

_MAX_WORKED_ROWS = 8
_LOG_NAMES = {"e": "ln", "2": "log₂", "10": "log₁₀"}
Points = list[tuple[float, float]]


class RowPage(TypedDict):
    start: int
    total: int
    # The catalogue codes of the table's columns.
    columns: list[str]
    table: TableView
    # Each row's penalty as a share of the largest.
    bars: PerScore[list[float]]
    is_clipped: list[bool]


class WorkedMean(TypedDict):
    terms: list[str]
    total: str
    mean: str


class PenaltyCurves(TypedDict):
    """Each score against the probability given to the outcome. The rows are gathered into dots of `counts` rows."""

    curves: PerScore[Points]
    dots: PerScore[Points]
    counts: list[float]


class ExplainerView(TypedDict):
    texts: dict[str, str]
    # Each score's expected penalty against the stated probability: the curve, the true chance, and the stated one.
    curves: PerScore[Points]
    marks: PerScore[Points]
    captions: PerScore[str]


def present_rows(presenter: Presenter, scored: ScoredForecasts, start: int, size: int, order: Ints | None) -> RowPage:
    start = max(0, min(start, (len(scored) - 1) // size * size))
    indexes: Ints = np.arange(start, min(start + size, len(scored)))
    indexes = indexes if order is None else order[indexes]
    forecasts, primary = scored.forecasts.take(indexes), scored.conventions.primary
    rows, classes = indexes if forecasts.rows is None else forecasts.rows, (*forecasts.classes, "½")
    weights = np.ones(len(indexes)) if scored.weights is None else scored.weights[indexes]
    q = scores.get_outcome_probabilities(forecasts)
    with np.errstate(invalid="ignore"):
        total = scored.totals[primary] / scored.multiplier * scored.total_weight
        shares = scored.penalties[primary][indexes] * weights / total
        lengths = [scored.penalties[score][indexes] / max(scored.penalties[score].max(), 1e-300) for score in SCORES]
    weight_column = "weight:plain" if forecasts.counts is None else "count:plain"
    stated: list[object] = forecasts.get_probabilities(1).tolist()
    if len(forecasts.classes) > 2:
        tops = zip(forecasts.probabilities.argmax(axis=1), forecasts.probabilities.max(axis=1).tolist(), strict=True)
        stated = [create_message("favourite", name=classes[top], value=value) for top, value in tops]
    columns = {
        "line": list(map(str, presenter.dataset.lines[rows].tolist())),
        "id": presenter.dataset.get_id_texts(rows),
        "forecast:plain" if len(forecasts.classes) == 2 else "favourite:plain": stated,
        "outcome:plain": [classes[outcome] for outcome in forecasts.outcomes_with_ties.tolist()],
        weight_column: None if scored.weights is None else weights.tolist(),
        "given:plain": (q if forecasts.ties is None else np.where(forecasts.ties, np.nan, q)).tolist(),
        **{f"{score}:score": scored.penalties[score][indexes].tolist() for score in SCORES},
        "share:percent": shares.tolist(),
    }
    present = {name: values for name, values in columns.items() if values is not None}
    return RowPage(
        start=start,
        total=len(scored),
        columns=[name.partition(":")[0] for name in present],
        table=presenter.create_table("rows", list(present), zip(*present.values(), strict=True)),
        bars=PerScore(*(np.nan_to_num(values, nan=1).tolist() for values in lengths)),
        is_clipped=scored.is_clipped[indexes].tolist(),
    )


def present_preview(presenter: Presenter, scored: ScoredForecasts, row_count: int) -> TableView:
    """The first rows' forecasts, outcomes and log loss."""
    page = present_rows(presenter, scored, 0, row_count, None)
    table = page["table"]
    kept = [index for index, name in enumerate(page["columns"]) if name not in ("given", "brier", "share")]
    table["headers"], table["is_numeric"] = [table["headers"][i] for i in kept], [table["is_numeric"][i] for i in kept]
    table["rows"] = [[row[index] for index in kept] for row in table["rows"]]
    return table


def present_worked_mean(formatter: Formatter, scored: ScoredForecasts, score: str) -> WorkedMean | None:
    conventions, forecasts = scored.conventions, scored.forecasts
    if len(scored) > _MAX_WORKED_ROWS or forecasts.ties is not None:
        return None
    texts = [formatter.format(penalty, "score") for penalty in scored.penalties[score].tolist()]
    # A clipped row shows the probability that was really used.
    q, clip = scores.get_outcome_probabilities(forecasts), conventions.clip or 0
    used = [formatter.format(value) for value in np.where(scored.is_clipped, q.clip(clip, 1 - clip), q).tolist()]
    log_name = _LOG_NAMES[conventions.get_base_name()]
    terms = [
        f"−{log_name} {f'({value})' if ' ' in value else value} = {text}"
        for value, text in zip(used, texts, strict=True)
    ]
    if scored.weights is not None:
        texts = [
            f"{formatter.format(weight)} × {text}" for weight, text in zip(scored.weights.tolist(), texts, strict=True)
        ]
    total = formatter.format(scored.totals[score] / scored.multiplier * scored.total_weight, "score")
    mean = f"{total} ÷ {formatter.format(scored.total_weight)} = {formatter.format(scored.totals[score], 'score')}"
    return WorkedMean(
        terms=terms * (score == "log_loss"),
        total=f"{' + '.join(texts)} = {total}",
        mean=mean * (conventions.aggregate == "mean"),
    )


def _list_points(x: Floats, y: Floats) -> Points:
    return list(zip(x.round(5).tolist(), y.round(5).tolist(), strict=True))


@functools.lru_cache(maxsize=1)
def _compute_curves(conventions: Conventions, class_count: int) -> PerScore[Points]:
    q = np.concatenate(
        ([0.001, 0.002, 0.004, 0.007, 0.01, 0.015, 0.02, 0.03], np.arange(2, 11) / 50, np.arange(5, 21) / 20)
    )
    # With more than two classes this is the least Brier score: the rest is spread evenly.
    brier = (1 - q) ** 2 * class_count / (class_count - 1) * scores.get_brier_factor(conventions, class_count)
    return PerScore(_list_points(q, scores.compute_log_penalties(compute_log(q), conventions)), _list_points(q, brier))


def present_curves(scored: ScoredForecasts) -> PenaltyCurves:
    untied = scored if scored.forecasts.ties is None else scored.select_rows(~scored.forecasts.ties)
    q = scores.get_outcome_probabilities(untied.forecasts)
    # Coarser for many rows, so that the dots do not hide each other.
    steps = np.multiply(q, 200 if len(scored) <= 30 else 30, out=np.empty(len(untied), np.intp), casting="unsafe")
    counts = sum_by_code(steps, None)
    x, *penalties = (
        sum_by_code(steps, v)[counts > 0] / counts[counts > 0] for v in (q, *vars(untied.penalties).values())
    )
    return PenaltyCurves(
        curves=_compute_curves(scored.conventions, len(scored.forecasts.classes)),
        dots=PerScore(*(_list_points(x, y) for y in penalties)),
        counts=counts[counts > 0].tolist(),
    )


def present_explainer(formatter: Formatter, conventions: Conventions, chance: float, stated: float) -> ExplainerView:
    """The explainer's numbers, under the chosen conventions."""

    def compute_penalty(true_chance: float, probability: float) -> PerScore[float]:
        expected = scores.compute_expected_scores(np.array([true_chance]), np.array([probability]), conventions)
        return PerScore(float(expected.log_loss[0]), float(expected.brier[0]))

    examples = {"coin": (0.5, 0.5), "miss": (0, 0.999), "rare": (0.05, 0.05), "zero": (1, 0)}
    values: dict[str, object] = {
        f"{name}_{s}": compute_penalty(*pair)[s] for name, pair in examples.items() for s in SCORES
    }
    values |= {
        "log": _LOG_NAMES[conventions.get_base_name()],
        "factor": "2 " * (conventions.brier == "sum"),
        "clip": repr(conventions.clip),
    }
    codes = ("reading", "versus", "clipping" if conventions.clip else "no_clipping", "grade", "log_loss", "brier")
    grid, honest, actual = np.arange(1, 100) / 100, compute_penalty(chance, chance), compute_penalty(chance, stated)
    curves = scores.compute_expected_scores(np.array(chance), grid, conventions)
    captions = (
        create_message("explain.costs", chance=chance, stated=stated, honest=honest[s], cost=actual[s]) for s in SCORES
    )
    return ExplainerView(
        texts={
            code.removeprefix("no_"): formatter.format(create_message(f"explain.{code}", **values)) for code in codes
        },
        curves=PerScore(*(_list_points(grid, curves[score]) for score in SCORES)),
        marks=PerScore(*([(chance, honest[score]), (stated, actual[score])] for score in SCORES)),
        captions=PerScore(*map(formatter.format, captions)),
    )
