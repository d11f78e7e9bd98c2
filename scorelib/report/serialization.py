"""Results as strict JSON."""

import json
import math
from dataclasses import is_dataclass


def serialize_json(value: object, indent: int | None = None) -> str:
    """Infinity becomes the string "Infinity", and NaN becomes null."""
    try:
        return json.dumps(value, allow_nan=False, indent=indent, default=vars)
    except ValueError:
        return json.dumps(_replace_non_finite(value), allow_nan=False, indent=indent)


def _replace_non_finite(value: object) -> object:
    if isinstance(value, dict) or is_dataclass(value):
        items = value.items() if isinstance(value, dict) else vars(value).items()
        return {key: _replace_non_finite(item) for key, item in items}
    if isinstance(value, list | tuple):
        return list(map(_replace_non_finite, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return value
