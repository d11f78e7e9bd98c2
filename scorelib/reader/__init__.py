"""Bytes → table → specification → forecasts."""
