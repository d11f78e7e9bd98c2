"""Answers the page's requests, and keeps each step's result until its own input changes."""

import contextlib
import gc
import json
import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Literal, TypeVar

import numpy as np

from ..core.arrays import Ints
from ..core.conventions import parse_conventions
from ..core.forecasts import Dataset
from ..core.scores import ScoredForecasts
from ..errors import InputError
from ..i18n import Formatter, create_message
from ..progress import progress_callback
from ..reader.extraction.dataset import extract_dataset
from ..reader.extraction.join import build_table
from ..reader.inputs import Inputs, Source
from ..reader.reading import complete_spec
from ..reader.spec import SPEC_FIELDS, TableSpec, parse_spec
from ..reader.table import PAGE_LIMITS, Table
from ..report.evaluation import Evaluation
from ..report.serialization import serialize_json
from ..report.views import Presenter
from . import rows
from .form import convert_to_form, create_form, list_used_columns, parse_form
from .protocol import Answer, ChoiceView, ProblemView, ReadingView, Request, SharedView
from .results import MAX_LEADERBOARD_ROWS, export_file, present_result

_Result = TypeVar("_Result")
_STEPS = ("spec", "dataset", "evaluation", "order")
_MAX_TABLE_ROWS, _PREVIEW_ROWS = 200, 4
_LARGE_INPUT_BYTES = 100_000
_MAX_SHARED_CELLS = 1_000_000
_EMBEDDED_SECTIONS = ("intervals", "leaderboard", "calibration")


