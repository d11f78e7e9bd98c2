"""The quick conversion of decimals gives the very bits that Python does, or leaves the cell to it."""

import math
import random
import re
from decimal import Decimal

import numpy as np
import pytest

from scorelib.reader.table import Cells
from scorelib.reader.table.numbers import read_decimals


def check_decimals(texts):
    values = read_decimals(Cells.from_texts(texts))
    for text, value in zip(texts, values.tolist(), strict=True):
        if not math.isnan(value):
            assert re.fullmatch(r"[0-9]([.,][0-9]*)?", text)
            assert value == float(text.replace(",", ".")), text
    return np.mean(~np.isnan(values))


@pytest.mark.parametrize("max_digits", [1, 6, 7, 14, 15, 17, 22])
def test_random_digits(max_digits):
    rng = random.Random(max_digits)
    fractions = ("".join(rng.choices("0000123456789999", k=rng.randint(0, max_digits))) for _ in range(20_000))
    assert (
        check_decimals([rng.choice("000119") + rng.choice(".,") + digits for digits in fractions] + ["0", "7"]) > 0.99
    )


def test_values_beside_a_rounding_boundary():
    rng = random.Random(0)
    floats = [10 ** rng.uniform(-12, 0.9) for _ in range(10_000)] + [2.0**-k for k in range(40)]
    halfway = [(Decimal(value) + Decimal(math.nextafter(value, 0))) / 2 for value in floats]
    assert check_decimals([f"{value:.{digits}f}" for value in halfway for digits in (17, 20, 22)]) > 0.5


def test_nothing_else_is_taken_for_a_decimal():
    rng = random.Random(1)
    texts = ["".join(rng.choices("0123456789", k=rng.randint(0, 26))) for _ in range(20_000)]
    other_characters = [chr(code) for code in range(1, 128)] + ["я", "９", "\u00ff"]
    for number, digits in enumerate(texts):
        text, index = f"0.{digits}", rng.randrange(len(digits) + 2)
        texts[number] = text[:index] + rng.choice(other_characters) + text[index + 1 :]
    assert 0 < check_decimals([*texts, "", ".", "10", "1e5"]) < 0.2
