"""The conventions of the scores and the report."""

import math
from numbers import Real
from typing import NamedTuple

from ..errors import InputError
from ..options import Options

BASES = {"e": math.e, "2": 2.0, "10": 10.0}
# The first value is the default.
CONVENTION_CHOICES = {
    "base": tuple(BASES),
    "brier": ("auto", "sum", "half"),
    "aggregate": ("mean", "sum"),
    "primary": ("log_loss", "brier"),
}
_OPEN_RANGES = {"base": (1, math.inf), "clip": (0, 0.5), "cost_ratio": (0, math.inf), "bins": (1, 1_001)}


class Conventions(NamedTuple):
    base: float = math.e
    clip: float | None = 1e-15
    brier: str = "auto"
    aggregate: str = "mean"
    balance: bool = False
    primary: str = "log_loss"
    threshold: float = 0.5
    bins: int = 10
    baseline: str = ""

    def get_brier_scale(self, class_count: int) -> str:
        return self.brier if self.brier != "auto" else "half" if class_count == 2 else "sum"

    def get_base_name(self) -> str:
        return next((name for name, base in BASES.items() if base == self.base), repr(self.base))

    def to_options(self) -> Options:
        """The values that differ from the defaults."""
        texts = {**self._asdict(), "base": self.get_base_name(), "clip": self.clip or "none"}
        changed = (name for name, default in self._field_defaults.items() if getattr(self, name) != default)
        return {name: texts[name] is True or str(texts[name]) for name in changed}


def check_choice(parameter: str, value: object, allowed: tuple[str, ...]) -> str:
    if value not in allowed:
        raise InputError("bad_option", value=value, option=parameter, allowed=allowed)
    return str(value)


def check_number(name: str, value: object) -> float:
    number = float(value) if isinstance(value, float | Real) else math.nan
    is_valid = 0 <= number <= 1 if name == "threshold" else _OPEN_RANGES[name][0] < number < _OPEN_RANGES[name][1]
    if not is_valid or (name == "bins" and not number.is_integer()):
        raise InputError(f"bad_{name}", value=value)
    return number


def parse_conventions(options: Options) -> Conventions:
    """Check the conventions as the command, the page or a link gives them."""

    def parse_number(name: str, default: object) -> float:
        text = str(options.get(name, default))
        try:
            return check_number(name, float(text.replace(",", ".")))
        except ValueError:
            raise InputError(f"bad_{name}", value=text) from None

    defaults = Conventions()
    base, brier, aggregate, primary = (
        check_choice(f"--{name}", options.get(name, allowed[0]), allowed)
        for name, allowed in CONVENTION_CHOICES.items()
    )
    threshold = parse_number("threshold", defaults.threshold)
    return Conventions(
        base=BASES[base],
        clip=None if str(options.get("clip", "")).lower() == "none" else parse_number("clip", defaults.clip),
        brier=brier,
        aggregate=aggregate,
        balance=bool(options.get("balance")),
        primary=primary,
        # Acting pays where p × (cost of a miss) exceeds (1 − p) × (cost of a false alarm).
        threshold=1 / (1 + parse_number("cost_ratio", 1)) if "cost_ratio" in options else threshold,
        bins=int(parse_number("bins", defaults.bins)),
        baseline=str(options.get("baseline", "")),
    )
