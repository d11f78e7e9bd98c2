"""The layout with a row for each class, as a table with a column for each class."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Ints, combine_codes, find_first, find_first_rows
from ...core.cell_values import NO, YES, get_truth, is_empty
from ...errors import InputError
from ..spec import Names, TableSpec
from ..table import Cells, Column, Limits, Table
from .rows import read_ids
from .scales import ODDS_SCALES


def pivot_class_rows(table: Table, spec: TableSpec, limits: Limits) -> tuple[Table, TableSpec, Ints]:
    """The wide table, its specification, and each given row's index in it. A class without a row has probability 0."""
    if not spec.id or len(spec.outcome) != 1:
        raise InputError("needs_option", option="--class-column", other="--id, --outcome")
    class_column, outcome = table.get_column(spec.class_column), table.get_columns(spec.outcome[0])[0]
    classes, groups = class_column.labels, read_ids(table.get_columns(spec.id))
    groups = combine_codes(groups, table.get_column(spec.forecaster).names.codes) if spec.forecaster else groups
    first_rows, groups = np.unique(find_first_rows(groups)[groups], return_inverse=True)
    limits.check("columns", len(classes.keys))
    limits.check("cells", len(classes.keys) * len(first_rows))
    cell_rows = np.full((len(classes.keys), len(first_rows)), -1)
    cell_rows[classes.codes, groups] = np.arange(len(table))
    if (row := find_first(cell_rows[classes.codes, groups] != np.arange(len(table)))) is not None:
        raise class_column.create_error("repeated_class", row)
    rows_by_class = {classes.texts[code]: cell_rows[code] for code in np.argsort(find_first_rows(classes.codes))}
    wide = table.take(first_rows)

    def add_pivoted_columns(column: Column, scale: str = "") -> Names:
        # The row -1 selects the probability 0, in the column's scale.
        zero = "1e99" if scale in ODDS_SCALES else "-1e99" if scale.startswith("log") else "0"
        cells, lines = Cells.concatenate([column.cells, Cells.from_texts([zero])]), column.lines[first_rows]
        for text, rows in rows_by_class.items():
            pivoted = Column.from_cells(text, cells.take(rows), lines)
            wide.columns.append(replace(pivoted, name=f"{column.name}[{text}]", file=column.file))
        return tuple(column.name for column in wide.columns[-len(rows_by_class) :])

    # The outcome column names the true class in each of the id's rows, or marks that class's row.
    if (row := find_first(outcome.labels.codes != outcome.labels.codes[first_rows][groups])) is not None:
        if not all(get_truth(key) in (YES, NO) or is_empty(key) for key in outcome.labels.keys):
            raise outcome.create_error("outcomes_differ", row)
        spec = spec._replace(outcome=(add_pivoted_columns(outcome),))
    columns = {names: table.get_columns(names)[0] for names in spec.forecast}
    forecast = tuple(add_pivoted_columns(c, spec.get_scale([*names, c.name])) for names, c in columns.items())
    return wide, spec._replace(forecast=forecast, labels=(tuple(rows_by_class),)), groups
