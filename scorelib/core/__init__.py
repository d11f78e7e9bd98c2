"""The calculator: forecasts, class labels, validation and scores, on numpy alone."""
