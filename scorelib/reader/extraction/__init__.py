"""A table and its specification as forecasts. Nothing here guesses."""
