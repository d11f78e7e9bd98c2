"""Random forecasts format_value in random dialects, and damaged at random."""

import csv
import io
import json
import random

import numpy as np

from .samples import CLASSES, INVALID, PAIRS, QUESTIONS, list_inputs

WORDS = [("0", "1"), ("-1", "+1"), ("no", "Yes"), ("FALSE", "TRUE"), ("lost", "won"), ("нет", "да"), ("0.0", "1.0")]
NOTES = ["plain", "two words", 'a "quote"', "a, b; c", "two\nlines", "дождь и снег", "", "tab\there", "x|y"]


def generate_table(seed):
    """The bytes of a file, and the log loss and row count that it holds."""
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    row_count, class_count = rng.choice([5, 30, 300, 900]), rng.choice([2, 2, 3, 5])
    p = (numbers.multinomial(1000 - 20 * class_count, numbers.dirichlet(np.ones(class_count), row_count)) + 20) / 1000
    y = numbers.integers(0, class_count, row_count)
    y[:class_count] = range(class_count)
    separator = rng.choice(",;\t|")
    percent, comma = rng.random() < 0.3, rng.random() < 0.4

    def format_value(value):
        text = f"{value * 100:.1f}%" if percent else rng.choice(["{:g}", "{:.3f}", "{:.2e}"]).format(value)
        return text.replace(".", ",") if comma else text

    if class_count == 2:
        words = rng.choice(WORDS)
        columns = {rng.choice(["p", "Probability", "y_pred", "прогноз"]): [format_value(v) for v in p[:, 1]]}
    else:
        words = rng.sample(["cat", "dog", "eel", "fox", "ant"], class_count)
        pattern = rng.choice(["{}", "p_{}", "P({})", "{} prob"])
        columns = {pattern.format(word): [format_value(v) for v in p[:, k]] for k, word in enumerate(words)}
    blocks = [columns, {rng.choice(["y", "Outcome", "actual", "label"]): [words[k] for k in y]}]
    extras = {"id": range(row_count), "note": rng.choices(NOTES, k=row_count), "date": ["2024-01-31"] * row_count}
    blocks += [{name: values} for name, values in extras.items() if rng.random() < 0.5]
    rng.shuffle(blocks)
    table = {name: values for block in blocks for name, values in block.items()}
    rows = list(zip(*table.values(), strict=True))

    if rng.random() < 0.2:
        records = [json.dumps(dict(zip(table, row, strict=True))) for row in rows]
        text = "\n".join(records) if rng.random() < 0.5 else f"[{', '.join(records)}]"
    else:
        output = io.StringIO()
        quoting, ending = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n"])
        writer = csv.writer(output, delimiter=separator, quoting=quoting, lineterminator=ending)
        writer.writerows([["My forecasts"], []] * rng.randrange(2) + [list(table)])
        for row in rows:
            writer.writerows([[""] * len(row)] * (rng.random() < 0.05) + [row])
        text = output.getvalue()
    encoding = rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"])
    return text.encode(encoding), -np.log(p[np.arange(row_count), y]).mean(), row_count


_PIECES = [*',;\t\n"[](){}=%-.0159e ', "\r", "\0", "nan", "1e999", "½", "²", "٣", "weight", "id", "model", "0.5", "\\"]
_OPTIONS = [
    *[{}] * 8,
    *({"scale": scale} for scale in ("percent", "logit", "odds")),
    *({name: True} for name in ("rescale", "skip_invalid", "skip_invalid", "balance", "rest")),
    *(
        {name: column}
        for name in ("forecast", "outcome", "weight", "id", "forecaster", "by", "date")
        for column in "123"
    ),
    {"forecast": "1,2"},
    {"outcome": "1,2"},
    {"labels": "a,b"},
    {"positive": "1"},
    {"positive": "0"},
    {"ties": "half"},
    {"count": "3"},
    {"where": "1 > 0.3"},
    {"missing": "0"},
    {"outcome_rule": "2 > 0"},
    {"class_column": "2", "id": "1"},
    {"predicted_label": "1"},
    {"clip": "none"},
    {"aggregate": "sum"},
]


def generate_damaged_input(seed):
    """Some inputs made by mangling a known one, with some options."""
    rng = random.Random(seed)
    texts = list(list_inputs(rng.choice(PAIRS + CLASSES + [sample for sample, *_ in INVALID + QUESTIONS])))
    for _ in range(rng.choice([0, 1, 1, 2, 4, 12])):
        index = rng.randrange(len(texts))
        text = texts[index]
        start = rng.randrange(len(text) + 1)
        end = min(start + rng.choice([0, 0, 1, 1, 3, 20]), len(text))
        last_lines = "\n" + "\n".join(text.splitlines()[-3:])
        texts[index] = rng.choice(
            [text[:start] + rng.choice([*_PIECES, "", text[start:end] * 3]) + text[end:]] * 9 + [text + last_lines * 12]
        )
    return texts, rng.choice(_OPTIONS) | rng.choice(_OPTIONS) | rng.choice(_OPTIONS)
