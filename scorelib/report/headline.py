"""One forecaster's two scores against their baselines, with a verdict and the conventions behind them."""

import math
from typing import TypedDict

import numpy as np

from ..core.scores import SCORES, ScoredForecasts
from ..i18n import Message, create_message
from .views import Presenter

_MAX_LISTED_RANGES = 20


class ScoreView(TypedDict):
    label: str
    value: float
    text: str


class TileView(TypedDict):
    score: ScoreView
    baselines: list[ScoreView]
    skill: str


class HeadlineView(TypedDict):
    name: str
    log_loss: TileView
    brier: TileView
    verdict: str
    clipping: str
    conventions: str


def present_headline(presenter: Presenter, scored: ScoredForecasts) -> HeadlineView:
    shares, baselines, translate = scored.class_shares, scored.baselines, presenter.translate
    kinds = ("coin", "rate") if len(shares) == 2 else ("even", "frequencies")
    values = {"n": len(shares), "rate": float(shares[1])}

    def present_tile(score: str) -> TileView:
        def present_score(label: str, value: float) -> ScoreView:
            return ScoreView(label=label, value=value, text=presenter.formatter.format(value, "score"))

        others = [baselines.uniform[score], baselines.base_rate[score]][: 1 if _has_one_baseline(scored, score) else 2]
        return TileView(
            score=present_score(translate(score), scored.totals[score]),
            baselines=[
                present_score(translate(f"baseline.{kind}", **values), value)
                for kind, value in zip(kinds, others, strict=False)
            ],
            skill="" if scored.skill[score] is None else translate("skill", skill=scored.skill[score]),
        )

    uniform, base_rate = (create_message(f"guess.{kind}", **values) for kind in kinds)
    verdicts = {
        s: create_message(f"verdict.{_compare_with_baselines(scored, s)}", uniform=uniform, base_rate=base_rate)
        for s in SCORES
    }
    sentences = [create_message("verdict.on", score=create_message(s), verdict=verdicts[s]) for s in SCORES]
    clipped_count, unclipped = int(np.count_nonzero(scored.is_clipped)), scored.aggregate(scored.unclipped_penalties)
    return HeadlineView(
        name=presenter.formatter.format(scored.forecasts.name),
        log_loss=present_tile("log_loss"),
        brier=present_tile("brier"),
        verdict=presenter.formatter.format(
            verdicts["brier"] if verdicts["brier"] == verdicts["log_loss"] else sentences, "sentences"
        ),
        clipping=translate("clipped", n=clipped_count, unclipped=unclipped) if clipped_count else "",
        conventions=" · ".join(map(presenter.formatter.format, _list_conventions(presenter, scored))),
    )


def _has_one_baseline(scored: ScoredForecasts, score: str) -> bool:
    return math.isclose(scored.baselines.uniform[score], scored.baselines.base_rate[score])


def _compare_with_baselines(scored: ScoredForecasts, score: str) -> str:
    def compare(other: float) -> str:
        total = scored.totals[score]
        return "same" if math.isclose(total, other) else "better" if total < other else "worse"

    uniform = compare(scored.baselines.uniform[score])
    # With one outcome the base rate is unbeatable.
    if scored.skill[score] is None or _has_one_baseline(scored, score):
        return uniform
    return f"better_{compare(scored.baselines.base_rate[score])}" if uniform == "better" else f"{uniform}_worse"


def _list_conventions(presenter: Presenter, scored: ScoredForecasts) -> list[Message]:
    conventions, classes, base = scored.conventions, scored.forecasts.classes, scored.conventions.get_base_name()
    excluded_count = presenter.dataset.excluded_counts.get(scored.forecasts.name)
    weight = presenter.dataset.columns.get("weight")
    unit = create_message(
        "convention.rows" if scored.forecasts.counts is None else "convention.cases", n=scored.forecasts.case_count
    )
    parts = {
        conventions.aggregate: True,
        "base.e" if base == "e" else "base": True,
        "clip" if conventions.clip else "no_clip": True,
        f"brier.{conventions.get_brier_scale(len(classes))}": True,
        "right" if presenter.dataset.is_confidence else "event" if len(classes) == 2 else "classes": True,
        "weight": weight,
        "balance": conventions.balance,
        "left_out": excluded_count,
    }
    shown_classes = classes if len(classes) <= 8 else [*classes[:6], "…", classes[-1]]
    values: dict[str, object] = {
        "unit": unit,
        "base": base,
        "clip": repr(conventions.clip),
        "event": classes[1],
        "classes": shown_classes,
        "column": weight,
        "n": excluded_count,
    }
    return [Message(f"convention.{code}", values) for code, applies in parts.items() if applies]


def present_notes(presenter: Presenter) -> list[str]:
    """The reader's notes, and a sentence for each reason to leave rows out, with their first lines."""
    dataset = presenter.dataset
    sentences = list(map(presenter.formatter.format, dataset.notes))
    for exclusion in dataset.exclusions:
        ranges, reason, file = _format_ranges(exclusion["lines"]), exclusion["reason"], exclusion["file"]
        if len(ranges) > _MAX_LISTED_RANGES or exclusion["count"] > len(exclusion["lines"]):
            ranges = [*ranges[:_MAX_LISTED_RANGES], "…"]
        if reason == "no_forecast" and len(dataset.forecasters) > 1 and not dataset.is_long_form:
            reason = "some_forecasts"
        code = "before_sharing" if reason == "not_shared" else "lines_of" if file else "lines"
        values = {"n": exclusion["count"], "reason": create_message(f"left_out.{reason}"), "lines": ranges}
        sentences.append(presenter.translate(f"left_out.{code}", file=file, **values))
    return sentences


def _format_ranges(lines: list[int]) -> list[str]:
    runs: list[list[int]] = []
    for line in lines:
        if runs and 0 <= line - runs[-1][1] <= 1:
            runs[-1][1] = line
        else:
            runs.append([line, line])
    return [str(first) if first == last else f"{first}–{last}" for first, last in runs]
