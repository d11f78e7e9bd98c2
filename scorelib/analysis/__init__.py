"""What explains a score: calibration, recalibration, intervals, comparison, thresholds and breakdowns."""
