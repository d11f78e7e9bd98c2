"""What every section consists of."""

from dataclasses import dataclass, field

from ..analysis import breakdowns
from ..analysis.calibration import Calibration
from ..analysis.comparison import Advantage
from ..analysis.design import Estimate, Interval
from ..analysis.intervals import MIN_EVENT_COUNT, MIN_UNIT_COUNT
from ..analysis.thresholds import BenefitPoint
from ..core.scores import SCORES, PerScore
from ..i18n import Message, create_message
from .views import TableView

SCORE_COLUMNS = [f"{score}:score" for score in SCORES]


@dataclass
class SectionView:
    lead: str
    tables: list[TableView] = field(default_factory=list)
    details: list[TableView] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    code: str = ""
    # What the page draws, or puts beside its own controls.
    intervals: PerScore[str] | None = None
    calibrations: list[tuple[str, Calibration]] = field(default_factory=list)
    benefit_curve: list[BenefitPoint] = field(default_factory=list)
    threshold: float | None = None
    running: breakdowns.RunningScores | None = None
    advantage: Advantage | None = None


def attach_interval(value: float | None, interval: Interval | Estimate | None, style: str = "score") -> object:
    return (
        value
        if interval is None
        else create_message(f"interval.{style}", value=value, low=interval.low, high=interval.high)
    )


def describe_shortage(too_few: str) -> Message:
    return create_message(f"too_few.{too_few}", n=MIN_UNIT_COUNT if too_few == "rows" else MIN_EVENT_COUNT)
