"""The diagnosis, its detail, and its fix."""

from ..analysis.forecaster import ForecasterAnalysis
from ..core.scores import SCORES, PerScore, ScoredForecasts
from ..i18n import create_message
from .section_view import SCORE_COLUMNS, SectionView, attach_interval
from .views import Presenter

_MAX_OVERLAID_CURVES = 5


def _describe_design(presenter: Presenter, analysis: ForecasterAnalysis) -> str:
    design = analysis.design
    parts = {"intervals": True, "clusters": design.clusters is not None, "batches": design.batches is not None}
    parts |= {"independent": design.is_independent, "weights": "weight" in presenter.dataset.columns}
    return " ".join(
        presenter.translate(f"caveat.{code}", n=design.unit_count) for code, applies in parts.items() if applies
    )


def describe_diagnosis(presenter: Presenter, analysis: ForecasterAnalysis) -> str:
    """One sentence, with the direction and size of the largest fault."""
    diagnosis = analysis.diagnosis
    assert diagnosis is not None
    kind, gap = diagnosis.summary, diagnosis.overall
    shape = "confidence" if analysis.is_confidence else "level"
    if kind in ("overconfident", "underconfident") and not analysis.is_confidence:
        # Confidence in the likelier outcome describes the fault only where forecasts lie on both sides of one half.
        is_favourite_fault = (diagnosis.favourite.forecast > diagnosis.favourite.frequency) == (kind == "overconfident")
        is_two_sided = diagnosis.low.forecast < 0.5 < diagnosis.high.forecast and is_favourite_fault
        shape, gap = ("confidence", diagnosis.favourite) if is_two_sided else ("spread", gap)
    size = create_message(
        f"diagnosis.{shape}",
        **gap._asdict(),
        low=diagnosis.low.forecast,
        low_frequency=diagnosis.low.frequency,
        high=diagnosis.high.forecast,
        high_frequency=diagnosis.high.frequency,
    )
    sentence = create_message(f"diagnosis.{kind}", size=size)
    if analysis.target_name == "class":
        sentence = create_message("diagnosis.class", name=analysis.target.forecasts.classes[1], sentence=sentence)
    return presenter.formatter.format(sentence)


def present_calibration(presenter: Presenter, scored: ScoredForecasts) -> SectionView | None:
    analysis = presenter.evaluation.get_analysis(scored)
    if (calibration := analysis.calibration) is None:
        return None
    estimates = {"slope": calibration.slope, "intercept": calibration.intercept, "oe_ratio": calibration.oe_ratio}
    rows: list[list[object]] = [
        [
            create_message(f"measure.{name}"),
            value and attach_interval(value.estimate, value, "ratio"),
            int(name != "intercept"),
        ]
        for name, value in estimates.items()
    ]
    error, chance = (
        create_message("percent", value=value) for value in (calibration.ece.estimate, calibration.ece.chance)
    )
    rows.append([create_message("measure.ece", n=calibration.ece.bin_count), error, chance])
    rows.append([create_message("measure.p_value"), create_message("p_value", value=calibration.p_value), ""])
    parts = analysis.decomposition
    part_rows: list[list[object]] = [
        [create_message(f"decomposition.{part}"), *(vars(parts[s])[part] for s in SCORES)]
        for part in ("mcb", "dsc", "unc")
    ]
    if calibration.chance and calibration.target != "top_label":
        part_rows.append(
            [create_message("decomposition.chance"), calibration.chance.log_loss, calibration.chance.brier]
        )
    bin_rows = ([b.low, b.high, b.n, b.forecast, b.frequency] for b in calibration.bins)
    details = [
        presenter.create_table("calibration", ["measure", "value:plain", "calibrated:plain"], rows),
        presenter.create_table(
            "decomposition" if parts.against_rest is None else "decomposition_of",
            ["part", *SCORE_COLUMNS],
            part_rows,
            subject=parts.against_rest,
        ),
        presenter.create_table(
            "bins", ["from:percent", "to:percent", "n:count", "forecast:percent", "frequency:percent"], bin_rows
        ),
    ]
    caveats = [presenter.translate("caveat.calibration"), _describe_design(presenter, analysis)]
    caveats += [presenter.translate("caveat.no_slope")] * (calibration.slope is None)
    return SectionView(
        describe_diagnosis(presenter, analysis),
        [],
        details,
        caveats,
        calibrations=[(presenter.formatter.format(scored.forecasts.name), calibration)],
    )


def present_overlay(presenter: Presenter, _: ScoredForecasts) -> SectionView | None:
    """The calibration curves of the best few forecasters."""
    evaluation, section = presenter.evaluation, SectionView("")
    for index in evaluation.order[:_MAX_OVERLAID_CURVES]:
        if calibration := evaluation.get_analysis(evaluation.scored[index]).calibration:
            section.calibrations.append((presenter.formatter.format(evaluation.names[index]), calibration))
    return section if len(section.calibrations) > 1 else None


def present_recalibration(presenter: Presenter, scored: ScoredForecasts) -> SectionView | None:
    analysis, primary = presenter.evaluation.get_analysis(scored), presenter.conventions.primary
    if not analysis.has_enough_rows:
        return None
    if (fix := analysis.recalibration) is None or fix.log_loss is None or fix.brier is None:
        return SectionView(presenter.translate("recalibration.no_fit"))
    after = PerScore(fix.log_loss, fix.brier)
    state = "improves" if fix.improves else "unproven" if after[primary] < scored.totals[primary] else "no_gain"
    method = create_message(f"recalibration.{fix.method}")
    values = {"score": presenter.primary_name, "before": scored.totals[primary], "after": after[primary]}
    lead = presenter.translate(f"recalibration.{state}", method=method, **values)
    rows = ([create_message(score), scored.totals[score], after[score]] for score in SCORES)
    table = presenter.create_table("recalibration", ["score", "before:score", "after:score"], rows)
    caveats = [presenter.translate("caveat.recalibration")]
    caveats += [presenter.translate("caveat.rounded", clip=fix.clip)] * (fix.clip > 1e-15)
    return SectionView(lead, [table], caveats=caveats, code=fix.to_python())