class Session:
    def __init__(self, on_progress: Callable[[float], None] | None = None) -> None:
        self._on_progress = on_progress
        self._cache: dict[str, tuple[Hashable, Any]] = {}
        self._inputs, self._form_json, self._is_large = Inputs([], PAGE_LIMITS), "", False

    def load(self, names: Sequence[str], contents: Sequence[Any]) -> None:
        """Take new input. Each content is text, bytes, or a JavaScript array of bytes."""
        self._inputs, self._form_json = Inputs([], PAGE_LIMITS), ""
        self._invalidate(_STEPS[0])
        contents = [content if isinstance(content, str | bytes) else content.to_bytes() for content in contents]
        self._inputs = Inputs(list(map(Source, names, contents)), PAGE_LIMITS)
        self._is_large = sum(map(len, contents)) > _LARGE_INPUT_BYTES

    def load_form(self, form_json: str) -> None:
        self.load([], [])
        self._form_json = form_json

    def answer(self, request_json: str) -> str | list[bytes]:
        """JSON for the page or, for an export, the blocks of a file."""
        request: Request = json.loads(request_json)
        formatter, answer = Formatter(request["language"], "−"), Answer()
        token = progress_callback.set(self._on_progress)
        try:
            reply = self._handle_request(request, formatter, answer)
        except InputError as error:
            reply = answer | Answer(problem=self._present_problem(error, request, formatter, answer))
        finally:
            progress_callback.reset(token)
        return reply if isinstance(reply, list) else serialize_json(reply)

    def _handle_request(self, request: Request, formatter: Formatter, answer: Answer) -> Any:
        """`answer` collects what is known of the input, so that a problem can show it too."""
        kind, conventions = request["kind"], parse_conventions(request["options"])
        if kind == "explainer":
            return rows.present_explainer(formatter, conventions, request["chance"], request["stated"])
        if kind == "warm_up":
            # Scoring any file once loads what the real one will need, and lets the browser optimise that code.
            session = Session()
            session.load([""], [b"p,y\n" + b"0.12345678901234567,1\n0.5,0\n" * 1_500])
            return {"length": len(session.answer(json.dumps({**request, "kind": "score", "options": {}})))}
        spec, dataset, scored_rows = self._read_dataset(request, answer)
        # The threshold only selects among sorted rows, so moving it keeps every other result.
        evaluation = self._get_cached(
            "evaluation", conventions._replace(threshold=0), lambda: Evaluation(dataset, conventions)
        )
        evaluation.conventions = conventions
        index = request["forecaster"]
        index = evaluation.order[0] if index is None else min(index, len(evaluation.scored) - 1)
        presenter, name = Presenter(evaluation, formatter, _MAX_TABLE_ROWS), request.get("name", "")
        if kind == "export":
            return export_file(name, presenter, index)
        if kind == "share":
            return self._share(request, spec, dataset, scored_rows)
        if kind == "section":
            from ..report.sections import SECTIONS

            presenter.max_rows = MAX_LEADERBOARD_ROWS if name == "leaderboard" else _MAX_TABLE_ROWS
            return {"section": SECTIONS[name](presenter, evaluation.scored[index])}
        scored = evaluation.scored[index]
        page = rows.present_rows(
            presenter, scored, request.get("start", 0), request.get("page_size", 10), self._sort_rows(scored, request)
        )
        return page if kind == "rows" else answer | Answer(result=present_result(presenter, index, page, request))

    def _invalidate(self, first_step: str) -> None:
        for step in _STEPS[_STEPS.index(first_step) :]:
            self._cache.pop(step, None)
        if self._is_large and first_step != "order":
            # Columns and errors form cycles, and the collector counts objects, not the bytes that they hold.
            gc.collect()

    def _get_cached(self, step: str, key: Hashable, compute: Callable[[], _Result]) -> _Result:
        if step in self._cache and self._cache[step][0] != key:
            self._invalidate(step)
        if step not in self._cache:
            self._cache[step] = key, compute()
        result: _Result = self._cache[step][1]
        return result

    def _sort_rows(self, scored: ScoredForecasts, request: Request) -> Ints | None:
        if not request.get("worst_first"):
            return None
        return self._get_cached("order", scored, lambda: np.argsort(-scored.penalties[scored.conventions.primary]))

    def _extract(self, spec: TableSpec) -> tuple[Dataset, Ints]:
        return extract_dataset(build_table(self._inputs, spec), spec, PAGE_LIMITS)

    def _read_dataset(self, request: Request, answer: Answer) -> tuple[TableSpec, Dataset, Ints]:
        if self._form_json and not self._inputs.sources:
            self._inputs = Inputs([Source("", parse_form(json.loads(self._form_json)))], PAGE_LIMITS)
        spec = given = parse_spec(request["options"])
        try:
            spec = self._get_cached("spec", given, lambda: self._complete_spec(given, request, answer))
            return spec, *self._get_cached("dataset", spec, lambda: self._extract(spec))
        except InputError as error:
            if error.code == "which_reading":
                spec = parse_spec(request["options"] | error.choices[0].options)
                raise
            answer |= self._present_form(spec, is_readable=error.row is not None and request["kind"] == "score")
            raise
        finally:
            if request["kind"] == "score":
                answer |= self._present_reading(spec)
                answer |= self._present_form(spec, is_readable="dataset" in self._cache)

    def _complete_spec(self, spec: TableSpec, request: Request, answer: Answer) -> TableSpec:
        if spec.user_fields.issuperset(set(SPEC_FIELDS) - {"scale"}):
            # A form has known roles. Only values that are not probabilities leave anything to infer.
            with contextlib.suppress(InputError):
                self._cache["dataset"] = spec, self._extract(spec)
                return spec
        try:
            return complete_spec(self._inputs, spec)
        except InputError as error:
            # A version 1 link stored only part of its specification, and the score that the rest gave.
            for choice in error.choices if "stored_log_loss" in request else ():
                with contextlib.suppress(InputError):
                    proposal = parse_spec(request["options"] | choice.options)
                    forecasters = self._extract(proposal)[0].forecasters
                    forecasts = forecasters[min(request["forecaster"] or 0, len(forecasters) - 1)]
                    scored = ScoredForecasts(forecasts, parse_conventions(request["options"]))
                    if math.isclose(scored.totals.log_loss, request["stored_log_loss"]):
                        answer["accepted"] = choice.options
                        return proposal
            raise

    def _present_form(self, spec: TableSpec, *, is_readable: bool) -> Answer:
        if not is_readable:
            return Answer()
        is_typed = not any(isinstance(source.content, bytes) for source in self._inputs.sources)
        form = convert_to_form(build_table(self._inputs, spec), spec, is_typed=is_typed)
        return Answer(form=form) if form else Answer()

    def _present_reading(self, spec: TableSpec) -> Answer:
        tables, table, sheets = [], Table([]), []
        with contextlib.suppress(InputError):
            sheets = [name for book in self._inputs.workbooks.values() for name in book.sheet_names]
            tables = self._inputs.read_tables(spec)
            table = build_table(self._inputs, spec)
        reading = ReadingView(
            spec=spec.to_options(),
            columns=[column.name for column in table.columns],
            rows=[list(map(Formatter().format, row)) for row in Table(table.columns[:200]).fetch_rows(slice(3))],
            row_count=len(table),
            tables=[
                (part.columns[0].file or "", [c.name for c in part.columns])
                for part in tables
                if part.columns and tables[1:]
            ],
            sheets=list(dict.fromkeys(sheets)) if len(sheets) > len(self._inputs.sources) else [],
        )
        return Answer(reading=reading) if tables or sheets else Answer()

    def _present_problem(
        self, error: InputError, request: Request, formatter: Formatter, answer: Answer
    ) -> ProblemView:
        choices = [ChoiceView(label=formatter.format(label), options=options) for label, options in error.choices]
        is_partial = error.code in ("no_outcome", "no_forecast") or bool(error.details.get("is_partial"))
        problem = ProblemView(code=error.code, message="", choices=choices, is_partial=is_partial)
        if error.code == "which_reading":
            with contextlib.suppress(InputError):
                spec = parse_spec(request["options"] | error.choices[0].options)
                dataset = self._extract(spec._replace(skip_invalid=True, ties=spec.ties or "drop"))[0]
                evaluation = Evaluation(dataset, parse_conventions(request["options"] | {"baseline": ""}))
                problem["preview"] = rows.present_preview(
                    Presenter(evaluation, formatter), evaluation.scored[0], _PREVIEW_ROWS
                )
        form = answer.get("form")
        if form and error.row is not None and not (form["options"]["where"] or form["options"]["class_column"]):
            # Name the cell as the form does.
            table = build_table(self._inputs, parse_spec(answer["reading"]["spec"]))
            column = table.find_column((error.column or "").partition(" … ")[0])
            headers = [header or f"#{number}" for number, header in enumerate(form["headers"], 1)]
            index = headers.index(column.name) if column is not None and column.name in headers else 0
            line = (error.line or 0) if "lines" in form else error.row + 1 + any(form["headers"])
            problem["cell"] = (line, index)
            if not any(isinstance(source.content, bytes) for source in self._inputs.sources):
                unnamed = create_message("ui.form.outcome" if form["roles"][index] == "outcome" else "ui.form.forecast")
                error.line, error.file = line, None
                error.column = error.column if form["headers"][index] else formatter.format(unnamed)
        problem["message"] = formatter.format(error.message)
        return problem

    def _share(self, request: Request, spec: TableSpec, dataset: Dataset, scored_rows: Ints) -> SharedView | None:
        """Only the rows and columns that the result uses, unless the request adds more. None if they are too many."""
        table, has_all_rows = build_table(self._inputs, spec), request.get("has_all_rows", False)
        used, extra_names = list_used_columns(table, spec, dataset), request.get("extra_columns", ())
        used += list_used_columns(table, spec._replace(id=())) if has_all_rows else []
        columns = [column for column in table.columns if column in used or column.name in extra_names]
        if len(columns) * (len(table) if has_all_rows else len(scored_rows)) > _MAX_SHARED_CELLS:
            raise InputError("too_large_to_share")
        form = create_form(table, spec, columns, None if has_all_rows else scored_rows)
        form["excluded_count"] = sum(part["count"] for part in table.excluded) + len(table) - len(form["rows"])
        session = Session()
        session.load_form(json.dumps(form))
        options = {name: value for name, value in request["options"].items() if name not in SPEC_FIELDS}
        options |= form["options"]
        if (baseline := options.get("baseline")) in (names := [forecasts.name for forecasts in dataset.forecasters]):
            del options["baseline"]
            renamed = session._read_dataset(request | {"options": options}, Answer())[1].forecasters
            options["baseline"] = form["options"]["baseline"] = renamed[names.index(str(baseline))].name

        def ask(kind: Literal["score", "section"], name: str = "") -> Any:
            shared_request = request | {"options": options, "kind": kind, "name": name}
            return session._handle_request(shared_request, Formatter(request["language"], "−"), Answer())

        result = ask(kind="score")["result"]
        sections = {
            name: ask(kind="section", name=name)["section"] for name in result["sections"] if name in _EMBEDDED_SECTIONS
        }
        for section in filter(None, sections.values()):
            section.details, section.caveats, section.calibrations = [], [], []
        unused = [column.name for column in table.columns if column not in used]
        return SharedView(
            table=form,
            result=result,
            sections=sections,
            unused_columns=unused,
            excluded_count=len(table) - len(scored_rows),
        )
