"""Quick, seeded runs of the simulations. The margins allow for their size."""

import pytest

from ..simulations import (
    SETTINGS,
    simulate_calibrated,
    simulate_overconfident,
    simulate_rounding_winner,
    simulate_winners,
)


@pytest.mark.parametrize("name", SETTINGS)
def test_intervals_cover_and_false_verdicts_are_rare(name):
    rates = simulate_calibrated(SETTINGS[name], 100)
    assert rates.pop("alarm") < 0.11
    assert {key: rate for key, rate in rates.items() if rate is not None and rate < 0.87} == {}
    assert simulate_winners(SETTINGS[name], 120, (0.5, 0.5, 0.5)) < 0.1


@pytest.mark.parametrize("name", ["500 rows", "600 cases as counts", "500 rows, 10 classes"])
def test_real_faults_and_advantages_are_found(name):
    assert simulate_overconfident(SETTINGS[name], 50) > 0.9
    assert simulate_winners(SETTINGS[name], 50, (0, 1)) > 0.75


@pytest.mark.parametrize("row_count", [50, 100, 200])
def test_rounding_to_zero_does_not_win(row_count):
    assert simulate_rounding_winner(row_count, 200) == 0
