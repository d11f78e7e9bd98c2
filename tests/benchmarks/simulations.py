"""The simulations of tests/simulations.py at full size."""

from ..simulations import SETTINGS, simulate_calibrated, simulate_overconfident, simulate_winners
from .timing import print_table

_RUN_COUNT = 1_500
_INTERVALS = {
    "log_loss": "Log loss",
    "brier": "Brier",
    "auc": "AUC",
    "slope": "Slope",
    "intercept": "Intercept",
    "oe_ratio": "O/E",
}


def measure_coverage():
    def format_row(name, setting):
        rates = simulate_calibrated(setting, _RUN_COUNT)
        cells = [*map(rates.get, _INTERVALS), rates["alarm"], simulate_overconfident(setting, _RUN_COUNT // 3)]
        cells += [simulate_winners(setting, _RUN_COUNT, levels) for levels in ((0.5, 0.5), (0.5,) * 5, (0, 1))]
        return [name, *("–" if rate is None else f"{rate * 100:.1f}" for rate in cells)]

    headers = ["Setting", *_INTERVALS.values(), "False diagnosis", "Power", "False winner of 2", "Of 5", "Power"]
    print_table(headers, (format_row(*item) for item in SETTINGS.items()))
