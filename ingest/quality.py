"""A Great Expectations suite over the lines of all bids, each failure reported with its source row."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from domain.lines import Line
from domain.money import format_money
from domain.source import Problem
from ingest.bom.arithmetic import is_miscalculated, printed_amount
from ingest.bom.pricing import line_working

# Great Expectations keeps its current project in a global, and gives wrong answers when threads share it.
_LOCK = threading.Lock()
_MOST_QUANTITY = 1_000_000
_MOST_PRICE = 1e13  # a whole cluster in rupiah
_MOST_REPORTED = 50  # for one check of one bid
_WHOLE_UNITS = ("gpu-server", "gpu", "adapter", "switch", "optic")


@dataclass(frozen=True)
class Check:
    """An expectation of one column of the frame, and what to tell the user about a row that fails it."""

    column: str
    expectation: str
    arguments: Mapping[str, Any]
    message: Callable[[Line], str]


def _name(line: Line) -> str:
    return f'"{line.title[:60] or line.part}"'


_PRESENT, _BETWEEN = "ExpectColumnValuesToNotBeNull", "ExpectColumnValuesToBeBetween"
CHECKS = (
    Check("name", _PRESENT, {}, lambda line: "A line has neither a description nor a part number."),
    Check("needed_quantity", _PRESENT, {}, lambda line: f"{_name(line)} has a unit price but no quantity."),
    Check(
        "quantity",
        _BETWEEN,
        {"min_value": 0, "max_value": _MOST_QUANTITY},
        lambda line: f"{_name(line)} has an unlikely quantity, {line.quantity}.",
    ),
    Check(
        "unit_price",
        _BETWEEN,
        {"min_value": 0, "max_value": _MOST_PRICE},
        lambda line: f"{_name(line)} has an unlikely unit price, {format_money(line.unit_price or 0, line.currency)}.",
    ),
    Check(
        "fraction",
        _BETWEEN,
        {"max_value": 0},
        lambda line: f"{_name(line)} is hardware, but its quantity, {line.quantity}, is not a whole number.",
    ),
    Check(
        "multiplies",
        "ExpectColumnValuesToBeInSet",
        {"value_set": [True]},
        lambda line: line_working(line, line.currency),
    ),
    Check(
        "identity",
        "ExpectColumnValuesToBeUnique",
        {},
        lambda line: f"{_name(line)} is listed more than once with the same quantity and price.",
    ),
    Check(
        "usual_currency",
        "ExpectColumnValuesToBeInSet",
        {"value_set": [True]},
        lambda line: f"{_name(line)} is priced in {line.currency}, unlike the rest of the bid.",
    ),
)


def _rows(bid: str, lines: Sequence[Line]) -> Iterator[dict[str, Any]]:
    """A value that a check does not apply to is null, which every expectation but not-null passes over."""
    currencies = Counter(line.currency for line in lines if line.currency and printed_amount(line))
    usual = currencies.most_common(1)[0][0] if currencies else None
    system = ""
    for line in lines:
        priced = bool(printed_amount(line))
        # Configurators repeat a part under each system and for each slot: only a repeat by itself is suspect.
        system = (
            line.id if line.kind in ("gpu-server", "switch", "storage", "management") and not line.parent else system
        )
        credit = line.kind == "discount" or line.optional or printed_amount(line) < 0
        lump = line.unit_price is None or line.amount in (None, line.unit_price) or not priced
        identity = (
            bid,
            line.table,
            line.section,
            line.parent,
            line.part,
            line.description,
            line.details,
            line.quantity,
            line.amount,
        )
        yield {
            "name": line.description or line.part or None,
            "needed_quantity": 0.0 if lump or line.quantity is not None else None,
            "quantity": None if line.quantity is None else float(abs(line.quantity) if credit else line.quantity),
            "unit_price": None
            if line.unit_price is None
            else float(abs(line.unit_price) if credit else line.unit_price),
            "fraction": float(abs(line.quantity) % 1) if line.quantity and line.kind in _WHOLE_UNITS else None,
            "multiplies": not is_miscalculated(line),
            "identity": repr((*identity, line.unit_price, system != line.id and system))
            if priced and not line.optional
            else None,
            "usual_currency": not priced or line.optional or line.currency in (None, usual),
        }


def _failures(rows: list[dict[str, Any]]) -> dict[str, list[int]]:
    """The failing rows of each column."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx
    import pandas as pd
    from great_expectations.data_context.types.base import ProgressBarsConfig

    numeric = dict.fromkeys(("needed_quantity", "quantity", "unit_price", "fraction"), "float64")
    frame = pd.DataFrame(rows).astype({**numeric, "name": "object", "identity": "object"})
    with _LOCK:
        context = gx.get_context(mode="ephemeral")
        context.variables.progress_bars = ProgressBarsConfig(globally=False)
        asset = context.data_sources.add_pandas("bids").add_dataframe_asset("lines")
        batch = asset.add_batch_definition_whole_dataframe("all").get_batch({"dataframe": frame})
        suite = gx.ExpectationSuite(
            name="lines",
            expectations=[getattr(gx.expectations, c.expectation)(column=c.column, **c.arguments) for c in CHECKS],
        )
        results = batch.validate(suite, result_format="COMPLETE").results
    failures = {}
    for result in results:
        column = result.expectation_config.kwargs["column"]
        if not result.success and not result.result.get("unexpected_index_list"):
            raise RuntimeError(f"The data-quality check of {column} did not run: {result.exception_info}")
        failures[column] = sorted(result.result.get("unexpected_index_list") or ())
    return failures


def validate(lines_by_bid: Mapping[str, Sequence[Line]]) -> dict[str, tuple[Problem, ...]]:
    """The problems of each bid's lines. Importing Great Expectations takes seconds, so cache the result."""
    owners = [(bid, line) for bid, lines in lines_by_bid.items() for line in lines]
    rows = [row for bid, lines in lines_by_bid.items() for row in _rows(bid, lines)]
    failures = _failures(rows) if rows else {}
    problems: dict[str, list[Problem]] = {bid: [] for bid in lines_by_bid}
    for check in CHECKS:
        failed: dict[str, list[Line]] = {}
        for index in failures.get(check.column, ()):
            failed.setdefault(owners[index][0], []).append(owners[index][1])
        for bid, lines in failed.items():
            problems[bid] += _reported(check, lines)
    return {bid: tuple(found) for bid, found in problems.items()}


def _reported(check: Check, lines: Sequence[Line]) -> Iterator[Problem]:
    for count, line in enumerate(lines[:_MOST_REPORTED], 1):
        more = len(lines) - count if count == _MOST_REPORTED else 0
        message = check.message(line) + (f" {more} more lines fail the same check." if more else "")
        yield Problem(file=line.source.file, kind="data-quality", message=message, source=line.source)
