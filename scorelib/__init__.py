"""How good are my probabilities? Log loss, Brier score, calibration and fair comparison."""

from typing import TYPE_CHECKING

from .errors import InputError

if TYPE_CHECKING:
    from .api import *  # noqa: F403

__version__ = "2.1.0"
__all__ = [  # noqa: F405
    "Calibrator",
    "InputError",
    "Report",
    "brier_score",
    "brier_score_per_row",
    "decompose",
    "evaluate",
    "fit_calibrator",
    "log_loss",
    "log_loss_per_row",
]


def __getattr__(name: str) -> object:
    """The library is imported on first use, so that the page's first result does not wait for the analysis."""
    if name not in __all__:
        raise AttributeError(f"module 'scorelib' has no attribute {name!r}")
    from . import api

    globals()[name] = value = getattr(api, name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
