"""Seeded files of many shapes, written once under .build/bench."""

import datetime
import json

import numpy as np
import openpyxl

from build import WORK

# Shapes with many columns get fewer rows, to stay within the page's limits.
MAX_ROWS = {"1,000 classes": 10_000, "xlsx": 100_000, "2,000 forecasters": 200_000}


def draw_pairs(rows):
    rng = np.random.default_rng(rows)
    p = rng.random(rows)
    return p, (rng.random(rows) < p).astype(np.int64)


def _format_lines(header, template, *columns):
    return header + "\n" + "".join(map((template + "\n").format, *(column.tolist() for column in columns)))


def _format_table(header, values, outcomes, digits):
    template = ",".join([f"%.{digits}f"] * values.shape[1]) + ",%d\n"
    return header + "\n" + "".join(template % (*row, y) for row, y in zip(values.tolist(), outcomes, strict=True))


def _format_classes(rows, count):
    rng = np.random.default_rng(count)
    p = rng.dirichlet(np.ones(count), rows)
    y = (p.cumsum(axis=1)[:, :-1] < rng.random((rows, 1))).sum(axis=1)
    return _format_table(",".join(f"p{k}" for k in range(count)) + ",y", p, y, 8)


def _format_forecasters(p, y):
    noise = np.random.default_rng(1).normal(0, 0.05, (len(p), 20))
    return _format_table(",".join(f"model{k}" for k in range(20)) + ",y", np.clip(p[:, None] + noise, 0.01, 0.99), y, 4)


def _format_isotonic_worst_case(rows):
    """Frequencies that rise all the way, and then one heavy drop that undoes them a step at a time."""
    steps = rows // 2
    p = np.repeat(np.linspace(0.01, 0.99, steps), 2)
    y = np.tile([1, 0], steps)
    weight = np.where(y == 1, p, 1 - p)
    weight[-1] = 1e9
    return _format_lines("p,y,weight", "{},{},{}", p, y, weight)


def _format_timestamps(p, y):
    start = datetime.datetime(2020, 1, 1)
    times = [(start + datetime.timedelta(minutes=7 * step)).strftime("%m/%d/%Y %I:%M %p") for step in range(len(p))]
    return _format_lines("date,p,y", "{},{:.4f},{}", np.array(times), p, y)


SHAPES = {
    "clean": lambda p, y: _format_lines("p,y", "{},{}", p, y),
    "semicolons, decimal commas": lambda p, y: _format_lines("p;y", "{};{}\r", p, y).replace(".", ","),
    "text labels": lambda p, y: _format_lines("p,y", "{},{}", p, np.where(y, "happened", "no")),
    "quoted fields": lambda p, y: _format_lines("name,p,y", '"Game, {}","{}","{}"', np.arange(len(p)), p, y),
    "percent signs, gaps": lambda p, y: _format_lines(
        "p\ty", "{:.2f}%\t{}", p * 100, np.where(p * 1e6 % 50 < 1, "", y)
    ),
    "20 unused columns": lambda p, y: _format_lines("c," * 20 + "p,y", "ab,123," * 10 + "{},{}", p, y),
    "JSON records": lambda p, y: json.dumps([{"p": a, "y": b} for a, b in zip(p.tolist(), y.tolist(), strict=True)]),
    "Python lists": lambda p, y: f"y = {y.tolist()}\np = np.array({p.tolist()})",
    "xlsx": None,
    "10 classes": lambda p, y: _format_classes(len(p), 10),
    "1,000 classes": lambda p, y: _format_classes(len(p), 1000),
    "20 forecasters": _format_forecasters,
    "many groups": lambda p, y: _format_lines("g,p,y", "g{},{},{}", np.arange(len(p)) % max(len(p) // 20, 2), p, y),
    "heavy ties": lambda p, y: _format_lines("p,y", "{:.1f},{}", p * 0.8 + 0.1, y),
    "2,000 forecasters": lambda p, y: _format_lines(
        "model,id,p,y", "m{},{},{:.3f},{}", np.arange(len(p)) // 100, np.arange(len(p)) % 100, p, np.arange(len(p)) % 2
    ),
    "US timestamps": _format_timestamps,
    "confidence": lambda p, y: _format_lines(
        "confidence,predicted,actual", "{:.4f},c{},c{}", p, np.arange(len(p)) % 7, (np.arange(len(p)) + 1 - y) % 7
    ),
    "counts": lambda p, y: _format_lines("p,n,events", "{:.4f},9,{}", p, np.random.default_rng(0).binomial(9, p)),
    "outcome rule": lambda p, y: _format_lines("p_rain,rain_mm", "{:.4f},{:.1f}", p, y * (0.1 + 20 * p)),
    "row per class": lambda p, y: _format_lines(
        "id,class,prob,label",
        "{0},a,{1:.4f},{3}\n{0},b,{2:.4f},{3}",
        np.arange(len(p)),
        p,
        1 - p,
        np.where(y, "a", "b"),
    ),
    "join on text ids": lambda p, y: _format_lines("id,p", "case-{:x},{}", np.arange(len(p)) * 7919, p),
    "isotonic worst case": lambda p, y: _format_isotonic_worst_case(len(p)),
}


def create_input_file(shape, rows):
    directory = WORK / "bench"
    directory.mkdir(exist_ok=True)
    path = directory / f"{shape.replace(' ', '-')}-{rows}.{'xlsx' if shape == 'xlsx' else 'txt'}"
    if not path.exists():
        p, y = draw_pairs(rows)
        if shape == "xlsx":
            book = openpyxl.Workbook(write_only=True)
            sheet = book.create_sheet()
            for row in [("p", "y"), *zip(p.tolist(), y.tolist(), strict=True)]:
                sheet.append(row)
            book.save(path)
        else:
            path.write_text(SHAPES[shape](p, y), newline="")
    return path


def create_input_files(shape, rows):
    paths = [create_input_file(shape, min(rows, MAX_ROWS.get(shape, rows)))]
    if shape == "join on text ids":
        paths.append(paths[0].with_suffix(".outcomes"))
        paths[1].write_text(
            _format_lines("id,y", "case-{:x},{}", np.arange(rows)[::-1] * 7919, draw_pairs(rows)[1][::-1])
        )
    return paths
